package hookstore

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

const maxAsks = 32

// questions is what a fold knows of questions.
type questions struct {
	Asks  []ask // what hooks have asked, oldest first
	Calls int   // counts the hooks that asked
	// AskedAt is since when anything has said that a person is needed.
	AskedAt time.Time
	Posed   *posed
	LastID  int64

	// The witnesses of an answer are not all equally quick. These keep the
	// slower ones from asking again.
	AnsweredAt              time.Time
	Old                     *agent.Dialog
	ReportSpent, TitleSpent bool
	Allowed                 string // the last call that was announced again after its ask
}

type ask struct {
	agent.Ask
	Call, Index int // which hook, and which of its questions
	Tool        agent.Tool
	Subagent    string
	// Unsure is true of one that may never be put, and Waiting of one that is.
	Unsure, Waiting bool
	// Bare is true if no hook has described the tool's call.
	Bare bool
}

// posed is what a question is made from. Either part may be missing.
type posed struct {
	Ask    *ask
	Dialog *agent.Dialog
}

func (p *posed) async() bool { return p != nil && p.Ask != nil && p.Ask.Async }

func (f *Fold) asked(h Hook) {
	m := &f.m
	if h.Unsure && h.Tool.ID != "" && h.Tool.ID == m.Allowed {
		return
	}
	m.Calls++
	m.Old = nil
	if m.Turn != nil && h.Tool.Job && h.Subagent == "" {
		m.Turn.Jobs = append(m.Turn.Jobs, h.Tool)
	}
	for i, a := range h.Asks {
		m.Asks = append(m.Asks, ask{Ask: a, Call: m.Calls, Index: i, Tool: h.Tool, Subagent: h.Subagent, Unsure: h.Unsure})
	}
	m.Asks = m.Asks[max(0, len(m.Asks)-maxAsks):]
}

// waiting confirms the ask that a dialog waits on, or stands in for it.
func (f *Fold) waiting(h Hook) {
	m := &f.m
	for i, a := range slices.Backward(m.Asks) {
		if h.Tool.Name == "" || h.Tool.Name == a.Tool.Name {
			m.Asks[i].Unsure, m.Asks[i].Waiting = false, true
			return
		}
	}
	anew := len(h.Asks) > 0 && h.Tool.Name != m.Status.Tool // no other hook would tell of it
	if m.Posed == nil && !anew && f.now.Sub(m.AnsweredAt) < patience || m.Posed != nil && h.Tool.Name == "" {
		return // about a question that is known by other means
	}
	bare := ask{Ask: agent.Ask{Kind: api.KindPermission, Text: h.Text}, Tool: h.Tool, Subagent: h.Subagent, Waiting: true, Bare: true}
	if len(h.Asks) > 0 {
		bare.Kind = h.Asks[0].Kind
	}
	m.Calls++
	bare.Call = m.Calls
	m.Asks = append(m.Asks, bare)
}

// dropAsks forgets the asks that match, and reports whether the open question was one.
func (f *Fold) dropAsks(match func(ask) bool) bool {
	m := &f.m
	open := m.Posed != nil && m.Posed.Ask != nil && match(*m.Posed.Ask)
	if open {
		f.answered()
	}
	m.Asks = slices.DeleteFunc(m.Asks, match)
	return open
}

// toolRuns closes the question of a tool that has got its answer, at once:
// this is no flicker.
func (f *Fold) toolRuns(h Hook, its func(ask) bool) {
	open := f.dropAsks(func(a ask) bool { return a.Subagent == h.Subagent && its(a) })
	if open || f.m.Posed == nil {
		f.show(nil)
	}
}

// replied takes the answers to questions that the agent did not wait for.
func (f *Fold) replied(h Hook) {
	f.dropAsks(func(a ask) bool {
		return a.Async && slices.ContainsFunc(h.Asks, func(b agent.Ask) bool { return b.Text == a.Text })
	})
}

// answered takes the open question as gone. It may still be shown for a moment.
func (f *Fold) answered() {
	m := &f.m
	p := m.Posed
	if p == nil {
		return
	}
	m.Posed, m.Old, m.AnsweredAt, m.AskedAt = nil, m.Sight.Dialog, f.now, time.Time{}
	m.ReportSpent, m.TitleSpent = true, true
	if m.Old != nil && !sameDialog(m.Old, p.Dialog) {
		m.Old = nil
	}
	if a := p.Ask; a != nil {
		m.Asks = slices.DeleteFunc(m.Asks, func(b ask) bool { return b.Call == a.Call && (!a.Async || b.Index == a.Index) })
	}
}

// show makes q the open question; nil closes it.
func (f *Fold) show(q *api.Question) {
	old := f.m.Status.Question
	f.m.Status.Question = q
	if old != nil && q != nil && old.ID == q.ID {
		return
	}
	if old != nil {
		f.emit(Edge{Kind: QuestionClosed, Question: old})
	}
	if q != nil {
		f.emit(Edge{Kind: QuestionOpened, Question: q})
	}
}

func (f *Fold) settleQuestion() {
	m := &f.m
	p := f.asking()
	if p == nil {
		f.answered()
		m.AskedAt = time.Time{}
	} else {
		m.AskedAt = cmp.Or(m.AskedAt, f.now)
	}
	switch {
	case p != nil && (m.Posed != nil || f.complete(p)):
		f.pose(p)
	case m.Status.Question != nil && f.outcomeShows():
		f.show(nil)
	}
}

// outcomeShows reports whether the state after an answer will last. After a
// denial the agents work for an instant, and a dialog between turns may lead
// to a turn or a new conversation.
func (f *Fold) outcomeShows() bool {
	m := &f.m
	if m.Turn != nil {
		wait := patience
		if m.Turn.Cut {
			wait = longPause
		}
		return !m.Turn.closing() && f.waited(m.AnsweredAt, wait, "the work went on after the answer")
	}
	return m.Stirred.IsZero() && (!m.Rest.WantsAttention() || f.waited(m.AnsweredAt, patience, "nothing followed the answer"))
}

// asking gathers what says that a person is needed, or returns nil.
func (f *Fold) asking() *posed {
	m := &f.m
	if d := m.Sight.Dialog; d != nil && (!sameDialog(d, m.Old) || f.waited(m.AnsweredAt, repaint, "the dialog stayed")) {
		return &posed{Ask: f.askOf(d), Dialog: d}
	}
	signalled := m.Report.State == api.StateQuestion && !m.ReportSpent ||
		(m.Title.Activity == agent.Asking || m.Sight.Activity == agent.Asking) && !m.TitleSpent
	if m.Posed != nil && m.Posed.Dialog != nil && m.Turn != nil && (signalled || m.Posed.Ask != nil) {
		return m.Posed // something covers the dialog
	}
	if i := slices.IndexFunc(m.Asks, func(a ask) bool { return signalled || f.stands(a) }); i >= 0 {
		a := m.Asks[i]
		return &posed{Ask: &a}
	}
	if signalled {
		return &posed{}
	}
	stuck := m.Rest == "" && m.HookedAt.IsZero() && m.Sight.Expectant
	if stuck && (m.Posed != nil || f.waited(m.SightAt, longPause, "the start stopped at a screen that is not known")) {
		return &posed{}
	}
	return nil
}

// stands reports whether a hook's ask is believed with no other witness. A
// hook of the user's, or the agent's own reviewer, may answer before any dialog.
func (f *Fold) stands(a ask) bool {
	m := &f.m
	switch {
	case a.Unsure || m.Turn != nil && m.Turn.Reported && !a.Async:
		return false
	case a.Async:
		return m.Sight.Box == nil
	}
	return a.Waiting || m.Title.Activity != agent.Busy && m.Sight.Activity != agent.Busy
}

// complete reports whether a question may open: with both its dialog, which
// has the options, and its hook, which has the whole text, or after the time
// in which they would have come.
func (f *Fold) complete(p *posed) bool {
	m, s := &f.m, f.m.Sight
	drawing := s.Box != nil && (s.Activity == agent.Busy || s.Box.Draft != "" || m.Turn != nil && m.Turn.Shown)
	switch {
	case p.async() && !f.waited(m.AskedAt, flicker, "the turn did not end with its question"):
		return false
	case p.Dialog == nil && drawing:
		return f.waited(m.AskedAt, repaint, "no dialog appeared")
	case p.Dialog == nil && m.Rest == "":
		return s.Unread != "" && m.Report.State == "" || f.waited(m.AskedAt, flicker, "no dialog appeared")
	case p.Ask == nil && m.Turn != nil && m.Turn.Hooked:
		return f.waited(m.AskedAt, flicker, "no hook described the dialog")
	}
	return true
}

// pose opens a question, or brings the open one up to date.
func (f *Fold) pose(p *posed) {
	m := &f.m
	q := f.word(p)
	if old := m.Posed; old != nil && samePosed(old, p) {
		keep(q, m.Status.Question)
	} else {
		// By the clock, so that a pane's ids stay unique from one process to the next.
		m.LastID = max(m.LastID+1, f.now.UnixMilli())
		q.ID = "q" + strconv.FormatInt(m.LastID, 36)
		if old != nil && old.Ask != nil && !old.async() && p.Ask != nil && p.Ask.Call != old.Ask.Call {
			m.Asks = slices.DeleteFunc(m.Asks, func(a ask) bool { return a.Call == old.Ask.Call })
		}
	}
	m.Posed = p
	f.show(q)
}
