package hookstore

import (
	"cmp"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// ending is the end of a turn while it is not yet certain.
type ending struct {
	Outcome Outcome
	Text    string
	Failure *api.Failure
	Jobs    int
	At      time.Time // when it happened
	Since   time.Time // since when it has waited

	Heard, Seen bool // by a hook, in a report
	Unsure      bool
	Blocked     bool // work goes on
	Delayed     bool // subagents have held it up
}

func outcomeOf(e agent.HookEvent) Outcome {
	switch e {
	case agent.HookStop, agent.HookCompacted:
		return Done
	case agent.HookFailed:
		return Failed
	case agent.HookInterrupted:
		return Interrupted
	}
	return ""
}

// heardEnd takes a hook that says how a turn ended.
func (f *Fold) heardEnd(h Hook) {
	m := &f.m
	if f.overtaken(h) {
		return
	}
	e := &ending{Outcome: outcomeOf(h.Event), Text: h.Text, Failure: h.Failure, At: h.At, Since: f.now, Heard: true, Unsure: h.Unsure}
	if m.Turn == nil && m.Stirred.IsZero() && f.amend(h, e) {
		return
	}
	switch t := m.Turn; {
	case f.late(h) && m.Stirred.IsZero(), t == nil && e.Outcome == Interrupted:
		return
	case t == nil: // a command, for which no prompt hook fires
		f.beginTurn("", h.At)
	case t.End != nil && t.End.Heard && !t.End.Unsure && len(t.Queue) > 0:
		f.nextTurn()
	case t.End != nil:
		e.Seen, e.Text, e.Failure = t.End.Seen, cmp.Or(e.Text, t.End.Text), cmp.Or(e.Failure, t.End.Failure)
		if t.End.Outcome == Failed && e.Outcome == Done {
			e.Outcome = Failed
		}
	}
	if h.Running != nil {
		e.Jobs = h.Running.Jobs
	}
	m.Turn.End, m.Turn.ID = e, cmp.Or(h.Turn, m.Turn.ID)
	f.noteRunning(h.Running)
	f.dropAsks(func(a ask) bool { return a.Subagent == "" })
}

// overtaken reports whether a hook is the verdict on a stop that the next
// prompt has already followed.
func (f *Fold) overtaken(h Hook) bool {
	m, doubted := &f.m, f.m.DoubtedAt
	if m.DoubtedAt = (time.Time{}); h.Unsure && m.Turn != nil && m.Turn.Prompted {
		m.DoubtedAt = h.At
	}
	return h.Verdict && m.Turn != nil && m.Turn.End == nil && h.At.Sub(doubted) < repaint
}

// amend takes a hook as a late word on the turn that has just ended, if it is one.
func (f *Fold) amend(h Hook, e *ending) bool {
	m, since := &f.m, h.At.Sub(f.m.EndedAt)
	switch {
	case m.Unheard && since < longPause:
		m.Unheard = h.Unsure
	case h.Unsure && since < patience: // the real outcome overtook it
		e.Outcome = m.Outcome
	default:
		return false
	}
	if e.Outcome == Failed && e.Text == "" {
		e.Text = m.Status.LastMessage
	}
	f.restAfter(e)
	f.noteRunning(h.Running)
	return true
}

func (f *Fold) noteRunning(r *agent.Running) {
	if r == nil {
		return
	}
	f.m.Status.Background, f.m.Subagents = r.Jobs, nil
	for _, id := range r.Subagents {
		if !f.isPast(id) {
			f.addSubagent(id)
		}
	}
}

// seenEnd takes a report that the turn is over.
func (f *Fold) seenEnd(r agent.Report) {
	t := f.m.Turn
	e := cmp.Or(t.End, &ending{Outcome: Done, At: f.now, Since: f.now})
	switch {
	case r.State == api.StateError:
		e.Outcome, e.Failure = Failed, cmp.Or(e.Failure, r.Failure)
	case r.State == api.StateIdle && (t.End == nil || r.Whole && e.Blocked && !f.m.SessionOver):
		e.Outcome = Interrupted
	case r.Whole && e.Delayed: // it has answered again since that stop
		e.Heard = false
	}
	t.End, e.Seen = e, true
}

// settleCalm ends a turn whose end only the title or the screen shows.
func (f *Fold) settleCalm() {
	t := f.m.Turn
	if !f.calm() {
		t.Calm = time.Time{}
		return
	}
	t.Calm = cmp.Or(t.Calm, f.now)
	if f.waited(t.Calm, patience, "the agent came to rest with no hook") {
		t.End = &ending{Outcome: f.likelyOutcome(), At: t.Calm}
		f.endTurn()
	}
}

// calm reports whether an agent that was seen at work is now seen at rest.
func (f *Fold) calm() bool {
	m, t, s := &f.m, f.m.Turn, f.m.Sight
	asking := s.Dialog != nil || len(m.Asks) > 0
	switch {
	case t.Reported || !t.Shown || asking || active(s.Activity) || m.Next != nil:
		return false
	case m.Title.Activity != "":
		return m.Title.Activity == agent.Resting
	case s.Box == nil:
		return false
	}
	nothingElseWillTell := m.HookedAt.IsZero() && s.Box.Draft == ""
	return s.Activity == agent.Resting || t.Cut || f.putBack() || nothingElseWillTell
}

// putBack reports whether the turn's prompt is in the box again, as after an early interrupt.
func (f *Fold) putBack() bool {
	box, t := f.m.Sight.Box, f.m.Turn
	return box != nil && t.Opening != "" && opening(box.Draft) == t.Opening
}

func (f *Fold) likelyOutcome() Outcome {
	m, t := &f.m, f.m.Turn
	switch {
	case m.Sight.Interrupted || t.Cut || f.putBack():
		return Interrupted
	case t.Trouble != nil || m.Sight.Failure != nil:
		return Failed
	case t.Hooked && t.At.After(m.GapAt): // an answer would have had its hook
		return Interrupted
	}
	return Done
}

// settleEnd ends a turn for good, once no work is left and nothing is in doubt.
func (f *Fold) settleEnd() {
	t, e := f.m.Turn, f.m.Turn.End
	goesOn := f.workGoesOn()
	if goesOn && f.workIsLeft() && f.waited(e.Since, flicker, "the work went on after the turn") {
		f.nextTurn()
		return
	}
	if e.Outcome == Done {
		if delayed := f.subagentsWork(); goesOn || delayed {
			e.Blocked, e.Delayed = true, e.Delayed || delayed
			return
		}
	}
	if e.Blocked {
		e.Blocked, e.Since = false, f.now
	}
	wait := flicker
	if e.Unsure || e.Delayed || len(t.Queue) > 0 {
		wait = patience
	}
	if f.certain() || f.waited(e.Since, wait, "nothing contradicted the turn's end") {
		f.endTurn()
	}
}

// workIsLeft reports whether another turn may follow this one unannounced: for
// a queued prompt, or for subagents that outlive an interrupt or a failure.
func (f *Fold) workIsLeft() bool {
	t := f.m.Turn
	return len(t.Queue) > 0 || t.End.Outcome != Done && len(f.m.Subagents) > 0
}

// workGoesOn reports whether the agent is still busy after a stop: with a
// queued prompt, a subagent's result or the user's own hooks.
func (f *Fold) workGoesOn() bool {
	m, t := &f.m, f.m.Turn
	queued := len(t.Queue) > 0
	switch {
	case t.End.Jobs > 0 && !queued && m.Sight.Activity != agent.Busy: // the jobs are the work
		return false
	case t.Reported || t.End.Seen:
		return inTurn(m.Report.State)
	case t.Titled && m.Title.Activity != "":
		return m.Title.Activity != agent.Resting
	}
	return queued && (active(cmp.Or(m.Title.Activity, m.Sight.Activity)) || m.BoxAt.IsZero())
}

// certain reports whether every witness that the turn has had saw its end.
func (f *Fold) certain() bool {
	t, e := f.m.Turn, f.m.Turn.End
	switch {
	case e.Unsure:
		return e.Seen && f.m.Sight.Dialog != nil
	case !e.Heard:
		hookless := !t.Hooked && (!f.m.EndedAt.IsZero() || f.now.Sub(t.At) > flicker) // a first hook may be on its way
		return hookless || e.Outcome == Failed && t.Trouble != nil
	case e.Seen || t.Reported:
		return e.Seen
	}
	return !f.workIsLeft() && (e.Outcome != Done || !t.Titled && !e.Delayed)
}

func (f *Fold) endTurn() {
	m, t, e := &f.m, f.m.Turn, f.m.Turn.End
	if p := m.Posed; e.Outcome != Done || p == nil || p.Ask != nil || p.Dialog == nil { // a picker outlives the turn
		f.answered()
		f.show(nil)
	}
	if d := m.Sight.Dialog; d != nil && d.Folded { // it lapses with the turn, even if it was never posed
		m.Old, m.AnsweredAt, m.TitleSpent = d, f.now, true
	}
	m.Turn, m.Asks, m.EndedAt, m.Unheard = nil, nil, e.At, !e.Heard || e.Unsure
	m.Status.Tool, m.Status.ToolInput = "", ""
	f.retire(t.ID)
	if m.LeftJobs { // nothing tells whether they still run
		m.Status.Background = m.Jobs
	}
	if m.LeftJobs = e.Outcome == Done && len(t.Jobs) > 0; m.LeftJobs {
		m.Status.Background = max(m.Jobs, len(t.Jobs))
	}
	if e.Outcome == Failed && (e.Failure == nil || e.Failure.Text == "") {
		e.Failure = cmp.Or(t.Trouble, m.Sight.Failure)
	}
	f.restAfter(e)
	f.emit(Edge{Kind: TurnEnded, Outcome: e.Outcome, Text: e.Text, Failure: m.Failure})
	if m.SessionOver && m.Report.State == api.StateIdle { // a queued command has begun a new conversation
		f.rest(api.StateIdle, nil)
	}
}

func (f *Fold) restAfter(e *ending) {
	f.m.Outcome = e.Outcome
	if e.Outcome == Done {
		f.rest(api.StateDone, nil)
		f.m.Status.LastMessage = cmp.Or(e.Text, f.m.Status.LastMessage)
		return
	}
	f.rest(api.StateIdle, nil)
	if e.Outcome == Failed {
		f.rest(api.StateError, cmp.Or(e.Failure, agent.NewFailure(e.Text)))
	}
	f.m.Subagents, e.Text = nil, ""
	if f.m.Report.State == api.StateWorking { // it may have gone straight on to another prompt
		f.stir()
	}
}
