package main

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/agents"
	"github.com/hailmux/hailmux/internal/observe"
	"github.com/hailmux/hailmux/internal/wire"
)

func init() { addCommand(groupUpkeep, replayCommand) }

type replayLine struct {
	T      float64    `json:"t"`
	State  wire.State `json:"state"`
	Source string     `json:"source,omitempty"`
	Text   string     `json:"text,omitempty"`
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
	recording, err := observe.Load(dir)
	if err != nil {
		return err
	}
	var last wire.State
	recording.Replay(adapter, func(c observe.Change) {
		line := replayLine{T: float64(c.At.Round(time.Millisecond).Milliseconds()) / 1000, State: c.Status.State}
		if explain && c.Reason != nil {
			line.Source, line.Text = c.Reason.Source, c.Reason.Text
		}
		if err == nil && (line.State != last || line.Source != "") {
			last, err = line.State, printJSON(line)
		}
	})
	if recording.Skipped > 0 {
		warn("unreadable lines skipped in %s: %d", dir, recording.Skipped)
	}
	return err
}
