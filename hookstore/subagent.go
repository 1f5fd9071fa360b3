package hookstore

import (
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/clock"
)

func (f *Fold) takeSubagentHook(h Hook) {
	switch {
	case h.Event == agent.HookSubagent:
		f.takeSubagentStart(h)
	case h.Event == agent.HookResponse:
		f.takeSubagentResponse(h)
	case h.Event == agent.HookSubagentEnded || isStopEvent(h.Event):
		delete(f.known.Subagents, h.Subagent)
		f.retire(h.Subagent)
		f.known.SubagentEndedAt = clock.Later(f.known.SubagentEndedAt, h.At)
		f.dropRequests(func(r request) bool { return r.Subagent == h.Subagent })
	}
}

// isFromEndedSubagent reports whether a hook was overtaken by the end of its
// subagent. The id alone does not tell, since a subagent can be given more work.
func (f *Fold) isFromEndedSubagent(h Hook) bool {
	return f.isRetired(h.Subagent) && h.At.Before(f.known.SubagentEndedAt)
}

func (f *Fold) takeSubagentStart(h Hook) {
	if f.isRetired(h.Subagent) {
		return
	}
	// The turn's stop can overtake this hook. A subagent counts as work, so a
	// turn begins that has its answer already and only waits for the subagent.
	if f.known.Turn == nil && f.known.RestState == api.StateDone {
		f.beginTurn("", h.At)
		f.known.Turn.End = &ending{
			Outcome:      Done,
			Text:         f.known.Status.LastMessage,
			At:           h.At,
			SeenByHook:   true,
			SeenInReport: true,
		}
	}
	f.addSubagent(h.Subagent)
}

func (f *Fold) takeSubagentResponse(h Hook) {
	if _, runs := f.known.Subagents[h.Subagent]; !runs {
		return
	}
	var failedAt time.Time
	if h.Failure != nil {
		failedAt = f.now
	}
	f.known.Subagents[h.Subagent] = failedAt
}

func (f *Fold) addSubagent(id string) {
	if f.known.Subagents == nil {
		f.known.Subagents = map[string]time.Time{}
	}
	if _, runs := f.known.Subagents[id]; runs || len(f.known.Subagents) < maxFollowed {
		f.known.Subagents[id] = time.Time{}
	}
}

// noteRunning replaces what was known to run with a stop's list of that, if it has one.
func (f *Fold) noteRunning(running *agent.Running) {
	if running == nil {
		return
	}
	f.known.Status.Background = running.Jobs
	// The list has a workflow, but not the subagents that work for it.
	if !slices.ContainsFunc(running.Tasks, func(t agent.Task) bool { return t.Kind == api.SubagentWorkflow }) {
		f.known.Subagents = nil
	}
	for _, id := range running.Subagents {
		if !f.isRetired(id) {
			f.addSubagent(id)
		}
	}
}

// settleFailedSubagents forgets those that did not try again after a failure.
// No hook marks their end, so they would hold the turn for ever.
func (f *Fold) settleFailedSubagents() {
	for id, failedAt := range f.known.Subagents {
		if failedAt.IsZero() {
			continue
		}
		if due := subagentRetryWait.from(failedAt); f.isAhead(due) {
			f.requestTick(due)
			continue
		}
		delete(f.known.Subagents, id)
	}
}
