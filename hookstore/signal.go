package hookstore

import (
	"cmp"
	"slices"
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
	// TaskReport is a status sequence about a subagent, a workflow or a job.
	TaskReport agent.TaskReport
	// Title is a window title that reads differently from the one before.
	Title agent.Title
	// Sight is the screen.
	Sight agent.Sight
	// Usage is the size of the conversation and of its model's context, as far as they are known.
	Usage struct{ Tokens, Window int }
	// Model is the model that hailmux has switched the session to.
	Model string
	// LastMessage is the last message of a turn that is done, as the transcript has it.
	LastMessage string
	// Exit is the end of the process, with its exit code.
	Exit int
	// Interrupt says that a key that ends a turn is sent: Esc, or a denial.
	Interrupt struct{}
	// Renewed says that the open question has had a committing key, and a dialog still stands.
	// Answered is true if the agent took the key, so that this is a twin: another that looks the same.
	Renewed struct{ Answered bool }
	// Finished is the agent's id for a turn that its transcript has closed.
	Finished string
	// Steered says that the running turn has taken in a queued prompt, so no turn will begin for that.
	Steered struct{ IsPrompt func(text string) bool }
	// Session is the conversation of an agent whose hooks have not named it.
	Session struct{ ID, Transcript string }
	// Gap says that output may have been lost, and the screen be out of date.
	Gap struct{}
	// Tick says only that time has passed.
	Tick struct{}
)

func (Tick) apply(*Fold) {}

func (u Usage) apply(f *Fold) {
	f.known.Status.Tokens = cmp.Or(u.Tokens, f.known.Status.Tokens)
	f.known.Status.Window = cmp.Or(u.Window, f.known.Status.Window)
}

func (m Model) apply(f *Fold) {
	f.known.Status.Model = string(m)
	f.known.Status.Window = 0
}

func (m LastMessage) apply(f *Fold) {
	f.known.Status.LastMessage = string(m)
}

func (Interrupt) apply(f *Fold) {
	if turn := f.known.Turn; turn != nil {
		turn.InterruptSent = true
	}
}

func (r Renewed) apply(f *Fold) {
	if r.Answered {
		f.markAnswered()
	}
	f.known.Open = nil
	f.known.AnsweredDialog = nil
	f.hideQuestion()
}

// The hooks of a finished turn may still be on their way, and must not end the next.
func (id Finished) apply(f *Fold) { f.retire(string(id)) }

func (s Steered) apply(f *Fold) {
	if turn := f.known.Turn; turn != nil {
		if i := slices.IndexFunc(turn.Queue, s.IsPrompt); i >= 0 {
			turn.Queue = slices.Delete(turn.Queue, i, i+1)
		}
	}
}

func (s Session) apply(f *Fold) {
	f.known.Status.Session = s.ID
	f.known.Status.Transcript = s.Transcript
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
		turn.SeenInTitleOrScreen = true // What showed it may be lost, and only the screen can end it now.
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
	f.known.Tasks = nil
}
