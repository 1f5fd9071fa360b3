package main

import (
	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/wire"
)

func init() { addCommand(groupPanes, renameCommand) }

func renameCommand() *cobra.Command {
	return &cobra.Command{
		Use: "rename PANE NAME", Short: "Give a pane a name", Args: cobra.ExactArgs(2), ValidArgsFunction: completePane,
		RunE: func(cmd *cobra.Command, args []string) error {
			_, err := call(cmd, wire.Rename, wire.RenameParams{Pane: args[0], Name: args[1]})
			return err
		},
	}
}
