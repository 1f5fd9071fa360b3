package main

import (
	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
)

func suspendCommand() *cobra.Command {
	cmd := paneCommand("suspend PANE", "End a resting agent's process until it is shown or sent to", cobra.ExactArgs(1))
	cmd.Long = "End a resting agent's process, to free its memory. It resumes its conversation when it is\n" +
		"shown or sent to. An agent that would lose anything is refused, with the reason."
	asJSON := jsonFlag(cmd)
	timeout := timeoutFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop := interruptibleWithin(cmd.Context(), *timeout)
		defer stop()
		pane, err := api.Suspend.Call(ctx, runningServer, api.PaneRef{Pane: args[0]})
		if err != nil {
			return err
		}
		if *asJSON {
			return output.JSON(pane)
		}
		return nil
	}
	return cmd
}
