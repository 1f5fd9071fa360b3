package hookstore

import (
	"cmp"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

const maxRetiredIDs = 64

// maxFollowed bounds each of an agent's queued prompts, jobs and subagents, which only its hooks can end.
const maxFollowed = 1000

func (h Hook) apply(f *Fold) {
	if h.Event == agent.HookMeter { // It can come before its session's start, or after its end.
		Usage{Window: h.Window}.apply(f)
		return
	}
	if h.Aside {
		f.noteSideCall(h)
	}
	if f.isFromFormerSession(h) {
		return
	}
	if h.Aside || f.isFromNestedAgent(h) {
		f.retire(h.Session)
		return
	}
	f.followSession(h)
	f.noteCommonFields(h)

	isPrompt := h.Event == agent.HookPrompt && h.Subagent == ""
	switch {
	case h.Event == agent.HookSessionEnded:
		f.known.SessionEnded = true
		f.known.UnconfirmedWorkAt = time.Time{}
	case isPrompt && h.Own:
		f.takeOwnPrompt(h)
	case isPrompt:
		f.takePrompt(h)
	case h.Event == agent.HookToolEnded:
		f.takeToolEnd(h)
	case isWorkEvent(h.Event):
		f.takeWork(h)
	case h.Subagent != "":
		f.takeSubagentHook(h)
	case f.showsCommandAtWork(h):
		f.confirmTurn(h)
	case h.Event == agent.HookResponse:
		f.takeResponse(h)
	case isStopEvent(h.Event):
		f.takeStop(h)
	}
	f.takeTasks(h)
}

// noteCommonFields keeps what any hook may say about the conversation.
func (f *Fold) noteCommonFields(h Hook) {
	f.known.FirstHookAt = cmp.Or(f.known.FirstHookAt, f.now)
	status := &f.known.Status
	status.Life = f.now
	status.Transcript = cmp.Or(h.Transcript, status.Transcript)
	f.noteModel(h.Model)
	status.Mode = cmp.Or(h.Mode, status.Mode)
	if h.Shrunk {
		status.Tokens = 0
	}
	status.Tokens = cmp.Or(h.Tokens, status.Tokens)
	status.Window = cmp.Or(h.Window, status.Window)
}

// noteModel forgets the window of the model before, since the next may have another.
func (f *Fold) noteModel(model string) {
	status := &f.known.Status
	if model != "" && status.Model != "" && model != status.Model {
		status.Window = 0
	}
	status.Model = cmp.Or(model, status.Model)
}

// isWorkEvent reports whether only a running turn or a subagent fires the event.
func isWorkEvent(event agent.HookEvent) bool {
	switch event {
	case agent.HookTool, agent.HookAsk, agent.HookWaiting, agent.HookCompact:
		return true
	}
	return false
}

func (f *Fold) takeWork(h Hook) {
	if f.isFromEndedSubagent(h) {
		return
	}
	// A subagent can outlive its turn, so its work says nothing of turns.
	if h.Subagent == "" {
		if f.isLate(h) || !f.provesTurn(h) {
			return
		}
		f.confirmTurn(h)
	}
	// New work shows that a key which was to end the turn did not.
	if turn := f.known.Turn; turn != nil && h.Event != agent.HookWaiting {
		turn.InterruptSent = false
	}
	switch h.Event {
	case agent.HookTool:
		f.takeToolStart(h)
	case agent.HookAsk:
		f.takeRequests(h)
	case agent.HookWaiting:
		f.takeNotice(h)
	case agent.HookCompact:
		if turn := f.known.Turn; turn != nil && !turn.HasPrompt {
			turn.Compacting = true
		}
	}
}

// showsCommandAtWork reports whether a hook names a new turn that a command has
// begun. Such a turn fires no prompt hook.
func (f *Fold) showsCommandAtWork(h Hook) bool {
	isNewTurn := h.Event == agent.HookAlive && h.Turn != "" && !f.isLate(h)
	return isNewTurn && f.known.DraftWasCommand && f.hasUnconfirmedWork()
}

// takeResponse takes the result of one request to the model. Some agents fire
// no stop when a turn fails, so this is the only hook that has the reason.
func (f *Fold) takeResponse(h Hook) {
	turn := f.known.Turn
	if turn == nil || f.isLate(h) {
		return
	}
	turn.RequestFailure = h.Failure
	// A turn can fail before the screen has shown it, and only the screen will end it.
	turn.SeenInTitleOrScreen = turn.SeenInTitleOrScreen || f.known.Sight.Sure
	// A turn can fail so quickly that all its reports come before its hooks.
	errorCameFirst := !turn.SeenInReport && f.known.Report.State == api.StateError
	if h.Failure != nil && errorCameFirst {
		f.takeReportedEnd()
	}
}

// isLate reports whether a hook seems to be from a turn that has ended.
func (f *Fold) isLate(h Hook) bool {
	if turn := f.known.Turn; turn != nil && turn.isNamedBy(h) {
		return false
	}
	return h.At.Before(f.known.LastEndAt) || f.isRetired(h.Turn)
}

// isSurelyLate is like isLate. But while the output shows new work, to which
// the hook may belong, only the id of an ended turn is proof enough.
func (f *Fold) isSurelyLate(h Hook) bool {
	return f.isLate(h) && (!f.hasUnconfirmedWork() || f.isRetired(h.Turn))
}

func (f *Fold) isRetired(id string) bool {
	return slices.Contains(f.known.RetiredIDs, id)
}

// retire remembers an id whose hooks no longer count.
func (f *Fold) retire(id string) {
	if id == "" || f.isRetired(id) {
		return
	}
	f.known.RetiredIDs = append(f.known.RetiredIDs, id)
	f.known.RetiredIDs = lastN(f.known.RetiredIDs, maxRetiredIDs)
}

// lastN returns at most n items from the end of a list.
func lastN[T any](list []T, n int) []T {
	return list[max(0, len(list)-n):]
}
