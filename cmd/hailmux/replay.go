package main

import (
	"cmp"
	"time"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes"
)

func replayCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "replay --agent AGENT DIR", Short: "Print the states that a recording goes through", Args: cobra.ExactArgs(1)}
	name := cmd.Flags().String("agent", "", "the `agent` that was recorded")
	explain := cmd.Flags().Bool("explain", false, "print every signal, not only the changes")
	cmd.RunE = func(_ *cobra.Command, args []string) error { return replay(*name, args[0], *explain) }
	return cmd
}

// replayLine is one line of what `replay` prints.
type replayLine struct {
	Seconds float64   `json:"t"`
	State   api.State `json:"state"`
	Source  string    `json:"source,omitempty"`
	Text    string    `json:"text,omitempty"`
}

func replay(name, dir string, explain bool) error {
	recorded := knownAgents().Named(name)
	if recorded == nil {
		return usageError("--agent must be one of %s", agentNames())
	}
	if recorded.Mistake != nil {
		return usageError("%v", recorded.Mistake)
	}
	var last api.State
	var printErr error
	skipped, err := panes.Replay(dir, recorded, func(step panes.ReplayStep) {
		milliseconds := step.At.Round(time.Millisecond).Milliseconds()
		line := replayLine{Seconds: float64(milliseconds) / 1000, State: step.State}
		if explain && step.Reason != nil {
			line.Source = step.Reason.Source
			line.Text = step.Reason.Text
		}
		isNews := line.State != last || line.Source != ""
		if isNews && printErr == nil {
			last = line.State
			printErr = output.JSON(line)
		}
	})
	if skipped > 0 {
		output.Warnf("unreadable lines skipped in %s: %d", dir, skipped)
	}
	return cmp.Or(err, printErr)
}
