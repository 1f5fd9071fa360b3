package hookstore

import (
	"cmp"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
)

// stopOutcomes lists the stops: the hooks that say how a turn ended.
var stopOutcomes = map[agent.HookEvent]Outcome{
	agent.HookStop:        Done,
	agent.HookCompacted:   Done,
	agent.HookFailed:      Failed,
	agent.HookInterrupted: Interrupted,
}

func isStopEvent(event agent.HookEvent) bool {
	return stopOutcomes[event] != ""
}

// takeStop gives the turn an ending, which settleEnding then weighs.
//
// Some agents fire the same stop however a turn ends, which makes it unsure,
// and follow it with a verdict that has the outcome. Hooks run side by side, so
// the two can come in either order, and after the output has ended the turn.
func (f *Fold) takeStop(h Hook) {
	isOvertaken := f.isOvertakenVerdict(h)
	f.noteUnsureStop(h)
	if isOvertaken {
		return
	}
	end := &ending{
		Outcome:      stopOutcomes[h.Event],
		Text:         h.Text,
		Failure:      h.Failure,
		At:           h.At,
		WaitingSince: f.now,
		SeenByHook:   true,
		Unsure:       h.Unsure,
	}
	if h.Running != nil {
		end.Jobs = h.Running.Jobs
	}
	if f.isStopOfLastTurn(h) {
		f.correctLastTurn(h, end)
		return
	}
	interruptsNothing := f.known.Turn == nil && end.Outcome == Interrupted
	if interruptsNothing || f.isSurelyLate(h) {
		f.retire(h.Turn) // The hook of its prompt may be later still, and would begin a turn.
		return
	}
	switch turn := f.known.Turn; {
	case turn == nil:
		// A command fires no prompt hook, so its stop can be the first sign of it.
		f.beginTurn("", h.At)
	case turn.hasSureStop() && len(turn.Queue) > 0:
		// This stop is the queued prompt's, whose turn began without a hook.
		f.advanceToNextTurn()
	case turn.End != nil:
		end.inherit(turn.End)
		if f.wereSubagentsCutAfter(h) {
			end.Outcome = Interrupted
		}
	}
	turn := f.known.Turn
	turn.End = end
	turn.ID = cmp.Or(h.Turn, turn.ID)
	f.noteRunning(h.Running)
	// A subagent's request can still wait for a person after its parent has stopped.
	f.dropRequests(func(r request) bool { return r.Subagent == "" })
}

// wereSubagentsCutAfter reports whether a stop that left subagents at work has
// been overtaken by the report of their interrupt.
func (f *Fold) wereSubagentsCutAfter(h Hook) bool {
	leftSubagents := h.Event == agent.HookStop && h.Running != nil && len(h.Running.Subagents) > 0
	end := f.known.Turn.End
	return leftSubagents && f.known.Report.Whole && end.SeenInReport && end.Outcome == Interrupted
}

func (t *turn) hasSureStop() bool {
	return t.End != nil && t.End.SeenByHook && !t.End.Unsure
}

// inherit keeps what an earlier witness of the same end knew better.
func (e *ending) inherit(earlier *ending) {
	e.SeenInReport = earlier.SeenInReport
	e.Text = cmp.Or(e.Text, earlier.Text)
	e.Failure = cmp.Or(e.Failure, earlier.Failure)
	if earlier.Outcome == Failed && e.Outcome == Done {
		e.Outcome = Failed
	}
}

// isOvertakenVerdict reports whether a hook is the verdict on a stop that the
// next prompt has already followed. It must not end that prompt's turn.
func (f *Fold) isOvertakenVerdict(h Hook) bool {
	nextTurnRuns := f.known.Turn != nil && f.known.Turn.End == nil
	return h.Verdict && nextTurnRuns && h.At.Sub(f.known.UnsureStopAt) < verdictLag
}

// noteUnsureStop remembers whether a verdict is to come after this hook.
func (f *Fold) noteUnsureStop(h Hook) {
	f.known.UnsureStopAt = time.Time{}
	if turn := f.known.Turn; h.Unsure && turn != nil && turn.HasPrompt {
		f.known.UnsureStopAt = h.At
	}
}

// isStopOfLastTurn reports whether a hook is a late word on the turn that has just ended.
func (f *Fold) isStopOfLastTurn(h Hook) bool {
	if f.known.Turn != nil || f.hasUnconfirmedWork() {
		return false
	}
	followsItsVerdict := h.Unsure && h.At.Sub(f.known.LastEndAt) < overtakenStopLag
	return followsItsVerdict || f.confirmsLastEnd(h)
}

// confirmsLastEnd reports whether a hook is the one that the last turn ended without.
func (f *Fold) confirmsLastEnd(h Hook) bool {
	return f.known.LastEndUnconfirmed && h.At.Sub(f.known.LastEndAt) < stopHookLag
}

// correctLastTurn puts the state right after a turn whose TurnEnded edge is out already.
func (f *Fold) correctLastTurn(h Hook, end *ending) {
	if f.confirmsLastEnd(h) {
		f.known.LastEndUnconfirmed = h.Unsure
	} else {
		// The verdict came first, and its outcome stands.
		end.Outcome = f.known.LastOutcome
	}
	// A verdict has no reason. The stop before it gave that as the last message.
	if end.Outcome == Failed && end.Text == "" {
		end.Text = f.known.Status.LastMessage
	}
	f.restAfter(end)
	f.noteRunning(h.Running)
}
