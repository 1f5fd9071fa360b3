package hookstore

import (
	"cmp"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

const maxPast = 64

func (h Hook) apply(f *Fold) {
	if !f.ours(h) {
		return
	}
	f.note(h)
	switch {
	case h.Event == agent.HookSessionEnded:
		f.m.SessionOver, f.m.Stirred = true, time.Time{}
	case h.Event == agent.HookPrompt && h.Subagent == "" && h.Own:
		f.continued(h)
	case h.Event == agent.HookPrompt && h.Subagent == "":
		f.prompted(h)
	case h.Event == agent.HookToolEnded:
		f.toolEnded(h)
	case h.Event == agent.HookTool || h.Event == agent.HookAsk || h.Event == agent.HookWaiting || h.Event == agent.HookCompact:
		f.worked(h)
	case h.Subagent != "":
		f.subagentHook(h)
	case h.Event == agent.HookResponse:
		f.responded(h)
	case outcomeOf(h.Event) != "":
		f.heardEnd(h)
	}
}

// ours reports whether a hook is about the pane's conversation, and follows
// the agent to a new one. A session that appears in the middle of a turn
// belongs to an agent that this one runs as a command.
func (f *Fold) ours(h Hook) bool {
	m := &f.m
	if h.Session == "" || h.Session == m.Status.Session {
		m.SessionOver = m.SessionOver && h.Event != agent.HookSession
		return true
	}
	begins := h.Event == agent.HookSession
	replaces := begins && (h.Own || m.SessionOver)
	switch {
	case m.Status.Session == "" || replaces:
	case h.Event == agent.HookSessionEnded || f.isPast(h.Session) && !begins:
		return false
	case m.Turn != nil && m.Turn.Hooked && (m.Turn.End == nil || m.Turn.End.Blocked):
		f.retire(h.Session)
		return false
	}
	if m.Status.Session != "" {
		f.leaveSession(replaces)
	}
	m.Status.Session, m.SessionOver = h.Session, false
	return true
}

func (f *Fold) leaveSession(replaced bool) {
	m := &f.m
	beginning := !m.Stirred.IsZero() // the new one's first turn
	if t := m.Turn; t != nil && t.Hooked && (replaced || t.End != nil) {
		t.End = cmp.Or(t.End, &ending{Outcome: Interrupted, At: f.now})
		f.endTurn()
	}
	if !beginning {
		f.rest(api.StateIdle, nil)
	}
	f.forgetConversation()
}

func (f *Fold) forgetConversation() {
	s := &f.m.Status
	s.Title, s.LastMessage, s.Tokens = f.m.Title.Topic, "", 0
	f.m.Subagents = nil
}

// note keeps what any hook says about the conversation.
func (f *Fold) note(h Hook) {
	m, s := &f.m, &f.m.Status
	m.HookedAt, s.Life = cmp.Or(m.HookedAt, f.now), f.now
	s.Transcript, s.Model = cmp.Or(h.Transcript, s.Transcript), cmp.Or(h.Model, s.Model)
	s.Mode, s.Tokens = cmp.Or(h.Mode, s.Mode), cmp.Or(h.Tokens, s.Tokens)
}

// late reports whether a hook is from a turn that has ended.
func (f *Fold) late(h Hook) bool {
	current := f.m.Turn != nil && h.Turn != "" && h.Turn == f.m.Turn.ID
	return !current && (h.At.Before(f.m.EndedAt) || f.isPast(h.Turn))
}

func (f *Fold) isPast(id string) bool { return slices.Contains(f.m.Past, id) }

func (f *Fold) retire(id string) {
	if id != "" && !f.isPast(id) {
		f.m.Past = append(f.m.Past[max(0, len(f.m.Past)+1-maxPast):], id)
	}
}

// worked takes a hook that only a running turn fires.
func (f *Fold) worked(h Hook) {
	if h.Subagent == "" && (f.late(h) || !f.goOn(h)) {
		return
	}
	switch h.Event {
	case agent.HookTool:
		f.toolBegan(h)
	case agent.HookAsk:
		f.asked(h)
	case agent.HookWaiting:
		f.waiting(h)
	}
}

// toolBegan takes a call, which some agents announce again once it is allowed.
func (f *Fold) toolBegan(h Hook) {
	again := func(a ask) bool { return a.Tool.ID != "" && a.Tool.ID == h.Tool.ID }
	if f.m.Status.Tool == h.Tool.Name && slices.ContainsFunc(f.m.Asks, again) {
		f.m.Allowed, f.m.AnsweredAt = h.Tool.ID, f.now
	}
	f.toolRuns(h, func(a ask) bool { return a.Bare || again(a) })
	f.m.Status.Tool, f.m.Status.ToolInput = h.Tool.Name, h.Tool.Summary
}

func (f *Fold) responded(h Hook) {
	t := f.m.Turn
	if t == nil || f.late(h) {
		return
	}
	t.Trouble = h.Failure
	if h.Failure != nil && !t.Reported && f.m.Report.State == api.StateError { // the whole turn overtook its hooks
		f.seenEnd(f.m.Report)
	}
}

func (f *Fold) toolEnded(h Hook) {
	f.toolRuns(h, func(a ask) bool { return !a.Async && (a.Bare || sameCall(a.Tool, h.Tool)) })
	if t := f.m.Turn; t != nil {
		t.Jobs = slices.DeleteFunc(t.Jobs, func(job agent.Tool) bool { return sameCall(job, h.Tool) })
	}
	if s := &f.m.Status; s.Tool == h.Tool.Name && s.ToolInput == h.Tool.Summary {
		s.Tool, s.ToolInput = "", ""
	}
}

func sameCall(a, b agent.Tool) bool {
	if a.ID != "" && b.ID != "" {
		return a.ID == b.ID
	}
	return a.Name == b.Name && a.Summary == b.Summary
}

func (f *Fold) subagentHook(h Hook) {
	m := &f.m
	_, known := m.Subagents[h.Subagent]
	switch {
	case h.Event == agent.HookSubagent && !f.isPast(h.Subagent):
		if m.Turn == nil && m.Rest == api.StateDone { // the stop overtook this hook
			f.beginTurn("", h.At)
			m.Turn.End = &ending{Outcome: Done, Text: m.Status.LastMessage, At: h.At, Heard: true, Seen: true}
		}
		f.addSubagent(h.Subagent)
	case h.Event == agent.HookResponse && known:
		m.Subagents[h.Subagent] = time.Time{}
		if h.Failure != nil {
			m.Subagents[h.Subagent] = f.now
		}
	case h.Event == agent.HookSubagentEnded || outcomeOf(h.Event) != "":
		delete(m.Subagents, h.Subagent)
		f.retire(h.Subagent)
		f.dropAsks(func(a ask) bool { return a.Subagent == h.Subagent })
	}
}

func (f *Fold) addSubagent(id string) {
	if f.m.Subagents == nil {
		f.m.Subagents = map[string]time.Time{}
	}
	f.m.Subagents[id] = time.Time{}
}

// subagentsWork also lets go of one that failed, for which no hook fires.
func (f *Fold) subagentsWork() bool {
	for id, failed := range f.m.Subagents {
		if !failed.IsZero() && f.waited(failed, lastRetry, "a subagent that failed did not try again") {
			delete(f.m.Subagents, id)
		}
	}
	return len(f.m.Subagents) > 0
}
