package hookstore

import (
	"cmp"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// turns is what a fold knows of turns.
type turns struct {
	Turn *turn
	// Stirred is when the output began to show work that no hook has confirmed.
	Stirred time.Time
	// Command is true if the last draft was a /command, which may work for an instant.
	Command bool
	// EndedAt is when the last turn ended, and Unheard is true until a hook says how.
	EndedAt time.Time
	Unheard bool
	Outcome Outcome
	// DoubtedAt is the time of a stop whose verdict has not come.
	DoubtedAt time.Time
	// LeftJobs is true if Background counts calls that the last turn left running.
	LeftJobs bool
}

type turn struct {
	ID string // the agent's
	At time.Time
	// The witnesses of the turn so far, which are expected to witness its end.
	Hooked, Reported, Titled, Shown bool

	Prompted bool
	Opening  string       // how its prompt begins
	Cut      bool         // a key that should end it was sent
	Queue    []string     // prompts that were taken during it
	Jobs     []agent.Tool // calls that have not ended, and can outlive it
	Trouble  *api.Failure // its last request failed
	Calm     time.Time    // since when the title or screen shows no work
	End      *ending
}

// closing reports whether the turn is likely to end in a moment.
func (t *turn) closing() bool {
	return t.End == nil && !t.Calm.IsZero() || t.End != nil && !t.End.Blocked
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
	m.Stirred, m.Command = time.Time{}, false
	f.rest(api.StateIdle, nil)
	f.emit(Edge{Kind: TurnStarted, Text: prompt})
}

// nextTurn ends the turn and begins one that no hook marks: that of the first
// prompt queued behind it, or else of the work that is left.
func (f *Fold) nextTurn() {
	queue, at := f.m.Turn.Queue, f.m.Turn.End.At
	var prompt string
	if len(queue) > 0 {
		prompt, queue = queue[0], queue[1:]
	}
	f.endTurn()
	f.beginTurn(prompt, at)
	f.m.Turn.Hooked, f.m.Turn.Queue = true, queue
}

// goOn takes a hook as proof that a turn runs, and reports whether one does.
func (f *Fold) goOn(h Hook) bool {
	m := &f.m
	reminder := h.Event == agent.HookWaiting // which may come at any time after its dialog
	atRest := m.Report.State != "" && !inTurn(m.Report.State)
	switch t := m.Turn; {
	case t == nil && (reminder || atRest && h.Event != agent.HookCompact):
		return false
	case t == nil:
		f.beginTurn("", h.At)
	case t.End == nil || !t.End.Heard || h.At.Before(t.End.At) || reminder:
	case len(t.Queue) > 0:
		f.nextTurn()
	default: // a hook of the user's sent it back to work
		t.End = nil
	}
	m.Turn.Hooked, m.Turn.ID = true, cmp.Or(h.Turn, m.Turn.ID)
	m.Turn.Cut = m.Turn.Cut && reminder
	return true
}

// prompted takes a person's prompt, which begins a turn, names the one that
// the output has begun, or is queued behind the one that runs.
func (f *Fold) prompted(h Hook) {
	m := &f.m
	late := f.late(h) && m.Stirred.IsZero()
	if !late {
		f.endBefore(h)
	}
	f.emit(Edge{Kind: PromptTaken, Text: h.Text})
	switch t := m.Turn; {
	case late:
		return
	case t == nil:
		f.beginTurn(h.Text, h.At)
	case t.Prompted || t.Hooked && h.At.Sub(t.At) > repaint:
		t.Queue = append(t.Queue, h.Text)
		return
	}
	m.Turn.Hooked, m.Turn.Prompted, m.Turn.ID, m.Turn.Opening = true, true, h.Turn, opening(h.Text)
}

// endBefore takes a new prompt as proof that a turn which seemed to be over is.
func (f *Fold) endBefore(h Hook) {
	t := f.m.Turn
	if t == nil || t.End == nil {
		return
	}
	sameTurn := h.Turn != "" && h.Turn == t.ID
	switch {
	case !t.Prompted && (sameTurn || !t.End.Heard && !t.Hooked): // the end overtook its own prompt
	case len(t.Queue) > 0 && h.Turn == t.ID && t.End.Outcome == Done:
		f.nextTurn()
	default:
		f.endTurn()
	}
}

// continued takes a prompt that the agent wrote, with a job's result or a
// question's answer. It is part of any turn that runs.
func (f *Fold) continued(h Hook) {
	m := &f.m
	if f.late(h) && m.Stirred.IsZero() {
		return
	}
	f.replied(h)
	if m.Turn == nil {
		f.beginTurn("", h.At)
	}
	m.Turn.End, m.Turn.Hooked, m.Turn.Prompted, m.Turn.ID = nil, true, true, h.Turn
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
	if f.m.Turn == nil { // the output may show the next one already
		f.settleStir()
	}
}

// settleStir begins a turn that only the output shows.
func (f *Fold) settleStir() {
	m := &f.m
	titled, shown := active(m.Title.Activity), active(m.Sight.Activity)
	working := inTurn(m.Report.State) || m.Report.State == "" && (titled || shown)
	hookless, wait := m.HookedAt.IsZero(), flicker
	sure := hookless && !m.Command && (m.Report.State != "" || titled && shown)
	if m.Command && !hookless { // one that is real work has a hook
		wait = longPause
	}
	switch {
	case m.Stirred.IsZero():
	case !working && m.Sight.Dialog == nil && len(m.Asks) == 0:
		m.Stirred = time.Time{}
	case sure || f.waited(m.Stirred, wait, "the work went on with no hook"):
		f.beginTurn("", m.Stirred)
		m.Turn.Shown = true
	}
}
