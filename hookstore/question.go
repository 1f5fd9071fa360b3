package hookstore

import (
	"cmp"
	"strconv"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
)

// settleQuestion opens, updates or closes the question.
//
// A question closes in two steps. It is marked as answered as soon as its
// evidence is gone, but it is hidden only once the state after it will last.
func (f *Fold) settleQuestion() {
	if f.isDialogLeftOver() {
		f.requestTick(f.leftOverDialogDeadline())
	}
	found := f.findEvidence()
	if found == nil {
		if f.startSeemsStuck() {
			f.requestTick(f.stuckStartDeadline())
		}
		f.markAnswered()
		f.known.EvidenceSince = time.Time{}
		f.settleAnsweredQuestion()
		return
	}
	f.known.EvidenceSince = cmp.Or(f.known.EvidenceSince, f.now)
	if due := f.openingDeadline(found); f.known.Open == nil && f.isAhead(due) {
		f.requestTick(due)
		f.settleAnsweredQuestion()
		return
	}
	f.showQuestion(found)
}

// openingDeadline is when a question may open. It should have both its dialog,
// which has the options, and its request, which has the whole text. So it
// waits for a part that is missing, where that can be expected to come.
func (f *Fold) openingDeadline(found *evidence) deadline {
	since := f.known.EvidenceSince
	if due := asyncQuestionWait.from(since); found.isAsync() && f.isAhead(due) {
		return due
	}
	if found.Dialog == nil && f.expectsDialog() {
		return dialogDrawWait.from(since)
	}
	if found.Dialog == nil && !f.hasStarted() {
		// Unless a report has announced a dialog, this screen is all there will be.
		if f.known.Sight.Unread != "" && !f.hasReport() {
			return deadline{}
		}
		return startDialogWait.from(since)
	}
	expectsRequest := f.known.Turn != nil && f.known.Turn.SeenByHook
	if found.Request == nil && expectsRequest {
		return requestHookWait.from(since)
	}
	return deadline{}
}

// expectsDialog reports whether the screen is in use and understood, so that a
// dialog would be seen to replace the input box.
func (f *Fold) expectsDialog() bool {
	sight := f.known.Sight
	if sight.Box == nil {
		return false
	}
	turnWasShown := f.known.Turn != nil && f.known.Turn.SeenInTitleOrScreen
	return sight.Activity == agent.Busy || sight.Box.Draft != "" || turnWasShown
}

// showQuestion opens a question, or brings the open one up to date.
func (f *Fold) showQuestion(found *evidence) {
	question := f.wordQuestion(found)
	if open := f.known.Open; open != nil && isSameQuestion(open, found) {
		carryOver(question, f.known.Status.Question)
	} else {
		// Ids follow the clock, so that they stay unique in a pane from one process to the next.
		f.known.LastQuestionID = max(f.known.LastQuestionID+1, f.now.UnixMilli())
		question.ID = "q" + strconv.FormatInt(f.known.LastQuestionID, 36)
		f.dropReplacedRequests(found)
	}
	f.known.Open = found
	f.known.Status.Question = question
}

// dropReplacedRequests forgets the open question's batch when a request of
// another takes its place. Dialogs come one after another, so it was answered.
func (f *Fold) dropReplacedRequests(next *evidence) {
	open := f.known.Open
	if open.request() == nil || open.isAsync() {
		return
	}
	if next.Request == nil || next.Request.Batch == open.Request.Batch {
		return
	}
	f.dropAnsweredRequest(*open.Request)
}

// markAnswered takes the open question, if there is one, as gone. It stays in
// the status until hideQuestion.
func (f *Fold) markAnswered() {
	open := f.known.Open
	if open == nil {
		return
	}
	f.known.Open = nil
	f.known.EvidenceSince = time.Time{}
	f.known.AnsweredAt = f.now
	f.known.ReportIsStale = true
	f.known.TitleIsStale = true
	f.known.AnsweredDialog = nil
	if dialog := f.known.Sight.Dialog; isSameDialog(dialog, open.Dialog) {
		f.known.AnsweredDialog = dialog
	}
	if open.Request != nil {
		f.dropAnsweredRequest(*open.Request)
	}
}

// noteAnsweredDialog keeps the dialog in sight from asking while it waits to be erased.
func (f *Fold) noteAnsweredDialog() {
	if dialog := f.known.Sight.Dialog; dialog != nil && len(f.known.Requests) == 0 {
		f.known.AnsweredDialog = dialog
		f.known.AnsweredAt = f.now
	}
}

func (f *Fold) hideQuestion() {
	f.known.Status.Question = nil
}

// settleAnsweredQuestion hides an answered question once the state after it will last.
func (f *Fold) settleAnsweredQuestion() {
	if f.known.Status.Question == nil {
		return
	}
	turn := f.known.Turn
	// The end of a turn hides the question itself, and so does the beginning of one.
	if turn != nil && turn.isAboutToEnd() {
		return
	}
	if turn == nil && f.hasUnconfirmedWork() {
		return
	}
	if due := f.hidingDeadline(); f.isAhead(due) {
		f.requestTick(due)
		return
	}
	f.hideQuestion()
}

func (f *Fold) hidingDeadline() deadline {
	turn := f.known.Turn
	switch {
	case turn != nil && turn.InterruptSent:
		return knownDenialWait.from(f.known.AnsweredAt)
	case turn != nil:
		return possibleDenialWait.from(f.known.AnsweredAt)
	case f.known.RestState.WantsAttention():
		// Even a flash of the last turn's outcome would call for a person again.
		return dialogEffectWait.from(f.known.AnsweredAt)
	}
	return deadline{}
}

// dropTurnQuestions closes what a turn that is ending has asked.
func (f *Fold) dropTurnQuestions(outcome Outcome) {
	// A dialog that no hook asked for, such as a picker, outlives a finished turn.
	open := f.known.Open
	isPicker := open != nil && open.Dialog != nil && open.Request == nil
	if !isPicker || outcome != Done {
		f.markAnswered()
		f.hideQuestion()
	}
	// A folded dialog lapses with the turn, even if it never became the open question.
	if dialog := f.known.Sight.Dialog; dialog != nil && dialog.Folded {
		f.known.AnsweredDialog = dialog
		f.known.AnsweredAt = f.now
		f.known.TitleIsStale = true
	}
	f.known.Requests = nil
	f.known.OpenCalls = nil
	f.known.AnsweredCalls = nil
}
