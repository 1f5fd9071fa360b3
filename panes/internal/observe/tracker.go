// Package observe reads an agent's terminal and hooks as signals, and feeds
// them to a [hookstore.Fold].
//
//	tracker.go  the fold with its signals, on any clock
//	listen.go   titles and status sequences, and noticing an agent by them
//	screen.go   the terminal's rows; scan.go says when to read them
//	reason.go   the signals in words, for `hailmux explain`
//	record.go   saving a session; replay.go runs one through a tracker
package observe

import (
	"reflect"
	"slices"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/clock"
)

const maxReasons = 200

// Tracker follows one agent process. It has no clock and no lock of its own, so
// a live pane and a replay run the same code.
type Tracker struct {
	Fold hookstore.Fold
	// Resuming is set for an agent that continues a session, until its screen has shown that.
	Resuming bool

	agent    *agent.Agent
	terminal *engine.Terminal
	// applied is called after each signal, with what it set off and the reason that it left, if any.
	applied func(edges []hookstore.Edge, reason *api.Reason)

	sight     agent.Sight
	explained string // the sight in words, as last explained
	reasons   []api.Reason
	stirredAt time.Time
}

// NewTracker returns a tracker for an agent that is about to start in a
// terminal. It tells edges of each turn that starts or ends.
func NewTracker(a *agent.Agent, terminal *engine.Terminal, edges func([]hookstore.Edge)) *Tracker {
	return &Tracker{agent: a, terminal: terminal, applied: func(e []hookstore.Edge, _ *api.Reason) { edges(e) }}
}

// Begin takes the first look at an agent that has just started.
func (t *Tracker) Begin(now time.Time) {
	t.Apply(hookstore.Tick{}, now)
	// Any other screen or title is left over from a shell.
	if sight := t.agent.ReadScreen(readScreen(t.terminal, t.agent.Signals.ReadsShades)); sight.Unread != "" {
		t.sight = sight
	}
	if title := t.agent.ReadTitle(t.terminal.Title()); title.Own {
		t.Apply(hookstore.Title(title), now)
	}
}

// Redefine has another definition of the agent read the terminal, from now on.
func (t *Tracker) Redefine(a *agent.Agent, now time.Time) {
	t.agent = a
	t.Apply(hookstore.Title(a.ReadTitle(t.terminal.Title())), now)
	t.Scan(now)
}

// Apply adds one signal.
func (t *Tracker) Apply(signal hookstore.Signal, now time.Time) {
	if _, isReport := signal.(hookstore.Report); isReport {
		t.Scan(now) // a dialog may have come with it
	}
	source, text := describeSignal(&t.Fold, signal)
	before := t.Fold.Status()
	edges := t.Fold.Apply(signal, now)
	after := t.Fold.Status()

	routine := false
	switch signal.(type) {
	case hookstore.Sight:
		routine = text == t.explained
		t.explained = text
	case hookstore.Tick:
		routine = len(edges) == 0 && questionID(before) == questionID(after)
	default:
		t.Stir(now)
	}
	if text == "" || routine && after.State == before.State {
		t.applied(edges, nil)
		return
	}
	reason := api.Reason{Time: now, Source: source, Text: text, State: after.State}
	t.reasons = append(t.reasons[max(0, len(t.reasons)+1-maxReasons):], reason)
	t.applied(edges, &reason)
}

func questionID(status hookstore.Status) string {
	if status.Question == nil {
		return ""
	}
	return status.Question.ID
}

// Scan reads the screen.
func (t *Tracker) Scan(now time.Time) {
	screen := readScreen(t.terminal, t.agent.Signals.ReadsShades)
	sight := t.agent.ReadScreen(screen)
	if hasResumed := t.agent.Signals.Resumed; t.Resuming && hasResumed != nil {
		t.Resuming = !hasResumed(screen)
		sight.Loading = t.Resuming && sight.Box != nil
	}
	if sight.Box != nil && t.agent.Keys.MayNotBracket {
		sight.Box.Unbracketed = !t.terminal.Modes().BracketedPaste
	}
	if !reflect.DeepEqual(sight, t.sight) {
		t.sight = sight
		t.Apply(hookstore.Sight(sight), now)
	}
}

// Deadline is when [Tracker.Tick] is due, or zero.
func (t *Tracker) Deadline() time.Time {
	due, _ := t.Fold.Deadline()
	return due
}

// Tick lets the fold act on a wait that has run out. Scan any unread output first.
func (t *Tracker) Tick(now time.Time) {
	if clock.Due(t.Deadline(), now) {
		t.Apply(hookstore.Tick{}, now)
	}
}

// Explain returns the latest signals, newest last.
func (t *Tracker) Explain() []api.Reason { return slices.Clone(t.reasons) }

// ForgetReasons is for an erasure, since reasons quote prompts and answers.
func (t *Tracker) ForgetReasons() {
	t.reasons = nil
	t.explained = ""
}
