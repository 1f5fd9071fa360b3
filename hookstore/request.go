package hookstore

import (
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

const maxRequests = 32

// takeRequests takes a hook that says what a person is about to be asked.
func (f *Fold) takeRequests(h Hook) {
	repeatsAllowedCall := h.Unsure && h.Tool.ID != "" && h.Tool.ID == f.known.AllowedCallID
	if repeatsAllowedCall {
		return
	}
	f.closeCall(h.Tool)
	// A dialog that looks like the answered one is now a new question.
	f.known.AnsweredDialog = nil
	if turn := f.known.Turn; turn != nil && h.Tool.Job && h.Subagent == "" && len(turn.Jobs) < maxFollowed {
		turn.Jobs = append(turn.Jobs, h.Tool)
	}
	f.known.LastBatch++
	for i, ask := range h.Asks {
		f.known.Requests = append(f.known.Requests, request{
			Ask:      ask,
			Batch:    f.known.LastBatch,
			Index:    i,
			Tool:     h.Tool,
			Subagent: h.Subagent,
			At:       h.At,
			Unsure:   h.Unsure,
		})
	}
	f.known.Requests = lastN(f.known.Requests, maxRequests)
}

// takeNotice takes a hook that only says that a dialog waits. It confirms the
// newest request that it can be about, or else stands in for a request.
func (f *Fold) takeNotice(h Hook) {
	for i := range slices.Backward(f.known.Requests) {
		r := &f.known.Requests[i]
		if h.Tool.Name == "" || h.Tool.Name == r.Tool.Name {
			r.Unsure = false
			r.Waiting = true
			return
		}
	}
	if f.isNoticeOfKnownQuestion(h) {
		return
	}
	kind := api.KindPermission
	if len(h.Asks) > 0 {
		kind = h.Asks[0].Kind
	}
	f.known.LastBatch++
	f.known.Requests = append(f.known.Requests, request{
		Ask:        agent.Ask{Kind: kind, Text: h.Text},
		Batch:      f.known.LastBatch,
		Tool:       h.Tool,
		Subagent:   h.Subagent,
		Waiting:    true,
		NoticeOnly: true,
	})
}

// isNoticeOfKnownQuestion reports whether a notice is about the open question,
// or about the one that was just answered.
func (f *Fold) isNoticeOfKnownQuestion(h Hook) bool {
	if f.known.Open != nil {
		return h.Tool.Name == ""
	}
	// Some agents announce a tool that asks only after its answer. Its notice
	// is the only sign of the question, however soon it follows the last one.
	isOnlySign := len(h.Asks) > 0 && h.Tool.Name != f.known.Status.Tool
	return !isOnlySign && f.now.Sub(f.known.AnsweredAt) < noticeLag
}

// takeAsyncReplies takes the answers to questions that the agent did not wait
// for. They come back as a prompt that quotes the questions.
func (f *Fold) takeAsyncReplies(h Hook) {
	f.dropRequests(func(r request) bool {
		quotesIt := func(ask agent.Ask) bool { return ask.Text == r.Text }
		return r.Async && slices.ContainsFunc(h.Asks, quotesIt)
	})
}

// dropRequests forgets the requests that match. If the open question is one of
// them, it counts as answered.
func (f *Fold) dropRequests(matches func(request) bool) {
	if open := f.known.Open.request(); open != nil && matches(*open) {
		f.markAnswered()
	}
	f.known.Requests = slices.DeleteFunc(f.known.Requests, matches)
}

// dropAnsweredRequest forgets a request and its batch, since a form is sent as
// a whole. Questions that the agent does not wait for are answered one by one.
func (f *Fold) dropAnsweredRequest(answered request) {
	if answered.Kind == api.KindPermission && !answered.NoticeOnly {
		f.known.AnsweredCalls = lastN(append(f.known.AnsweredCalls, answered.Tool), maxRequests)
	}
	f.known.Requests = slices.DeleteFunc(f.known.Requests, func(r request) bool {
		if answered.Async {
			return r.isSameAs(answered)
		}
		return r.Batch == answered.Batch
	})
}

func (r request) isSameAs(other request) bool {
	return r.Batch == other.Batch && r.Index == other.Index
}

// namesCall reports whether the request bears the id of a call.
func (r request) namesCall(call agent.Tool) bool { return r.Tool.ID != "" && r.Tool.ID == call.ID }
