package main

import (
	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/api"
)

func init() { addCommand(groupPanes, interruptCommand) }

func interruptCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "interrupt PANE",
		Short:             "Stop an agent's turn, or send Ctrl-C to any other program",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completePane,
		RunE: func(cmd *cobra.Command, args []string) error {
			_, err := call(cmd, api.Interrupt, api.PaneRef{Pane: args[0]})
			return err
		},
	}
}
