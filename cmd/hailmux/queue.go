package main

import (
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

func init() { addCommand(groupTurns, queueCommand) }

func queueCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "queue PANE [resume|clear]",
		Short: "List, release or empty a pane's queue of prompts",
		Args:  cobra.RangeArgs(1, 2),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 1 {
				return []string{api.QueueResume, api.QueueClear}, cobra.ShellCompDirectiveNoFileComp
			}
			return completePane(cmd, args, typed)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			params := api.QueueParams{Pane: args[0]}
			if len(args) == 2 {
				params.Action = args[1]
			}
			turns, err := call(cmd, api.Queue, params)
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(turns)
			case params.Action != "":
				return nil
			}
			return printQueue(turns)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print an array of turns")
	return cmd
}

func printQueue(turns []api.Turn) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, turn := range turns {
		state := string(turn.State)
		if turn.HeldBy != "" {
			state = "held by " + string(turn.HeldBy)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", turn.ID, state, plain.Fit(string(turn.Prompt), 72))
	}
	return table.Flush()
}
