package conversation

import (
	"context"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/wire"
)

// Register handles the calls on prompts, turns and questions. find resolves a pane's id or name.
func Register(mux *wire.Mux, find func(pane string) (*Conversation, error)) {
	route(mux, find, wire.Send, func(p wire.SendParams) string { return p.Pane }, (*Conversation).Send)
	route(mux, find, wire.Result, func(p wire.ResultParams) string { return p.Pane }, (*Conversation).result)
	route(mux, find, wire.Queue, func(p wire.QueueParams) string { return p.Pane }, (*Conversation).queue)
	route(mux, find, wire.Wait, func(p wire.WaitParams) string { return p.Pane }, (*Conversation).wait)
	route(mux, find, wire.Answer, func(p wire.AnswerParams) string { return p.Pane }, (*Conversation).answer)
	route(mux, find, wire.Interrupt, func(p wire.PaneRef) string { return p.Pane }, (*Conversation).interrupt)
}

func route[P, R any](mux *wire.Mux, find func(string) (*Conversation, error), method wire.Method[P, R],
	pane func(P) string, call func(*Conversation, context.Context, P) (R, error),
) {
	method.Handle(mux, func(ctx context.Context, params P) (R, error) {
		c, err := find(pane(params))
		if err != nil {
			return *new(R), err
		}
		return call(c, ctx, params)
	})
}

// Send queues a prompt, and returns once it is saved. With no agent in the
// pane, it pastes the text and presses Enter.
func (c *Conversation) Send(ctx context.Context, p wire.SendParams) (sent wire.Turn, err error) {
	if err := CheckPrompt(p.Text); err != nil {
		return sent, err
	}
	p.Text = clean(p.Text)
	p.Command = p.Command && (p.Text[0] == '/' || p.Text[0] == '!')
	if err := c.wake(ctx); err != nil {
		return sent, err
	}
	var plain *engine.Terminal
	c.update(func() {
		t := c.Ledger.find(func(t *turn) bool { return p.Key != "" && t.Key == p.Key })
		if t == nil {
			t, plain, err = c.accept(p)
		}
		if err == nil {
			sent = c.report(t)
		}
	})
	if err != nil {
		return sent, err
	}
	c.persist()
	if plain != nil {
		if err = plain.Input(engine.Paste(p.Text)); err == nil {
			err = plain.Input(key("Enter"))
		}
	}
	return sent, err
}

// wake starts a suspended pane, where a prompt would wait for ever.
func (c *Conversation) wake(ctx context.Context) error {
	if c.Status().State != wire.StateSuspended {
		return nil
	}
	return c.cfg.Wake(ctx)
}

// accept enters a prompt in the ledger. If no agent runs, it returns the terminal to type it into.
func (c *Conversation) accept(p wire.SendParams) (*turn, *engine.Terminal, error) {
	state := c.saved.Status.State
	switch {
	case c.gone != nil:
		return nil, nil, c.gone
	case state == wire.StateExited:
		return nil, nil, wire.Errorf(wire.CodeRefused, "%[1]s has exited; start it again with `hailmux restart %[1]s`", c.cfg.Pane)
	case c.typist != nil && c.typist.keys.MaxPrompt > 0 && utf8.RuneCountInString(p.Text) > c.typist.keys.MaxPrompt:
		return nil, nil, wire.Errorf(wire.CodeUsage, "%s takes at most %d characters; put the text in a file and name that", c.typist.adapter.Label(), c.typist.keys.MaxPrompt)
	}
	t, err := c.Ledger.enqueue(p)
	if err != nil || c.typist != nil || state != wire.StateIdle {
		return t, nil, err
	}
	c.Ledger.end(t, wire.TurnDone, time.Now())
	c.Ledger.events = nil // nothing tells when a shell's work starts or ends
	return t, c.terminal, nil
}

// report is a turn as callers see it.
func (c *Conversation) report(t *turn) wire.Turn {
	report := t.Turn
	if !t.State.Ended() {
		report.HeldBy, report.SessionID = c.holding(t), wire.NullString(c.saved.Status.Session)
		if t.HeldBy == "" { // else no answer would let it go
			report.Question = c.saved.Status.Question
		}
	}
	return report
}

func (c *Conversation) result(ctx context.Context, p wire.ResultParams) (report wire.Turn, err error) {
	var t *turn
	c.locked(func() {
		if t = c.Ledger.latest(); p.Turn != "" {
			t = c.Ledger.find(func(t *turn) bool { return t.ID == p.Turn })
		}
	})
	switch {
	case t == nil && p.Turn == "":
		return report, wire.Errorf(wire.CodeNotFound, "%s has had no turn yet; start one with `hailmux send`", c.cfg.Pane)
	case t == nil:
		return report, wire.Errorf(wire.CodeNotFound, "%s has no turn %q; it keeps its last %d, and `hailmux history show` has the rest", c.cfg.Pane, p.Turn, keptTurns)
	}
	err = c.await(ctx, func() bool {
		report = c.report(t)
		stuck := t.HeldBy != "" || report.HeldBy == wire.HeldByExit || report.Question != nil && !p.PastQuestions
		return !t.collecting && (!p.Wait || t.State.Ended() || stuck)
	})
	return report, err
}

func (c *Conversation) queue(ctx context.Context, p wire.QueueParams) ([]wire.Turn, error) {
	switch p.Action {
	case "":
	case wire.QueueResume:
		var waiting bool
		if c.locked(func() { waiting = len(c.Ledger.Queue) > 0 }); waiting {
			if err := c.wake(ctx); err != nil {
				return nil, err
			}
		}
		c.update(func() { c.Ledger.hold("") })
	case wire.QueueClear:
		c.update(c.Ledger.cancelQueue)
		c.persist()
	default:
		return nil, wire.Errorf(wire.CodeUsage, "a queue takes resume or clear, not %q", p.Action)
	}
	turns := []wire.Turn{}
	c.locked(func() {
		for _, t := range c.Ledger.Queue {
			turns = append(turns, c.report(t))
		}
	})
	return turns, nil
}

func (c *Conversation) wait(ctx context.Context, p wire.WaitParams) (waited wire.Waited, err error) {
	err = c.await(ctx, func() bool {
		status := c.saved.Status
		waited = wire.Waited{State: status.State, HeldBy: c.heldBy(), Question: status.Question, Error: status.Failure}
		named := len(p.For) == 0 || slices.Contains(p.For, status.State)
		switch status.State {
		case wire.StateExited:
			return true
		case wire.StateStarting, wire.StateWorking:
			return slices.Contains(p.For, status.State)
		case wire.StateIdle, wire.StateDone, wire.StateError:
			// With a prompt on its way, this state belongs to the turn before.
			return named && c.Ledger.Running == nil && (c.Ledger.next() == nil || waited.HeldBy != "" && len(p.For) == 0)
		}
		return named
	})
	return waited, err
}
