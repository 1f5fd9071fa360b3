package hookstore

import (
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
)

func (f *Fold) takeToolStart(h Hook) {
	isForThisCall := func(r request) bool {
		return r.Tool.ID != "" && r.Tool.ID == h.Tool.ID
	}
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
	isThisCall := func(open agent.Tool) bool { return isSameCall(open, call) }
	if i := slices.IndexFunc(f.known.OpenCalls, isThisCall); i >= 0 {
		f.known.OpenCalls = slices.Delete(f.known.OpenCalls, i, i+1)
	}
}

func (f *Fold) takeToolEnd(h Hook) {
	f.closeCall(h.Tool)
	// A tool that asks without waiting ends at once, and its question stays.
	f.dropToolRequests(h, func(r request) bool {
		return !r.Async && (r.NoticeOnly || isSameCall(r.Tool, h.Tool))
	})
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
