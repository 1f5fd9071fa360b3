package hookstore

import (
	"cmp"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// settleSilentEnd ends a turn whose end only the title or the screen shows.
func (f *Fold) settleSilentEnd() {
	turn := f.known.Turn
	if !f.hasComeToRest() {
		turn.RestingSince = time.Time{}
		if due := f.stillScreenDeadline(); f.isAhead(due) {
			f.requestTick(due)
		}
		return
	}
	turn.RestingSince = cmp.Or(turn.RestingSince, f.now)
	if due := stopHookWait.from(turn.RestingSince); f.isAhead(due) {
		f.requestTick(due)
		return
	}
	turn.End = &ending{Outcome: f.likelyOutcome(), At: turn.RestingSince}
	f.endTurn()
}

// hasComeToRest reports whether a title or a screen that showed the turn no longer does.
func (f *Fold) hasComeToRest() bool {
	turn := f.known.Turn
	sight := f.known.Sight
	// Where a report has witnessed the turn, a report will end it.
	if turn.SeenInReport || !turn.SeenInTitleOrScreen {
		return false
	}
	if f.mayBeAsking() || isActive(sight.Activity) || f.known.PendingSight != nil {
		return false
	}
	if title := f.known.Title.Activity; title != "" {
		return title == agent.Resting
	}
	if sight.Box == nil && !sight.Boxless {
		return false
	}
	// The box stays during work, so a box without a spinner needs a further reason.
	wasInterrupted := turn.InterruptSent || f.isPromptBackInBox()
	nothingElseWillTell := !f.HasHooks() && !f.isAhead(f.stillScreenDeadline())
	return sight.Activity == agent.Resting || wasInterrupted || nothingElseWillTell
}

// stillScreenDeadline is when a screen that shows no work counts as rest, though
// a draft hides the hint that would say so. Work shows as a spinner or as new text.
func (f *Fold) stillScreenDeadline() deadline {
	box := f.known.Sight.Box
	if f.HasHooks() || box == nil || box.Draft == "" {
		return deadline{}
	}
	return stillScreenWait.from(f.known.ProgressAt)
}

// likelyOutcome guesses how a turn ended when neither hook nor report says.
func (f *Fold) likelyOutcome() Outcome {
	turn := f.known.Turn
	switch {
	case f.known.Sight.Done: // A turn can outlive a denial.
		return Done
	case f.known.Sight.Interrupted || turn.InterruptSent || f.isPromptBackInBox():
		return Interrupted
	case turn.RequestFailure != nil || f.known.Sight.Failure != nil:
		return Failed
	case turn.SeenByHook && turn.StartedAt.After(f.known.GapAt):
		// An answer would have fired a hook, and no gap can have swallowed that.
		return Interrupted
	}
	return Done
}

// settleEnding ends a turn for good, once no work is left and nothing is in doubt.
func (f *Fold) settleEnding() {
	end := f.known.Turn.End
	isBusy := f.isBusyAfterStop()
	if isBusy && f.mayHaveNextTurn() {
		due := nextTurnWait.from(end.WaitingSince)
		if !f.isAhead(due) {
			f.advanceToNextTurn()
			return
		}
		f.requestTick(due)
	}
	// A turn is not done while the agent or one of its subagents still works.
	if end.Outcome == Done {
		f.settleFailedSubagents()
		hasSubagents := len(f.known.Subagents) > 0
		if hasSubagents {
			end.HeldBySubagents = true
		}
		if isBusy || hasSubagents {
			end.OnHold = true
			return
		}
	}
	if end.OnHold {
		// Where the screen alone has held the turn, nothing else says that a key has ended it.
		if sight := f.known.Sight; f.known.Turn.InterruptSent && sight.Sure && !sight.Done {
			end.Outcome = Interrupted
		}
		end.OnHold = false
		end.WaitingSince = f.now
	}
	if due := f.endingDeadline(); f.isAhead(due) {
		f.requestTick(due)
		return
	}
	f.endTurn()
}

// mayHaveNextTurn reports whether another turn may follow this one unannounced:
// for a queued prompt, or for subagents that outlive an interrupt or a failure.
func (f *Fold) mayHaveNextTurn() bool {
	turn := f.known.Turn
	leavesSubagents := turn.End.Outcome != Done && len(f.known.Subagents) > 0
	return len(turn.Queue) > 0 || leavesSubagents
}

// isBusyAfterStop reports whether the agent still works: on a queued prompt, a
// subagent's result or the user's own hooks. The turn's best witness decides.
func (f *Fold) isBusyAfterStop() bool {
	turn := f.known.Turn
	title := f.known.Title.Activity
	screen := f.known.Sight.Activity
	hasQueue := len(turn.Queue) > 0
	switch {
	case turn.End.Jobs > 0 && !hasQueue && screen != agent.Busy:
		// Some agents report work for as long as a background job runs.
		return false
	case turn.SeenInReport || turn.End.SeenInReport:
		return isTurnState(f.known.Report.State)
	case turn.SeenInTitle && title != "":
		return title != agent.Resting
	case f.screenHoldsEnd():
		return true
	}
	// With no screen to deny it, a queued prompt is taken to run.
	return hasQueue && (isActive(cmp.Or(title, screen)) || !f.hasSeenBox())
}

// screenHoldsEnd reports whether a screen that is sure of work shows some, or may once it is redrawn.
func (f *Fold) screenHoldsEnd() bool {
	if f.awaitsRedraw() {
		pending := f.known.PendingSight
		return f.known.Turn.End.OnHold || pending != nil && pending.Sure
	}
	sight := f.known.Sight
	return sight.Sure && (sight.Activity == agent.Busy || isPutByTurn(sight.Dialog))
}

// endingDeadline is when the turn ends, if nothing contradicts its ending.
func (f *Fold) endingDeadline() deadline {
	if f.isEndCertain() {
		return deadline{}
	}
	turn := f.known.Turn
	end := turn.End
	if end.Unsure || end.HeldBySubagents || len(turn.Queue) > 0 {
		return doubtfulEndWait.from(end.WaitingSince)
	}
	// Until the report comes, the last one would pass for the next turn's.
	if end.Outcome == Interrupted && turn.SeenInReport && !end.SeenInReport {
		return interruptReportWait.from(end.WaitingSince)
	}
	return endWitnessWait.from(end.WaitingSince)
}

// isEndCertain reports whether every witness of the turn has seen its end.
func (f *Fold) isEndCertain() bool {
	turn := f.known.Turn
	end := turn.End
	if end.Unsure {
		// The dialog that could follow such a stop has come, so nothing else will.
		return end.SeenInReport && f.known.Sight.Dialog != nil
	}
	if !end.SeenByHook {
		return !f.expectsStop()
	}
	if end.SeenInReport || turn.SeenInReport {
		return end.SeenInReport
	}
	// A stop can be refused by a hook of the user's, which the title would
	// show, and the result of a subagent can set the agent going again.
	mayResume := end.Outcome == Done && (turn.SeenInTitle || end.HeldBySubagents)
	return !mayResume && !f.mayHaveNextTurn()
}

// expectsStop reports whether a hook is still to come for an end that a report has shown.
func (f *Fold) expectsStop() bool {
	turn := f.known.Turn
	// An agent that fires a hook for a failed request fires no stop after it.
	if turn.End.Outcome == Failed && turn.RequestFailure != nil {
		return false
	}
	isFirstTurn := f.known.LastEndAt.IsZero()
	firstHookMayCome := isFirstTurn && f.now.Sub(turn.StartedAt) <= firstHookLag
	return turn.SeenByHook || firstHookMayCome
}

// endTurn ends the running turn, which must have an ending.
func (f *Fold) endTurn() {
	turn := f.known.Turn
	end := turn.End
	f.noteLeftCalls(turn)
	f.dropTurnQuestions(end.Outcome)
	f.countJobsLeftBy(turn)
	f.retire(turn.ID)
	f.known.Turn = nil
	f.known.LastEndAt = end.At
	f.known.LastEndUnconfirmed = !end.SeenByHook || end.Unsure
	f.known.Status.Tool = ""
	f.known.Status.ToolInput = ""

	lacksReason := end.Failure == nil || end.Failure.Text == ""
	if end.Outcome == Failed && lacksReason {
		end.Failure = cmp.Or(turn.RequestFailure, f.known.Sight.Failure)
	}
	f.restAfter(end)
	edge := Edge{Kind: TurnEnded, Outcome: end.Outcome, Failure: f.known.RestFailure}
	edge.Turn = turn.ID
	edge.Guessed = !end.SeenByHook && !turn.InterruptSent && end.Outcome == Interrupted
	edge.Presumed = end.Presumed
	// While subagents work, the stop's message is not the last.
	if end.Outcome == Done && len(f.known.Subagents) == 0 {
		edge.Text = end.Text
	}
	f.emit(edge)

	// A command that was queued behind the turn has begun a new conversation.
	if f.known.SessionEnded && f.known.Report.State == api.StateIdle {
		f.setRestState(api.StateIdle, nil)
	}
}

// countJobsLeftBy counts a turn's unfinished calls as background jobs. Nothing
// will say when they end, so they count until the next turn has ended.
func (f *Fold) countJobsLeftBy(ended *turn) {
	if f.known.LastTurnLeftJobs {
		f.known.Status.Background = f.known.ScreenJobs
	}
	f.known.LastTurnLeftJobs = ended.End.Outcome == Done && len(ended.Jobs) > 0
	if f.known.LastTurnLeftJobs {
		f.known.Status.Background = max(f.known.ScreenJobs, len(ended.Jobs))
	}
}

// restAfter sets the state that an ending leaves.
func (f *Fold) restAfter(end *ending) {
	f.known.LastOutcome = end.Outcome
	switch end.Outcome {
	case Done:
		f.setRestState(api.StateDone, nil)
		f.known.Status.LastMessage = cmp.Or(end.Text, f.known.Status.LastMessage)
		return
	case Failed:
		f.setRestState(api.StateError, cmp.Or(end.Failure, agent.NewFailure(end.Text)))
	default:
		f.setRestState(api.StateIdle, nil)
	}
	f.known.Subagents = nil
	// The agent may have gone straight on to another prompt, with no new report.
	if f.known.Report.State == api.StateWorking {
		f.noteUnconfirmedWork()
	}
}
