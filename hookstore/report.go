package hookstore

import (
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

func (r Report) apply(f *Fold) {
	previous := f.known.Report.State
	f.known.Report = agent.Report(r)
	f.known.ReportIsStale = false
	f.known.Status.Life = f.now

	// A gap has taken the report that went with the open question.
	lostItsReport := previous == "" && !f.known.GapAt.IsZero() && f.known.Open != nil
	wasAsking := previous == api.StateQuestion || lostItsReport
	// Reports know nothing of a question that the agent does not wait for.
	stoppedAsking := wasAsking && r.State != api.StateQuestion
	if stoppedAsking && f.OpenRequest().IsZero() {
		f.known.UnnamedAnswerAt = f.now
	}
	if stoppedAsking && !f.known.Open.isAsync() {
		f.markAnswered()
		// The dialog in sight has had that answer, even if it had yet to become a question.
		f.noteAnsweredDialog()
	}
	switch r.State {
	case api.StateStarting: // The agent has withdrawn its report.
		f.known.Report = agent.Report{}
	case api.StateWorking:
		f.takeWorkReport(previous)
	case api.StateQuestion:
		f.takeQuestionReport(previous)
	case api.StateIdle, api.StateDone, api.StateError:
		f.takeRestReport(previous)
	}
}

// takeQuestionReport begins a turn that nothing else has shown. On a busy machine
// an agent can get to its first question before it has reported any work.
func (f *Fold) takeQuestionReport(previous api.State) {
	kind := f.known.Report.Kind
	belongsToTurn := isAskedByTurn(kind) && !f.known.DraftWasCommand
	wasAtRest := previous != "" && !isTurnState(previous) && f.hasStarted()
	if belongsToTurn && wasAtRest && !f.HasHooks() {
		f.noteUnconfirmedWork()
	}
}

func (f *Fold) takeWorkReport(previous api.State) {
	turn := f.known.Turn
	if turn == nil {
		if !isTurnState(previous) {
			f.noteUnconfirmedWork()
		}
		return
	}
	turn.SeenInReport = true
	// An agent whose reports are firm shows no work after a denial, so this work will last.
	if previous == api.StateQuestion && f.known.Report.Firm && f.known.Open == nil {
		f.hideQuestion()
	}
	// If no hook ended the turn, the report of its end was about the turn before.
	if turn.End != nil && !turn.End.SeenByHook {
		turn.End = nil
	}
}

func (f *Fold) takeRestReport(previous api.State) {
	report := f.known.Report
	if isTurnState(previous) {
		f.known.RestedAt = f.now
	}
	if report.Jobs > 0 {
		f.known.Status.Background = report.Jobs
	}
	if report.Whole {
		f.known.Subagents = nil
		f.dropTasks(func(t task) bool { return t.Kind.HoldsTurn() })
	}
	// Any key can turn the last turn's done into idle, so idle alone is no news.
	hasNewOutcome := report.State != api.StateIdle && report.State != previous
	if f.known.Turn != nil {
		// An agent's first report is idle even if it is about to begin a turn.
		endsUnreportedTurn := previous == "" && f.known.Turn.SeenByHook
		if isTurnState(previous) || endsUnreportedTurn || hasNewOutcome {
			f.takeReportedEnd()
		}
		return
	}
	if hasNewOutcome && report.State != f.known.RestState {
		f.setRestState(report.State, report.Failure)
	} else if !f.hasStarted() {
		f.setRestState(api.StateIdle, nil)
	}
}

// takeReportedEnd takes the last report as a witness of the running turn's end.
func (f *Fold) takeReportedEnd() {
	report := f.known.Report
	// After a turn's own stop, it is the prompt behind it that was cut short.
	isCutShort := report.State != api.StateDone && !f.known.SessionEnded
	if turn := f.known.Turn; isCutShort && turn.hasSureStop() && len(turn.Queue) > 0 {
		f.advanceToNextTurn()
	}
	turn := f.known.Turn
	isFirstWitness := turn.End == nil
	if isFirstWitness {
		turn.End = &ending{Outcome: Done, At: f.now, WaitingSince: f.now}
	}
	end := turn.End
	end.SeenInReport = true
	hadStopped := turn.hasSureStop() && end.Outcome == Done

	// Work that went on after a stop ends as done unless it is interrupted, or
	// unless a new conversation or a compaction is what made the agent idle.
	heldWorkIsCut := report.Whole && (end.OnHold || end.HeldBySubagents) && !f.known.SessionEnded && !turn.Compacting
	switch {
	case end.SeenByHook && end.Outcome == Interrupted: // Any other outcome is that of later work.
	case report.State == api.StateError:
		end.Outcome = Failed
		if end.Failure == nil {
			end.Failure = report.Failure
		}
	case report.State == api.StateIdle && (isFirstWitness || heldWorkIsCut):
		end.Outcome = Interrupted
	case report.Whole && end.HeldBySubagents:
		// The agent has answered again since that stop, so another hook will come.
		end.SeenByHook = false
	}
	// No report comes between a turn and work that the agent begins straight after it.
	jobMayHaveEnded := isFirstWitness && f.known.Status.Background > 0
	workedAfterStop := hadStopped && !end.HeldBySubagents
	mayHaveGoneOn := jobMayHaveEnded || workedAfterStop
	if end.Outcome != Done && report.Whole && mayHaveGoneOn {
		end.Presumed = true
	}
}

// isTurnState reports whether an agent that reports this state is in a turn.
func isTurnState(state api.State) bool {
	return state == api.StateWorking || state == api.StateQuestion
}

func (f *Fold) reportsRest() bool {
	return f.hasReport() && !isTurnState(f.known.Report.State)
}

// hasReport reports whether a report stands. Some versions of agents send none.
func (f *Fold) hasReport() bool {
	return f.known.Report.State != ""
}
