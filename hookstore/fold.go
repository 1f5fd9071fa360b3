// Package hookstore turns what an agent reports into its state, and keeps the
// log of events.
//
// A [Fold] is a pure function of its signals and their times, so a recording
// replays to the same result. Each signal only updates what is known; then
// the state is settled from all of that:
//
//	signal.go    the signals, and what each adds to what is known
//	hook.go      the same for hooks, and whose conversation they are about
//	turn.go      when a turn begins
//	ending.go    when it ends, and how
//	question.go  when a question is open
//	wording.go   what it asks
//	match.go     which hook a dialog on the screen belongs to
//	status.go    the results
//	log.go       the event log
//
// No source is enough alone and none is needed. Hooks say what happens but
// miss some changes, status sequences mark every change but say little, and
// titles and screens stand in for both. Where two sources should agree, the
// first waits briefly for the second, which is why flickers never show.
package hookstore

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// How long the fold waits for a second witness.
const (
	flicker   = 300 * time.Millisecond  // for a state that may be a passing one
	patience  = 500 * time.Millisecond  // for something better than weak evidence
	repaint   = 1200 * time.Millisecond // for the agent to bring its screen up to date
	longPause = 2500 * time.Millisecond // before a screen that says nothing is believed
	lastRetry = 10 * time.Second        // for a subagent whose request failed to try again
	slowStart = 30 * time.Second        // for an agent that draws its input box before it has started
)

const formatVersion = 1

// Fold follows one agent process. The zero value is one that is starting. It
// is not safe for concurrent use.
type Fold struct {
	// QuietAfter is how long a working agent may give no sign of life; 0 is for ever.
	QuietAfter time.Duration

	m memory

	// These last for one call of Apply.
	now      time.Time
	edges    []Edge
	due      time.Time
	awaiting string
}

// memory is all that a fold knows, and its stored form.
type memory struct {
	Version int
	Status  Status

	// Rest is the state between turns, and empty until the agent has started.
	Rest      api.State
	RestSince time.Time
	Failure   *api.Failure

	// What the output last said.
	Report   agent.Report
	Title    agent.Title
	TitledAt time.Time // the first title
	Sight    agent.Sight
	SightAt  time.Time
	BoxAt    time.Time    // the first input box
	Next     *agent.Sight // a screen that is not believed yet
	NextAt   time.Time
	Jobs     int       // as the screen last counted them
	GapAt    time.Time // when output was last lost

	// What hooks have said.
	HookedAt    time.Time // the first hook
	SessionOver bool
	Subagents   map[string]time.Time // with the time of a failure that may be the last
	Past        []string             // ids of ended turns and subagents, and of others' sessions

	turns
	questions
}

// Apply adds a signal that is heard at now, and returns what it set off.
func (f *Fold) Apply(s Signal, now time.Time) []Edge {
	f.now, f.edges, f.due = now, nil, time.Time{}
	if f.m.Status.State == api.StateExited {
		return nil
	}
	s.apply(f)
	if f.m.Status.ExitCode == nil {
		f.settleSight()
		f.settleStart()
		f.settleTurn()
		f.settleQuestion()
	}
	f.settleStatus()
	return f.edges
}

// Status is how things stand.
func (f *Fold) Status() Status {
	s := f.m.Status
	s.State = cmp.Or(s.State, api.StateStarting)
	return s
}

// Deadline says when a [Tick] is due unless another signal comes first, and
// what its coming will mean. The time is zero if nothing is awaited.
func (f *Fold) Deadline() (time.Time, string) { return f.due, f.awaiting }

// waited reports whether d has passed since a time, and if not asks for a tick.
func (f *Fold) waited(since time.Time, d time.Duration, meaning string) bool {
	due := since.Add(d)
	if !f.now.Before(due) {
		return true
	}
	if f.due.IsZero() || due.Before(f.due) {
		f.due, f.awaiting = due, meaning
	}
	return false
}

func (f *Fold) emit(e Edge) {
	e.At = f.now
	f.edges = append(f.edges, e)
}

func (f *Fold) rest(state api.State, failure *api.Failure) {
	if f.m.Rest == "" {
		f.m.RestSince = f.now
	}
	f.m.Rest, f.m.Failure = state, failure
}

// settleStart ends the start-up of an agent that does not report its end. A
// dialog can still cover the input box a moment after it is first drawn.
func (f *Fold) settleStart() {
	m := &f.m
	var started bool
	switch {
	case m.Rest != "" || m.Sight.Dialog != nil || m.Report.State == api.StateQuestion:
	case m.Sight.Loading && m.TitledAt.IsZero():
		started = f.waited(m.BoxAt, slowStart, "the input box stayed")
	case m.Sight.Box != nil:
		started = f.waited(m.BoxAt, patience, "the input box stayed")
	case !m.HookedAt.IsZero():
		started = f.waited(m.HookedAt, patience, "no dialog followed the first hook")
	}
	if started {
		f.rest(api.StateIdle, nil)
	}
}

func (f *Fold) settleStatus() {
	m, s := &f.m, &f.m.Status
	state := cmp.Or(m.Rest, api.StateStarting)
	switch {
	case s.ExitCode != nil:
		state = api.StateExited
	case s.Question != nil:
		state = api.StateQuestion
	case m.Turn != nil:
		state = api.StateWorking
	}
	if state != s.State {
		s.State, s.Since, s.Life = state, f.now, f.now
	}
	s.Failure, s.Draft, s.InTurn = nil, "", m.Turn != nil
	if state == api.StateError {
		s.Failure = m.Failure
	}
	if m.Sight.Box != nil {
		s.Draft = m.Sight.Box.Draft
	}
	s.Ready = state == m.Rest && m.Stirred.IsZero() && f.takesInput()
	s.Quiet = state == api.StateWorking && f.QuietAfter > 0 && f.waited(s.Life, f.QuietAfter, "no sign of life")
}

func (f *Fold) takesInput() bool {
	m := &f.m
	if m.BoxAt.IsZero() { // perhaps a version whose box is not known
		return m.Sight.Dialog == nil && f.waited(m.RestSince, longPause, "no input box appeared")
	}
	return m.Sight.Box != nil && m.Sight.Dialog == nil && m.Next == nil
}

// MarshalJSON stores the fold.
func (f *Fold) MarshalJSON() ([]byte, error) {
	m := f.m
	m.Version = formatVersion
	return json.Marshal(m)
}

// UnmarshalJSON restores a fold. Apply a [Gap] next.
func (f *Fold) UnmarshalJSON(data []byte) error {
	var m memory
	if err := json.Unmarshal(data, &m); err != nil {
		return err
	}
	if m.Version != formatVersion {
		return fmt.Errorf("the saved state has version %d, and this hailmux reads %d", m.Version, formatVersion)
	}
	f.m = m
	return nil
}
