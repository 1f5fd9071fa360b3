package conversation

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// What a pane keeps. The newest result is kept whatever its size.
const (
	maxQueued      = 100
	maxQueuedBytes = 16 << 20
	keptTurns      = 100
	keptBytes      = 1 << 20
	previewBytes   = 500
)

// turn is a turn with what only this package needs of it.
type turn struct {
	api.Turn
	Text    string `json:"text,omitempty"` // the whole prompt, until the turn ends
	Command bool   `json:"command,omitempty"`
	Key     string `json:"key,omitempty"`
	// Ours is set if hailmux sent or interrupted it, and so may clear it from the box.
	Ours bool `json:"ours,omitempty"`
	// Enters counts the Enters pressed for it.
	Enters int `json:"enters,omitempty"`
	// From is when its messages can begin.
	From time.Time `json:"from,omitzero"`
	// Tools is set once it has used one, and so may have several messages.
	Tools bool `json:"tools,omitempty"`

	taken      bool // a hook has confirmed its prompt
	collecting bool // its response is being read from the transcript
}

// ledger holds a pane's turns. Each is in exactly one of Queue, Running and Ended.
type ledger struct {
	Count   int     `json:"count"`
	Queue   []*turn `json:"queue,omitempty"`
	Running *turn   `json:"running,omitempty"`
	Ended   []*turn `json:"ended,omitempty"`
	CutOff  bool    `json:"cutOff,omitempty"`
	// Leftover is a prompt of ours that an interrupt or a failure may have left in the box.
	Leftover string `json:"leftover,omitempty"`

	keys   agent.Keys  // those of the running agent
	events []api.Event // not yet published
}

func (l *ledger) newTurn(text string) *turn {
	l.Count++
	t := &turn{Turn: api.Turn{ID: "t" + strconv.Itoa(l.Count), State: api.TurnQueued}}
	t.setText(text)
	return t
}

func (t *turn) setText(text string) {
	t.Text = text
	t.Prompt = api.NullString(strings.Clone(strings.ToValidUTF8(text[:min(len(text), previewBytes)], "")))
}

func (l *ledger) enqueue(p api.SendParams) (*turn, error) {
	size := len(p.Text)
	for _, t := range l.Queue {
		size += len(t.Text)
	}
	if len(l.Queue) >= maxQueued || size > maxQueuedBytes {
		return nil, api.Errorf(api.CodeRefused, "a queue holds at most %d prompts and %d MiB; wait, or see `hailmux queue`", maxQueued, maxQueuedBytes>>20)
	}
	t := l.newTurn(p.Text)
	t.Command, t.Key, t.Ours = p.Command, p.Key, true
	l.Queue = append(l.Queue, t)
	return t, nil
}

// next is the prompt that is being sent, or else the first that is not held.
func (l *ledger) next() *turn {
	return cmp.Or(l.sending(), first(l.Queue, func(t *turn) bool { return t.HeldBy == "" }))
}

func (l *ledger) sending() *turn {
	return first(l.Queue, func(t *turn) bool { return t.State == api.TurnSending })
}

func (l *ledger) find(match func(*turn) bool) *turn {
	if l.Running != nil && match(l.Running) {
		return l.Running
	}
	return cmp.Or(first(l.Queue, match), first(l.Ended, match))
}

// latest is the last turn that is on its way, runs or has run.
func (l *ledger) latest() *turn {
	return cmp.Or(
		last(l.Queue, func(t *turn) bool { return t.HeldBy == "" }),
		l.Running,
		last(l.Ended, func(t *turn) bool { return t.State != api.TurnCancelled }),
	)
}

// hold sets why the prompts now waiting may not go; "" releases them.
func (l *ledger) hold(why api.NullString) {
	for _, t := range l.Queue {
		if t.State == api.TurnQueued {
			t.HeldBy = why
		}
	}
}

func (l *ledger) start(t *turn, at time.Time) {
	l.dequeue(t)
	l.Running, l.CutOff = t, false
	t.State, t.StartedAt = api.TurnRunning, &at
	l.events = append(l.events, api.Event{Time: at, Type: api.EventTurnStarted, Turn: t.ID})
}

// end gives a turn its outcome, and holds the prompts behind one that went wrong.
func (l *ledger) end(t *turn, outcome api.TurnState, at time.Time) {
	l.dequeue(t)
	if l.Running == t {
		l.Running = nil
	}
	if t.Command && outcome == api.TurnExited && l.keys.Quits(t.Text) {
		outcome = api.TurnDone
	}
	switch outcome {
	case api.TurnInterrupted:
		l.hold(api.HeldByInterrupt)
	case api.TurnFailed, api.TurnExited:
		l.hold(api.HeldByError)
	}
	if outcome != api.TurnCancelled {
		l.Leftover = ""
	}
	if t.Ours && (outcome == api.TurnInterrupted || outcome == api.TurnFailed) {
		l.Leftover = t.Text
	}
	t.State, t.EndedAt, t.HeldBy, t.Text = outcome, &at, "", ""
	l.Ended = append(l.Ended, t)
	l.events = append(l.events, api.Event{Time: at, Type: api.EventTurnEnded, Turn: t.ID, Outcome: string(outcome)})
	l.trim()
}

// abandon ends the turns that a process took with it. None is sent again.
func (l *ledger) abandon(outcome api.TurnState) {
	for _, t := range []*turn{l.Running, l.sending()} {
		if t != nil {
			t.CutOff = outcome == api.TurnInterrupted
			l.CutOff = t.CutOff
			l.end(t, outcome, time.Now())
		}
	}
	l.Leftover = ""
}

// cancelQueue drops every prompt that has not been typed.
func (l *ledger) cancelQueue() {
	for _, t := range slices.Clone(l.Queue) {
		if t.State == api.TurnQueued {
			l.end(t, api.TurnCancelled, time.Now())
		}
	}
}

func (l *ledger) dequeue(t *turn) {
	l.Queue = slices.DeleteFunc(l.Queue, func(other *turn) bool { return other == t })
}

func (l *ledger) trim() {
	size := 0
	for i, t := range slices.Backward(l.Ended) {
		size += len(t.Response)
		if kept := len(l.Ended) - 1 - i; kept >= keptTurns || kept > 0 && size > keptBytes {
			l.Ended = slices.Delete(l.Ended, 0, i+1)
			return
		}
	}
}

func first(turns []*turn, match func(*turn) bool) *turn {
	if i := slices.IndexFunc(turns, match); i >= 0 {
		return turns[i]
	}
	return nil
}

func last(turns []*turn, match func(*turn) bool) *turn {
	for _, t := range slices.Backward(turns) {
		if match(t) {
			return t
		}
	}
	return nil
}
