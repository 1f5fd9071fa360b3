package main

import (
	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/api"
)

func init() { addCommand(groupPanes, renameCommand) }

func renameCommand() *cobra.Command {
	return &cobra.Command{
		Use: "rename PANE NAME", Short: "Give a pane a name", Args: cobra.ExactArgs(2), ValidArgsFunction: completePane,
		RunE: func(cmd *cobra.Command, args []string) error {
			_, err := call(cmd, api.Rename, api.RenameParams{Pane: args[0], Name: args[1]})
			return err
		},
	}
}
