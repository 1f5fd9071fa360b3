package panes

import (
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/observe"
)

// ReplayStep is the state that a recording was in after one signal.
type ReplayStep struct {
	At    time.Duration // since the recording began
	State api.State
	// Reason is the signal in words. It is nil for a routine one.
	Reason *api.Reason
}

// Replay runs the recording in dir through the code that follows a live agent,
// on the recording's own clock. It returns how many lines it could not read.
func Replay(dir string, a *agent.Agent, step func(ReplayStep)) (skipped int, err error) {
	recording, err := observe.Load(dir)
	if err != nil {
		return 0, err
	}
	recording.Replay(a, func(c observe.Change) {
		step(ReplayStep{At: c.At, State: c.Status.State, Reason: c.Reason})
	})
	return recording.Skipped, nil
}
