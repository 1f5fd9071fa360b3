package hookstore

import (
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// request returns nil if there is no question, or if no hook has described it.
func (e *evidence) request() *request {
	if e == nil {
		return nil
	}
	return e.Request
}

// isAsync reports whether there is a question, and the agent does not wait for its answer.
func (e *evidence) isAsync() bool {
	r := e.request()
	return r != nil && r.Async
}

// mayBeAsking reports whether a dialog or a request could explain a pause in the work.
func (f *Fold) mayBeAsking() bool {
	// A request that no dialog was seen to put would otherwise outlast an interrupt, and hold the turn for good.
	wasInterrupted := f.known.Turn != nil && f.known.Turn.InterruptSent
	mayWait := func(r request) bool { return !r.Unsure || !wasInterrupted }
	return f.known.Sight.Dialog != nil || slices.ContainsFunc(f.known.Requests, mayWait)
}

// findEvidence returns the best of what says that a person is needed, or nil.
func (f *Fold) findEvidence() *evidence {
	if dialog := f.known.Sight.Dialog; dialog != nil && !f.isDialogLeftOver() {
		return &evidence{Request: f.requestFor(dialog), Dialog: dialog}
	}
	if f.isOpenDialogCovered() {
		return f.known.Open
	}
	outputAsks := f.outputSaysAsking()
	for _, r := range f.known.Requests {
		if outputAsks || f.isBelievedAlone(r) {
			return &evidence{Request: &r}
		}
	}
	if outputAsks || f.isStartStuck() {
		return &evidence{}
	}
	return nil
}

// isDialogLeftOver reports whether the dialog on the screen has had its answer,
// and is only waiting to be erased.
func (f *Fold) isDialogLeftOver() bool {
	wasAnswered := isSameDialog(f.known.Sight.Dialog, f.known.AnsweredDialog)
	return wasAnswered && f.isAhead(f.leftOverDialogDeadline())
}

func (f *Fold) leftOverDialogDeadline() deadline {
	return answeredDialogWait.from(f.known.AnsweredAt)
}

// isOpenDialogCovered reports whether another witness still vouches for the
// open question, whose dialog is out of sight.
func (f *Fold) isOpenDialogCovered() bool {
	open := f.known.Open
	if open == nil || open.Dialog == nil || f.known.Turn == nil {
		return false
	}
	return open.Request != nil || f.outputSaysAsking()
}

// outputSaysAsking reports whether the output has said, since the last answer,
// that a person is needed. It need not say what for.
func (f *Fold) outputSaysAsking() bool {
	if f.known.Report.State == api.StateQuestion && !f.known.ReportIsStale {
		return true
	}
	showsAsking := f.known.Title.Activity == agent.Asking || f.known.Sight.Activity == agent.Asking
	return showsAsking && !f.known.TitleIsStale
}

// isBelievedAlone reports whether a request is a question with no other witness.
// A hook of the user's, or the agent's own reviewer, may answer it before any dialog.
func (f *Fold) isBelievedAlone(r request) bool {
	if r.Unsure {
		return false
	}
	if r.Async {
		// Reports miss such a question, but a screen that has the box would show it.
		return f.known.Sight.Box == nil
	}
	reportWouldTell := f.hasReport()
	if turn := f.known.Turn; turn != nil {
		reportWouldTell = turn.SeenInReport
	}
	if reportWouldTell {
		return false
	}
	showsWork := f.known.Title.Activity == agent.Busy || f.known.Sight.Activity == agent.Busy
	return r.Waiting || !showsWork
}

// startSeemsStuck reports whether the start shows a prompt of no known shape.
func (f *Fold) startSeemsStuck() bool {
	return !f.hasStarted() && !f.HasHooks() && f.known.Sight.Expectant
}

// isStartStuck reports whether that prompt has stayed long enough to be a
// question. Once it is one, typing at it does not restart the wait.
func (f *Fold) isStartStuck() bool {
	if !f.startSeemsStuck() {
		return false
	}
	return f.known.Open != nil || !f.isAhead(f.stuckStartDeadline())
}

func (f *Fold) stuckStartDeadline() deadline {
	return stuckStartWait.from(f.known.ProgressAt)
}
