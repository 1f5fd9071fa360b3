package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/api"
)

func init() {
	addCommand(groupPanes, closeCommand)
	addCommand(groupPanes, reopenCommand)
}

func closeCommand() *cobra.Command {
	var params api.CloseParams
	cmd := &cobra.Command{
		Use: "close PANE", Short: "End a pane and its processes", Args: cobra.ExactArgs(1), ValidArgsFunction: completePane,
		RunE: func(cmd *cobra.Command, args []string) error {
			params.Pane = args[0]
			_, err := call(cmd, api.Close, params)
			return err
		},
	}
	cmd.Flags().BoolVar(&params.RemoveWorktree, "remove-worktree", false, "remove the worktree that hailmux made for it, unless work would be lost")
	cmd.Flags().BoolVar(&params.Force, "force", false, "remove the worktree even if work is lost")
	return cmd
}

func reopenCommand() *cobra.Command {
	return &cobra.Command{
		Use: "reopen", Short: "Bring back the pane that was closed last, and print its id", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			conn, err := connect(cmd.Context())
			if err != nil {
				return err
			}
			defer conn.Close()
			pane, err := api.Reopen.Call(cmd.Context(), conn, api.Nothing{})
			if err == nil {
				_, err = fmt.Println(pane.ID)
			}
			return err
		},
	}
}
