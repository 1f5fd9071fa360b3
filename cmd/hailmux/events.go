package main

import (
	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
)

func eventsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "events", Short: "Print what happened in the panes, as JSON Lines", Args: cobra.NoArgs}
	var params api.EventsParams
	since := cmd.Flags().Int64("since", 0, "print only the events after the one with this `seq`")
	cmd.Flags().BoolVar(&params.Snapshot, "snapshot", false, "begin with a snapshot of all panes")
	cmd.Flags().BoolVarP(&params.Follow, "follow", "f", false, "keep waiting for more events")
	timeout := timeoutFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("since") {
			if params.Snapshot || *since < 0 {
				return usageError("give either --snapshot or --since with a seq of 0 or more")
			}
			params.Since = since
		}
		ctx, stop := interruptibleWithin(cmd.Context(), *timeout)
		defer stop()
		if err := ensureServer(ctx); err != nil {
			return err
		}
		return runningServer.Events(ctx, params, func(event api.Event) error { return output.JSON(event) })
	}
	return cmd
}
