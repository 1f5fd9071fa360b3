// Package hookstore turns what an agent reports into its state, and keeps the
// log of events.
//
// A [Fold] is a pure function of its signals and their times, so a recording
// replays to the same result. [Fold.Apply] has two halves. First the signal
// adds to what is known. Then the settle steps work out the state from all
// that is known.
//
// There are four witnesses: hooks, reports (status sequences), the title and
// the screen. None is enough alone and none is required. Hooks say what happens
// but miss some changes, reports mark almost every change but say little, and
// the title and the screen stand in for both. Where two witnesses should agree,
// the first waits briefly for the second, so that a passing state never shows.
//
// The frame:
//
//	fold.go      Apply, and the order of the settle steps
//	memory.go    all that is known, which is also the stored form
//	wait.go      every wait, and the deadline for the next tick
//	status.go    the results
//	erase.go     dropping the text of past turns
//
// What the signals add:
//
//	signal.go    the list of signals, and the simple ones
//	report.go    status sequences
//	title.go     the window title
//	sight.go     the screen
//	hook.go      hooks, which it hands on to the next six files
//	session.go   whose conversation a hook is about
//	prompt.go    prompts
//	tool.go      calls of tools
//	subagent.go  subagents
//	request.go   what hooks say that a person is asked
//	stop.go      what hooks say of a turn's end
//
// What follows from them:
//
//	start.go     when the agent has started, and when it takes input
//	turn.go      when a turn begins
//	ending.go    when it ends, and how
//	evidence.go  what says that a person is needed
//	question.go  when a question opens and closes
//	match.go     which request a dialog belongs to
//	wording.go   the question's text and options
//	notes.go     what its dialog says besides, such as a warning
//	task.go      what is shown of subagents, jobs and scheduled prompts
//
// The event log is independent of the fold:
//
//	log.go       numbering events, and writing them in the background
//	logfile.go   its two files
//	logread.go   reading and following it
//	logerase.go  taking a session's text out of it
package hookstore

import (
	"cmp"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// Fold follows one agent process. The zero value is one that is starting. It
// is not safe for concurrent use.
type Fold struct {
	// QuietAfter is how long a working agent may give no sign of life; 0 is for ever.
	QuietAfter time.Duration

	known memory

	// Each call of Apply sets these anew.
	now      time.Time
	edges    []Edge
	nextTick deadline
}

// Apply adds a signal that is heard at now, and returns what it set off.
func (f *Fold) Apply(signal Signal, now time.Time) []Edge {
	f.now = now
	f.edges = nil
	f.nextTick.at = time.Time{}
	if f.known.Status.State == api.StateExited {
		return nil
	}
	signal.apply(f)
	if f.known.Status.ExitCode == nil {
		f.settleSight()
		f.settleStart()
		f.settleTurn()
		f.settleQuestion()
		f.settleTasks()
	}
	f.settleStatus()
	return f.edges
}

// Status is how things stand.
func (f *Fold) Status() Status {
	status := f.known.Status
	status.State = cmp.Or(status.State, api.StateStarting)
	return status
}

// HasHooks reports whether hooks arrive at all. A user's settings can silence them.
func (f *Fold) HasHooks() bool { return !f.known.FirstHookAt.IsZero() }

// MayStartTurn reports whether the output shows work that does not count as a
// turn yet, or may show some once the screen is drawn again after a gap.
func (f *Fold) MayStartTurn() bool { return f.hasUnconfirmedWork() || f.awaitsRedraw() }

func (f *Fold) awaitsRedraw() bool {
	return f.known.Status.ExitCode == nil && f.isAhead(redrawWait.from(f.known.GapAt))
}

// ReportsAnswers reports whether the agent has been seen to report the end of each dialog.
func (f *Fold) ReportsAnswers() bool { return f.known.Report.Firm }

// ReportsWork reports whether the agent is at work by its own word, in hooks and in status sequences.
func (f *Fold) ReportsWork() bool {
	isWorking := f.known.Status.State == api.StateWorking && f.known.Report.State == api.StateWorking
	return isWorking && f.HasHooks()
}

// Sight is the screen, or an empty one while the last that was read is not believed.
func (f *Fold) Sight() agent.Sight {
	if f.known.PendingSight != nil || f.awaitsRedraw() {
		return agent.Sight{}
	}
	return f.known.Sight
}

// DoubtedDialog returns the dialog of a screen that may be left over from before a gap, or nil.
func (f *Fold) DoubtedDialog() *agent.Dialog {
	if pending := f.known.PendingSight; pending != nil {
		return pending.Dialog
	}
	return nil
}

// IsCovered reports whether something that is neither box nor dialog has taken the input box's place.
func (f *Fold) IsCovered() bool {
	sight := f.known.Sight
	return f.hasSeenBox() && sight.Box == nil && sight.Dialog == nil && f.known.Status.ExitCode == nil
}

// IsEnding reports whether one witness has seen the running turn end, and another is awaited.
func (f *Fold) IsEnding() bool { return f.known.Turn != nil && f.known.Turn.isAboutToEnd() }

// TurnID returns the agent's own id for the running turn, or "".
func (f *Fold) TurnID() string {
	if f.known.Turn == nil {
		return ""
	}
	return f.known.Turn.ID
}

// OpenRequest returns the time of the hook that the open question was worded from,
// or zero if there is none. It is also zero if that hook may have come late, and
// belong to a dialog which looked the same and has had its answer.
func (f *Fold) OpenRequest() time.Time {
	request := f.known.Open.request()
	if request == nil || !request.At.After(f.known.UnnamedAnswerAt) {
		return time.Time{}
	}
	return request.At
}

// HasRequest reports whether the request of the hook that fired then has no answer yet.
func (f *Fold) HasRequest(at time.Time) bool {
	return slices.ContainsFunc(f.known.Requests, func(r request) bool { return r.At.Equal(at) })
}

func (f *Fold) emit(edge Edge) {
	edge.At = cmp.Or(edge.At, f.now)
	f.edges = append(f.edges, edge)
}

// setRestState sets the state to show when there is neither turn nor question.
func (f *Fold) setRestState(state api.State, failure *api.Failure) {
	if !f.hasStarted() {
		f.known.StartedAt = f.now
	}
	f.known.RestState = state
	f.known.RestFailure = failure
}

// settleStatus fills in the fields of the status that follow from the others.
func (f *Fold) settleStatus() {
	status := &f.known.Status
	if state := f.currentState(); state != status.State {
		status.State = state
		status.Since = f.now
		status.Life = f.now
	}
	status.InTurn = f.known.Turn != nil
	status.Failure = nil
	if status.State == api.StateError {
		status.Failure = f.known.RestFailure
	}
	status.Draft = ""
	if box := f.known.Sight.Box; box != nil {
		status.Draft = box.Draft
	}
	f.settleReady()
	f.settleQuiet()
}

func (f *Fold) currentState() api.State {
	switch {
	case f.known.Status.ExitCode != nil:
		return api.StateExited
	case f.known.Status.Question != nil:
		return api.StateQuestion
	case f.known.Turn != nil:
		return api.StateWorking
	case f.hasStarted():
		return f.known.RestState
	}
	return api.StateStarting
}

func (f *Fold) settleQuiet() {
	status := &f.known.Status
	status.Quiet = false
	if status.State != api.StateWorking || f.QuietAfter <= 0 {
		return
	}
	due := wait{f.QuietAfter, "no sign of life"}.from(status.Life)
	if f.isAhead(due) {
		f.requestTick(due)
		return
	}
	status.Quiet = true
}
