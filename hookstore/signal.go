package hookstore

import (
	"time"

	"github.com/hailmux/hailmux/internal/agent"
)

// Signal is something that is learnt about an agent: one of this file's types.
type Signal interface{ apply(*Fold) }

type (
	// Hook is a hook that fired at a time, which may be long before it is heard.
	Hook struct {
		agent.Hook
		At time.Time
	}
	// Report is a status sequence.
	Report agent.Report
	// Title is a window title that reads differently from the one before.
	Title agent.Title
	// Sight is the screen.
	Sight agent.Sight
	// Usage is the size of the conversation in tokens, as the transcript has it.
	Usage int
	// Exit is the end of the process, with its exit code.
	Exit int
	// Interrupt says that a key that ends a turn is sent: Esc, or a denial.
	Interrupt struct{}
	// Gap says that output may have been lost, and the screen be out of date.
	Gap struct{}
	// Tick says only that time has passed.
	Tick struct{}
)

func (Tick) apply(*Fold) {}

func (u Usage) apply(f *Fold) {
	f.known.Status.Tokens = int(u)
}

func (Interrupt) apply(f *Fold) {
	if turn := f.known.Turn; turn != nil {
		turn.InterruptSent = true
	}
}

// A gap makes the fold forget what the output said of the agent's activity,
// since the signal that would take it back may be among what was lost.
func (Gap) apply(f *Fold) {
	f.known.GapAt = f.now
	f.known.Status.Life = f.now
	f.known.Report = agent.Report{}
	f.known.Title.Activity = ""
	f.known.Sight.Activity = ""
	if turn := f.known.Turn; turn != nil {
		turn.SeenInReport = false
	}
}

func (e Exit) apply(f *Fold) {
	if turn := f.known.Turn; turn != nil {
		// A turn that only waited for a second witness keeps its outcome.
		if turn.isUnfinished() {
			turn.End = &ending{Outcome: Exited}
		}
		f.endTurn()
	}
	f.hideQuestion()
	code := int(e)
	f.known.Status.ExitCode = &code
	f.known.Status.Background = 0
}
