package conversation

import (
	"context"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
)

// Register handles the calls on prompts, turns and questions. find resolves a pane's id or name.
func Register(mux *api.Mux, find func(pane string) (*Conversation, error)) {
	route(mux, find, api.Send, func(p api.SendParams) string { return p.Pane }, (*Conversation).Send)
	route(mux, find, api.Result, func(p api.ResultParams) string { return p.Pane }, (*Conversation).result)
	route(mux, find, api.Queue, func(p api.QueueParams) string { return p.Pane }, (*Conversation).queue)
	route(mux, find, api.Wait, func(p api.WaitParams) string { return p.Pane }, (*Conversation).wait)
	route(mux, find, api.Answer, func(p api.AnswerParams) string { return p.Pane }, (*Conversation).answer)
	route(mux, find, api.Interrupt, func(p api.PaneRef) string { return p.Pane }, (*Conversation).interrupt)
}

func route[P, R any](mux *api.Mux, find func(string) (*Conversation, error), method api.Method[P, R],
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
func (c *Conversation) Send(ctx context.Context, p api.SendParams) (sent api.Turn, err error) {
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
	if c.Status().State != api.StateSuspended {
		return nil
	}
	return c.cfg.Wake(ctx)
}

// accept enters a prompt in the ledger. If no agent runs, it returns the terminal to type it into.
func (c *Conversation) accept(p api.SendParams) (*turn, *engine.Terminal, error) {
	state := c.saved.Status.State
	switch {
	case c.gone != nil:
		return nil, nil, c.gone
	case state == api.StateExited:
		return nil, nil, api.Errorf(api.CodeRefused, "%[1]s has exited; start it again with `hailmux restart %[1]s`", c.cfg.Pane)
	case c.typist != nil && c.typist.keys.MaxPrompt > 0 && utf8.RuneCountInString(p.Text) > c.typist.keys.MaxPrompt:
		return nil, nil, api.Errorf(api.CodeUsage, "%s takes at most %d characters; put the text in a file and name that", c.typist.adapter.Label, c.typist.keys.MaxPrompt)
	}
	t, err := c.Ledger.enqueue(p)
	if err != nil || c.typist != nil || state != api.StateIdle {
		return t, nil, err
	}
	c.Ledger.end(t, api.TurnDone, time.Now())
	c.Ledger.events = nil // nothing tells when a shell's work starts or ends
	return t, c.terminal, nil
}

// report is a turn as callers see it.
func (c *Conversation) report(t *turn) api.Turn {
	report := t.Turn
	if !t.State.Ended() {
		report.HeldBy, report.SessionID = c.holding(t), api.NullString(c.saved.Status.Session)
		if t.HeldBy == "" { // else no answer would let it go
			report.Question = c.saved.Status.Question
		}
	}
	return report
}

func (c *Conversation) result(ctx context.Context, p api.ResultParams) (report api.Turn, err error) {
	var t *turn
	c.locked(func() {
		if t = c.Ledger.latest(); p.Turn != "" {
			t = c.Ledger.find(func(t *turn) bool { return t.ID == p.Turn })
		}
	})
	switch {
	case t == nil && p.Turn == "":
		return report, api.Errorf(api.CodeNotFound, "%s has had no turn yet; start one with `hailmux send`", c.cfg.Pane)
	case t == nil:
		return report, api.Errorf(api.CodeNotFound, "%s has no turn %q; it keeps its last %d, and `hailmux history show` has the rest", c.cfg.Pane, p.Turn, keptTurns)
	}
	err = c.await(ctx, func() bool {
		report = c.report(t)
		stuck := t.HeldBy != "" || report.HeldBy == api.HeldByExit || report.Question != nil && !p.PastQuestions
		return !t.collecting && (!p.Wait || t.State.Ended() || stuck)
	})
	return report, err
}

func (c *Conversation) queue(ctx context.Context, p api.QueueParams) ([]api.Turn, error) {
	switch p.Action {
	case "":
	case api.QueueResume:
		var waiting bool
		if c.locked(func() { waiting = len(c.Ledger.Queue) > 0 }); waiting {
			if err := c.wake(ctx); err != nil {
				return nil, err
			}
		}
		c.update(func() { c.Ledger.hold("") })
	case api.QueueClear:
		c.update(c.Ledger.cancelQueue)
		c.persist()
	default:
		return nil, api.Errorf(api.CodeUsage, "a queue takes resume or clear, not %q", p.Action)
	}
	turns := []api.Turn{}
	c.locked(func() {
		for _, t := range c.Ledger.Queue {
			turns = append(turns, c.report(t))
		}
	})
	return turns, nil
}

func (c *Conversation) wait(ctx context.Context, p api.WaitParams) (waited api.Waited, err error) {
	err = c.await(ctx, func() bool {
		status := c.saved.Status
		waited = api.Waited{State: status.State, HeldBy: c.heldBy(), Question: status.Question, Error: status.Failure}
		named := len(p.For) == 0 || slices.Contains(p.For, status.State)
		switch status.State {
		case api.StateExited:
			return true
		case api.StateStarting, api.StateWorking:
			return slices.Contains(p.For, status.State)
		case api.StateIdle, api.StateDone, api.StateError:
			// With a prompt on its way, this state belongs to the turn before.
			return named && c.Ledger.Running == nil && (c.Ledger.next() == nil || waited.HeldBy != "" && len(p.For) == 0)
		}
		return named
	})
	return waited, err
}
