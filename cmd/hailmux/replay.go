package main

import (
	"cmp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes"
)

func init() { addCommand(groupUpkeep, replayCommand) }

type replayLine struct {
	T      float64   `json:"t"`
	State  api.State `json:"state"`
	Source string    `json:"source,omitempty"`
	Text   string    `json:"text,omitempty"`
}

func replayCommand() *cobra.Command {
	var name string
	var explain bool
	cmd := &cobra.Command{
		Use:   "replay --agent AGENT DIR",
		Short: "Print the states that a recording goes through",
		Args:  cobra.ExactArgs(1),
		RunE:  func(_ *cobra.Command, args []string) error { return replay(name, args[0], explain) },
	}
	cmd.Flags().StringVar(&name, "agent", "", "the agent that was recorded")
	cmd.Flags().BoolVar(&explain, "explain", false, "print every signal, not only the changes")
	return cmd
}

func replay(name, dir string, explain bool) error {
	adapter := agents.Named(name)
	if adapter == nil {
		return usageError("--agent must be one of %s", strings.Join(agents.Names(), ", "))
	}
	var last api.State
	var printErr error
	skipped, err := panes.Replay(dir, adapter, func(step panes.ReplayStep) {
		line := replayLine{T: float64(step.At.Round(time.Millisecond).Milliseconds()) / 1000, State: step.State}
		if explain && step.Reason != nil {
			line.Source = step.Reason.Source
			line.Text = step.Reason.Text
		}
		if printErr == nil && (line.State != last || line.Source != "") {
			last = line.State
			printErr = printJSON(line)
		}
	})
	if skipped > 0 {
		warn("unreadable lines skipped in %s: %d", dir, skipped)
	}
	return cmp.Or(err, printErr)
}
