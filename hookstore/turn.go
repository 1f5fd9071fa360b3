package hookstore

import (
	"cmp"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/wire"
)

// turns is what a fold knows of turns.
type turns struct {
	Turn *turn
	// Stirred is when the output began to show work that no hook has confirmed.
	Stirred time.Time
	// EndedAt is when the last turn ended, and Unheard is true until a hook says how.
	EndedAt time.Time
	Unheard bool
}

type turn struct {
	ID string // the agent's
	At time.Time
	// The witnesses of the turn so far, which are expected to witness its end.
	Hooked, Reported, Titled, Shown bool

	Prompted bool
	Cut      bool          // the interrupt key was sent
	Queue    []string      // prompts that were taken during it
	Trouble  *wire.Failure // its last request failed
	Calm     time.Time     // since when the title or screen shows no work
	End      *ending
}

// ending is the end of a turn while it is not yet certain.
type ending struct {
	Outcome Outcome
	Text    string
	Failure *wire.Failure
	Jobs    int
	At      time.Time // when it happened
	Since   time.Time // since when it has waited

	Heard, Seen bool // by a hook, in a report
	Unsure      bool
	Blocked     bool // work goes on
	Delayed     bool // it did so earlier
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

func (f *Fold) stir() {
	if f.m.Turn == nil {
		f.m.Stirred = cmp.Or(f.m.Stirred, f.now)
	}
}

func (f *Fold) beginTurn(prompt string, at time.Time) {
	m := &f.m
	f.answered()
	f.show(nil)
	m.Turn = &turn{At: at, Prompted: prompt != "", Reported: inTurn(m.Report.State), Shown: at.Before(m.GapAt)}
	m.Stirred = time.Time{}
	f.rest(wire.StateIdle, nil)
	f.emit(Edge{Kind: TurnStarted, Text: prompt})
}

func (f *Fold) endTurn() {
	m, t, e := &f.m, f.m.Turn, f.m.Turn.End
	f.answered()
	f.show(nil)
	m.Turn, m.Asks, m.EndedAt, m.Unheard = nil, nil, e.At, !e.Heard || e.Unsure
	m.Status.Tool, m.Status.ToolInput = "", ""
	f.retire(t.ID)
	if e.Outcome == Failed && (e.Failure == nil || e.Failure.Text == "") {
		e.Failure = cmp.Or(t.Trouble, m.Sight.Failure)
	}
	f.restAfter(e)
	f.emit(Edge{Kind: TurnEnded, Outcome: e.Outcome, Text: e.Text, Failure: m.Failure})
}

func (f *Fold) restAfter(e *ending) {
	if e.Outcome == Done {
		f.rest(wire.StateDone, nil)
		f.m.Status.LastMessage = cmp.Or(e.Text, f.m.Status.LastMessage)
		return
	}
	f.rest(wire.StateIdle, nil)
	if e.Outcome == Failed {
		f.rest(wire.StateError, cmp.Or(e.Failure, agent.NewFailure(e.Text)))
	}
	f.m.Subagents, e.Text = nil, ""
	if f.m.Report.State == wire.StateWorking { // it may have gone straight on to another prompt
		f.stir()
	}
}

// nextTurn ends the turn and begins that of the first prompt queued behind it,
// which no hook marks.
func (f *Fold) nextTurn() {
	queue, at := f.m.Turn.Queue, f.m.Turn.End.At
	f.endTurn()
	f.beginTurn(queue[0], at)
	f.m.Turn.Hooked, f.m.Turn.Queue = true, queue[1:]
}

// goOn takes a hook as proof that a turn runs, and reports whether one does.
func (f *Fold) goOn(h Hook) bool {
	m := &f.m
	switch t := m.Turn; {
	case t == nil && (h.Event == agent.HookWaiting || m.Report.State != "" && !inTurn(m.Report.State) && h.Event != agent.HookCompact):
		return false
	case t == nil:
		f.beginTurn("", h.At)
	case t.End == nil || !t.End.Heard || h.At.Before(t.End.At) || h.Event == agent.HookWaiting:
	case len(t.Queue) > 0:
		f.nextTurn()
	default: // a hook of the user's sent it back to work
		t.End = nil
	}
	m.Turn.Hooked, m.Turn.ID = true, cmp.Or(h.Turn, m.Turn.ID)
	return true
}

func (f *Fold) prompted(h Hook) {
	m := &f.m
	taken := Edge{Kind: PromptTaken, Text: h.Text}
	if f.late(h) && m.Stirred.IsZero() {
		if !h.Own {
			f.emit(taken)
		}
		return
	}
	if h.Own { // a job's result or a question's answer, which continues any turn
		f.replied()
		if m.Turn == nil {
			f.beginTurn("", h.At)
		}
		m.Turn.End, m.Turn.Hooked, m.Turn.Prompted, m.Turn.ID = nil, true, true, h.Turn
		return
	}
	if t := m.Turn; t != nil && t.End != nil && (t.Hooked || t.End.Heard) {
		if len(t.Queue) > 0 && h.Turn == t.ID && t.End.Outcome == Done {
			f.nextTurn()
		} else {
			f.endTurn()
		}
	}
	f.emit(taken)
	switch t := m.Turn; {
	case t == nil:
		f.beginTurn(h.Text, h.At)
	case t.Prompted || t.Hooked && h.At.Sub(t.At) > repaint:
		t.Queue = append(t.Queue, h.Text)
		return
	}
	m.Turn.Hooked, m.Turn.Prompted, m.Turn.ID = true, true, h.Turn
}

// heardEnd takes a hook that says how a turn ended.
func (f *Fold) heardEnd(h Hook) {
	m := &f.m
	e := &ending{Outcome: outcomeOf(h.Event), Text: h.Text, Failure: h.Failure, At: h.At, Since: f.now, Heard: true, Unsure: h.Unsure}
	if m.Turn == nil && m.Stirred.IsZero() && m.Unheard && h.At.Sub(m.EndedAt) < longPause {
		m.Unheard, e.Text = h.Unsure, cmp.Or(e.Text, m.Status.LastMessage)
		f.restAfter(e)
		f.noteRunning(h.Running)
		return
	}
	if f.late(h) && m.Stirred.IsZero() || m.Turn == nil && e.Outcome == Interrupted {
		return
	}
	switch t := m.Turn; {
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
	case r.State == wire.StateError:
		e.Outcome, e.Failure = Failed, cmp.Or(e.Failure, r.Failure)
	case r.State == wire.StateIdle && (t.End == nil || r.Whole && e.Blocked):
		e.Outcome = Interrupted
	}
	t.End, e.Seen = e, true
}

func (f *Fold) settleTurn() {
	if f.m.Turn == nil {
		f.settleStir()
	}
	t := f.m.Turn
	if t == nil {
		return
	}
	t.Titled = t.Titled || f.m.Title.Activity == agent.Busy
	t.Shown = t.Shown || active(f.m.Title.Activity) || active(f.m.Sight.Activity)
	if t.End == nil {
		f.settleCalm()
	} else {
		f.settleEnd()
	}
}

// settleStir begins a turn that only the output shows.
func (f *Fold) settleStir() {
	m := &f.m
	working := inTurn(m.Report.State) || m.Report.State == "" && active(cmp.Or(m.Title.Activity, m.Sight.Activity))
	switch {
	case m.Stirred.IsZero():
	case !working && m.Sight.Dialog == nil && len(m.Asks) == 0:
		m.Stirred = time.Time{}
	case m.Report.State != "" && m.HookedAt.IsZero(), f.waited(m.Stirred, flicker, "the work went on with no hook"):
		f.beginTurn("", m.Stirred)
		m.Turn.Shown = true
	}
}

// settleCalm ends a turn whose end only the title or the screen shows.
func (f *Fold) settleCalm() {
	m, t, s := &f.m, f.m.Turn, f.m.Sight
	resting := cmp.Or(m.Title.Activity, s.Activity) == agent.Resting || (t.Cut || !t.Hooked) && m.Title.Activity == "" && s.Box != nil && s.Box.Draft == ""
	if t.Reported || !t.Shown || !resting || active(s.Activity) || s.Dialog != nil || len(m.Asks) > 0 || m.Next != nil {
		t.Calm = time.Time{}
		return
	}
	t.Calm = cmp.Or(t.Calm, f.now)
	if !f.waited(t.Calm, patience, "the agent came to rest with no hook") {
		return
	}
	t.End = &ending{Outcome: Done, At: t.Calm}
	switch {
	case s.Interrupted || t.Cut:
		t.End.Outcome = Interrupted
	case t.Trouble != nil || s.Failure != nil:
		t.End.Outcome = Failed
	case t.Hooked && t.At.After(m.GapAt) || t.Hooked && s.Box != nil && s.Box.Draft != "": // an answer would have had its hook
		t.End.Outcome = Interrupted
	}
	f.endTurn()
}

func (f *Fold) settleEnd() {
	t, e := f.m.Turn, f.m.Turn.End
	if e.Outcome == Done {
		goesOn := f.workGoesOn()
		if goesOn && len(t.Queue) > 0 && f.waited(e.Since, flicker, "the work went on with a queued prompt") {
			f.nextTurn()
			return
		}
		if goesOn || f.subagentsWork() {
			e.Blocked, e.Delayed = true, true
			return
		}
	}
	if e.Blocked {
		e.Blocked, e.Since = false, f.now
	}
	wait := flicker
	if e.Unsure {
		wait = patience
	}
	if f.certain() || f.waited(e.Since, wait, "nothing contradicted the turn's end") {
		f.endTurn()
	}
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
		return false
	case !e.Heard:
		return !t.Hooked || e.Outcome == Failed && t.Trouble != nil
	case e.Seen || t.Reported:
		return e.Seen
	}
	return e.Outcome != Done || !t.Titled && !e.Delayed && len(t.Queue) == 0
}
