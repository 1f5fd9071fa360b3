package hookstore

import (
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
)

func (f *Fold) takeToolStart(h Hook) {
	isForThisCall := func(r request) bool { return r.namesCall(h.Tool) }
	// Some agents announce a call a second time once it is allowed, and then
	// repeat its request too.
	status := &f.known.Status
	if status.Tool == h.Tool.Name && slices.ContainsFunc(f.known.Requests, isForThisCall) {
		f.known.AllowedCallID = h.Tool.ID
		f.known.AnsweredAt = f.now
	}
	f.dropToolRequests(h, func(r request) bool {
		return r.NoticeOnly || isForThisCall(r)
	})
	// Hooks run side by side, so a call's request can overtake it.
	hasAsked := slices.ContainsFunc(f.known.Requests, func(r request) bool { return isSameCall(r.Tool, h.Tool) })
	wasAllowed := h.Tool.ID != "" && h.Tool.ID == f.known.AllowedCallID
	if !hasAsked && !wasAllowed {
		f.known.OpenCalls = lastN(append(f.known.OpenCalls, h.Tool), maxRequests)
	}
	status.Tool = h.Tool.Name
	status.ToolInput = h.Tool.Summary
}

// closeCall takes note that a call has asked or ended, so no request of it is on its way.
func (f *Fold) closeCall(call agent.Tool) {
	f.known.OpenCalls = withoutCall(f.known.OpenCalls, call)
}

// withoutCall removes the first of the calls that may be this one.
func withoutCall(calls []agent.Tool, call agent.Tool) []agent.Tool {
	isThisCall := func(other agent.Tool) bool { return isSameCall(other, call) }
	if i := slices.IndexFunc(calls, isThisCall); i >= 0 {
		return slices.Delete(calls, i, i+1)
	}
	return calls
}

// batchOfEndedCall returns the batch of requests that the end of a call shows
// to be answered, or 0. Of calls that look the same, the first to ask ends first.
func (f *Fold) batchOfEndedCall(h Hook) int {
	isThisCall := func(call agent.Tool) bool { return isSameCall(call, h.Tool) }
	if slices.ContainsFunc(f.known.AnsweredCalls, isThisCall) {
		return 0
	}
	for _, r := range f.known.Requests {
		if r.Subagent == h.Subagent && isThisCall(r.Tool) && !r.At.After(h.At) {
			return r.Batch
		}
	}
	return 0
}

func (f *Fold) takeToolEnd(h Hook) {
	f.closeCall(h.Tool)
	batch := f.batchOfEndedCall(h)
	// A tool that asks without waiting ends at once, and its question stays.
	f.dropToolRequests(h, func(r request) bool {
		return !r.Async && (r.NoticeOnly || r.Batch == batch || r.namesCall(h.Tool))
	})
	f.known.AnsweredCalls = withoutCall(f.known.AnsweredCalls, h.Tool)
	// The dialog that stays on the screen is then that of the call's twin.
	if slices.ContainsFunc(f.known.Requests, func(r request) bool { return !r.Async && isSameCall(r.Tool, h.Tool) }) {
		f.known.AnsweredDialog = nil
	}
	if turn := f.known.Turn; turn != nil {
		turn.Jobs = slices.DeleteFunc(turn.Jobs, func(job agent.Tool) bool {
			return isSameCall(job, h.Tool)
		})
	}
	// Calls can run side by side, so the one that is shown may be another.
	status := &f.known.Status
	if status.Tool == h.Tool.Name && status.ToolInput == h.Tool.Summary {
		status.Tool = ""
		status.ToolInput = ""
	}
}

// dropToolRequests forgets the requests of a tool that is seen to run. That
// rules out a denial, so an answered question is hidden without the usual wait.
func (f *Fold) dropToolRequests(h Hook, isAnswered func(request) bool) {
	f.dropRequests(func(r request) bool {
		return r.Subagent == h.Subagent && isAnswered(r)
	})
	if f.known.Open == nil {
		f.hideQuestion()
	}
}

// isSameCall compares ids where it can. Requests for permission often have none.
func isSameCall(a, b agent.Tool) bool {
	if a.ID != "" && b.ID != "" {
		return a.ID == b.ID
	}
	return a.Name == b.Name && a.Summary == b.Summary
}
