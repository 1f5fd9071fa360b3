package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/internal/text/when"
)

func queueCommand() *cobra.Command {
	cmd := paneCommand("queue PANE [resume|clear|cancel TURN]", "List, release or empty a pane's queue of prompts, or cancel one", cobra.RangeArgs(1, 3))
	cmd.ValidArgsFunction = completePaneThen(api.QueueResume, api.QueueClear, api.QueueCancel)
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		params := api.QueueParams{Pane: args[0]}
		if len(args) > 1 {
			params.Action = args[1]
		}
		if len(args) > 2 {
			if params.Action != api.QueueCancel {
				return usageError("only cancel takes a turn: `hailmux queue %s cancel %s`", args[0], args[2])
			}
			params.Turn = args[2]
		}
		turns, err := call(cmd, api.Queue, params)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return output.JSONArray(turns)
		case params.Action != "":
			return nil
		}
		return printQueue(turns)
	}
	return cmd
}

func printQueue(turns []api.Turn) error {
	var rows [][]string
	for _, turn := range turns {
		state := string(turn.State)
		switch {
		case turn.HeldBy == api.HeldByTime && turn.SendAt != nil:
			state = "due " + when.Format(*turn.SendAt, time.Now())
		case turn.HeldBy != "":
			state = "held by " + string(turn.HeldBy)
		}
		rows = append(rows, []string{turn.ID, state, plain.Fit(string(turn.Prompt), 72)})
	}
	return output.Table(rows)
}
