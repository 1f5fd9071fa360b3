package main

import (
	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/api"
)

func init() { addCommand(groupPanes, restartCommand) }

func restartCommand() *cobra.Command {
	var params api.RestartParams
	cmd := &cobra.Command{
		Use: "restart PANE", Short: "Continue a pane's session in a new process", Args: cobra.ExactArgs(1), ValidArgsFunction: completePane,
		RunE: func(cmd *cobra.Command, args []string) error {
			params.Pane = args[0]
			_, err := call(cmd, api.Restart, params)
			return err
		},
	}
	cmd.Flags().StringVar(&params.Model, "model", "", "with this model")
	cmd.Flags().StringVar(&params.Effort, "effort", "", "with this reasoning effort")
	return cmd
}
