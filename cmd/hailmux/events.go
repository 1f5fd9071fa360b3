package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
)

func init() { addCommand(groupTurns, eventsCommand) }

func eventsCommand() *cobra.Command {
	var params api.EventsParams
	cmd := &cobra.Command{Use: "events", Short: "Print what happened in the panes, as JSON Lines", Args: cobra.NoArgs}
	since := cmd.Flags().Int64("since", 0, "only events after this `seq`")
	cmd.Flags().BoolVar(&params.Snapshot, "snapshot", false, "begin with a snapshot of all panes")
	cmd.Flags().BoolVarP(&params.Follow, "follow", "f", false, "wait for more")
	var timeout durationFlag
	cmd.Flags().Var(&timeout, "timeout", "stop following after this long")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("since") {
			if params.Since = since; params.Snapshot || *since < 0 {
				return usageError("give either --snapshot or --since with a seq of 0 or more")
			}
		}
		ctx, stop := interruptible(cmd)
		defer stop()
		if timeout > 0 {
			ctx, stop = context.WithTimeout(ctx, time.Duration(timeout))
			defer stop()
		}
		return followEvents(ctx, params)
	}
	return cmd
}

// followEvents goes on from its cursor when the server is replaced.
func followEvents(ctx context.Context, params api.EventsParams) error {
	started, err := connect(ctx)
	if err != nil {
		return err
	}
	defer started.Close()
	return rpc.Dialer(dial).Events(ctx, params, func(event api.Event) error { return printJSON(event) })
}
