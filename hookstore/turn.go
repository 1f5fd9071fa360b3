package hookstore

import (
	"cmp"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// settleTurn begins or ends a turn, where what is known now calls for it.
func (f *Fold) settleTurn() {
	if f.known.Turn == nil {
		f.settleUnconfirmedWork()
	}
	turn := f.known.Turn
	if turn == nil {
		return
	}
	if f.known.Title.Activity == agent.Busy {
		turn.SeenInTitle = true
	}
	if isActive(f.known.Title.Activity) || isActive(f.known.Sight.Activity) {
		turn.SeenInTitleOrScreen = true
	}
	if turn.End == nil {
		f.settleSilentEnd()
	} else {
		f.settleEnding()
	}
	// If the turn has just ended, the output may show the next one already.
	if f.known.Turn == nil {
		f.settleUnconfirmedWork()
	}
}

// isNamedBy reports whether a hook bears the turn's id.
func (t *turn) isNamedBy(h Hook) bool {
	return h.Turn != "" && h.Turn == t.ID
}

// isUnfinished reports whether the turn has not stopped, or works on after its stop.
func (t *turn) isUnfinished() bool {
	return t.End == nil || t.End.OnHold
}

// isAboutToEnd reports whether the turn only waits for a second witness of its end.
func (t *turn) isAboutToEnd() bool {
	if t.End != nil {
		return !t.End.OnHold
	}
	return !t.RestingSince.IsZero()
}

func (f *Fold) beginTurn(prompt string, at time.Time) {
	f.markAnswered()
	f.hideQuestion()
	f.known.Turn = &turn{
		StartedAt:    at,
		HasPrompt:    prompt != "",
		SeenInReport: isTurnState(f.known.Report.State),
		// If the turn began before a gap, the output that showed it was lost.
		SeenInTitleOrScreen: at.Before(f.known.GapAt),
	}
	f.known.UnconfirmedWorkAt = time.Time{}
	f.known.DraftWasCommand = false
	f.setRestState(api.StateIdle, nil)
	f.emit(Edge{Kind: TurnStarted, Text: prompt})
}

// advanceToNextTurn ends the turn and begins one that no hook marks: that of
// the first prompt queued behind it, or else of the work that is left.
func (f *Fold) advanceToNextTurn() {
	queue := f.known.Turn.Queue
	endedAt := f.known.Turn.End.At
	var prompt string
	if len(queue) > 0 {
		prompt = queue[0]
		queue = queue[1:]
	}
	f.endTurn()
	f.beginTurn(prompt, endedAt)
	f.known.Turn.SeenByHook = true
	f.known.Turn.Queue = queue
}

// provesTurn reports whether a hook about work means that a turn runs.
func (f *Fold) provesTurn(h Hook) bool {
	if f.known.Turn != nil {
		return true
	}
	// A notice may come at any time after its dialog.
	if h.Event == agent.HookWaiting {
		return false
	}
	// Compacting has no prompt hook, so its first hook may come before any report.
	return !f.reportsRest() || h.Event == agent.HookCompact
}

// confirmTurn makes sure that a turn runs, given a hook that proves it.
func (f *Fold) confirmTurn(h Hook) {
	// A prompt that was queued gets another id too, and the stop before it begins its turn.
	if turn := f.known.Turn; turn != nil && len(turn.Queue) == 0 {
		f.leaveTurnBefore(h)
	}
	switch turn := f.known.Turn; {
	case turn == nil:
		f.beginTurn("", h.At)
	case turn.worksAfterStop(h) && len(turn.Queue) > 0:
		f.advanceToNextTurn()
	case turn.worksAfterStop(h):
		// A stop hook of the user's has sent the agent back to work.
		turn.End = nil
	}
	turn := f.known.Turn
	turn.SeenByHook = true
	turn.ID = cmp.Or(h.Turn, turn.ID)
}

// leaveTurnBefore takes a hook with a new id as proof that the agent has gone
// straight on to other work, since no report comes between the two. That work is
// part of the running turn, unless this was interrupted or has failed.
func (f *Fold) leaveTurnBefore(h Hook) {
	turn := f.known.Turn
	if turn == nil || turn.ID == "" || h.Turn == "" || h.Turn == turn.ID {
		return
	}
	f.retire(turn.ID) // Its stop may be on the way, and must not end this work.
	if turn.End == nil && turn.InterruptSent {
		turn.End = &ending{Outcome: Interrupted, At: h.At, Presumed: true}
	}
	if turn.End != nil && turn.End.Outcome != Done {
		f.endTurn()
	}
}

// worksAfterStop reports whether a hook shows work that began after the turn's stop.
func (t *turn) worksAfterStop(h Hook) bool {
	hasStopped := t.End != nil && t.End.SeenByHook
	return hasStopped && !h.At.Before(t.End.At) && h.Event != agent.HookWaiting
}

// noteUnconfirmedWork notes that the output shows work between turns.
func (f *Fold) noteUnconfirmedWork() {
	if f.known.Turn == nil && !f.hasUnconfirmedWork() {
		f.known.UnconfirmedWorkAt = f.now
	}
}

func (f *Fold) hasUnconfirmedWork() bool {
	return !f.known.UnconfirmedWorkAt.IsZero()
}

// settleUnconfirmedWork begins a turn that only the output shows, if the work lasts.
func (f *Fold) settleUnconfirmedWork() {
	if !f.hasUnconfirmedWork() {
		return
	}
	hasStopped := !f.outputShowsTurn() && !f.mayBeAsking()
	if hasStopped || f.isAtMenuAfterFailure() {
		f.known.UnconfirmedWorkAt = time.Time{}
		return
	}
	if due := f.unconfirmedWorkDeadline(); f.isAhead(due) {
		f.requestTick(due)
		return
	}
	f.beginTurn("", f.known.UnconfirmedWorkAt)
	f.known.Turn.SeenInTitleOrScreen = true
}

// hasFailedWithHooks reports whether the last turn failed, in an agent whose next prompt would fire a hook.
func (f *Fold) hasFailedWithHooks() bool { return f.known.RestState == api.StateError && f.HasHooks() }

// isAtMenuAfterFailure reports whether the agent has opened a menu by itself, as at a
// usage limit. It runs a command to do so, and reports that as work.
func (f *Fold) isAtMenuAfterFailure() bool {
	report := f.known.Report
	return f.hasFailedWithHooks() && report.State == api.StateQuestion && report.Kind == api.KindDialog
}

// outputShowsTurn goes by the report, or else by the title and the screen.
func (f *Fold) outputShowsTurn() bool {
	if f.hasReport() {
		return isTurnState(f.known.Report.State)
	}
	return isActive(f.known.Title.Activity) || isActive(f.known.Sight.Activity)
}

// unconfirmedWorkDeadline is when work counts as a turn though no hook has come.
func (f *Fold) unconfirmedWorkDeadline() deadline {
	since := f.known.UnconfirmedWorkAt
	// A command that does real work fires a hook, where there are hooks.
	mayBeCommand := f.known.DraftWasCommand && f.HasHooks()
	if mayBeCommand || f.hasFailedWithHooks() {
		return commandHookWait.from(since)
	}
	if f.reportMayShowLoading() {
		return startWorkWait.from(since)
	}
	titleAndScreenAgree := isActive(f.known.Title.Activity) && isActive(f.known.Sight.Activity)
	isWellWitnessed := f.hasReport() || titleAndScreenAgree || f.known.Title.Sure || f.known.Sight.Sure
	if isWellWitnessed && !f.HasHooks() && !f.known.DraftWasCommand {
		return deadline{}
	}
	return promptHookWait.from(since)
}
