package conversation

import (
	"log/slog"
	"slices"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/turns"
	"github.com/hailmux/hailmux/panes/internal/typing"
)

// Call is an answer or an interrupt. It waits for the keyboard, and then for its effect.
type Call struct {
	Done bool
	Err  error

	byAgent bool
	ready   func() bool
	// obstacle, if set, says why a call that is ready must not start after all.
	obstacle  func() error
	start     func() *typing.Job
	started   bool
	startedAt time.Time
	typed     bool
	// ends is a turn that must have its outcome before the call returns.
	ends *turns.Turn
}

// sameTurnTime is how soon after an interrupt began another counts as meant for the same turn.
const sameTurnTime = 500 * time.Millisecond

// Cancel gives up a call that has pressed no key yet.
func (call *Call) Cancel() {
	call.Done = call.Done || !call.started
}

func (call *Call) finish(err error) {
	call.Done = true
	call.Err = err
}

func finished(err error) *Call { return &Call{Done: true, Err: err} }

// Answer answers the open question. byAgent is set for a caller that may not.
func (c *Conversation) Answer(p api.AnswerParams, byAgent bool) *Call {
	if err := typing.CheckAnswer(p); err != nil {
		return finished(err)
	}
	// The answer is bound to its question now, before it waits for the keyboard.
	q := c.status.Question
	switch {
	case c.agent == nil || q == nil:
		return finished(api.Errorf(api.CodeNoQuestion, "pane %[1]s has no open question; wait for one with `hailmux wait %[1]s --for question`", c.pane))
	case p.Question != "" && p.Question != q.ID:
		return finished(typing.QuestionGone(p.Question))
	case c.agent.keyboard.Spent(q.ID):
		c.agent.keyboard.RecheckSoon()
		return finished(typing.QuestionGone(q.ID))
	}
	call := &Call{byAgent: byAgent, ready: func() bool { return true }}
	call.start = func() *typing.Job {
		turn := c.turnToStop(c.agent.turnsEnded)
		return c.agent.keyboard.Answer(typing.Answer{Question: q, Params: p, Turn: turn, Decide: c.decide, Save: c.saveKeyboard, Denied: c.followUp})
	}
	c.agent.calls = append(c.agent.calls, call)
	return call
}

// saveKeyboard has the keyboard's state saved. Only a save of the journal is reported
// back, so it adds an entry there, and the function that it returns waits for that.
func (c *Conversation) saveKeyboard() (over func() bool) {
	c.queue.MarkAnswered()
	entry := c.queue.Recorded()
	return func() bool { return c.stored >= entry || c.storeError != nil }
}

// followUp puts the instruction that goes with a denial first in the queue.
func (c *Conversation) followUp(text string) error {
	if text == "" {
		return nil
	}
	denied := "none"
	if t := c.queue.Running(); t != nil {
		denied = t.ID
	}
	_, err := c.queue.Add(api.SendParams{Text: text}, denied)
	return err
}

// Interrupt stops the running turn, or the one that is about to start, and holds
// the prompts behind it. A program that is no agent gets Ctrl+C.
func (c *Conversation) Interrupt(byAgent bool, now time.Time) *Call {
	c.now = now
	if c.plain {
		c.effects.Keys = append(c.effects.Keys, engine.Text("\x03"))
		return finished(nil)
	}
	a := c.agent
	if a == nil || c.status.State == api.StateExited {
		return finished(api.Errorf(api.CodeRefused, "nothing runs in pane %s, so there is nothing to interrupt", c.pane))
	}
	if err := c.refuseAgent(byAgent); err != nil {
		return finished(err)
	}
	if a.tracker.Fold.AsksForSideChat() {
		return finished(api.Errorf(api.CodeRefused, "a side chat's dialog would get the interrupt; answer it, and leave the side chat in pane %s", c.pane))
	}
	c.queue.Hold(api.HeldByInterrupt)
	c.queue.LeaveSubagents(c.agentNow())

	fold := &a.tracker.Fold
	endedBefore := a.turnsEnded
	call := &Call{byAgent: byAgent}
	call.ready = func() bool {
		isStarting := fold.MayStartTurn() || c.queue.Sending() != nil || c.awaitsOwnStart()
		return fold.Status().InTurn || a.turnsEnded > endedBefore || !isStarting
	}
	followsAnother := slices.ContainsFunc(a.calls, func(other *Call) bool {
		return other.started && !other.Done && now.Sub(other.startedAt) > sameTurnTime
	})
	call.obstacle = func() error {
		// The other call's key may have ended the turn before this call came, which then meant the next turn.
		if followsAnother && c.turnToStop(endedBefore).Over() && fold.Status().InTurn {
			return api.Errorf(api.CodeUnconfirmed, "the turn has ended, but another runs in pane %s and was not interrupted", c.pane)
		}
		return nil
	}
	call.start = func() *typing.Job {
		t := c.queue.Running()
		call.ends = t
		turn := c.turnToStop(endedBefore)
		if t != nil && !t.Ours && !turn.Over() { // an agent may put the prompt back into its box
			a.keyboard.Leftover = t.Text
		}
		return a.keyboard.Interrupt(turn)
	}
	a.calls = append(a.calls, call)
	return call
}

// turnToStop describes the running turn. EndedBefore is how many turns had ended when it was the one that ran.
func (c *Conversation) turnToStop(endedBefore int) typing.Turn {
	a := c.agent
	fold := &a.tracker.Fold
	t := c.queue.Running()
	id := fold.TurnID()
	hasEnded := func() bool { return a.turnsEnded > endedBefore && !c.queue.GoesOnWithSteer(t) }
	return typing.Turn{
		Began: a.turnBegan,
		Taken: func() bool { return t != nil && t.Named() },
		Over:  func() bool { return hasEnded() || !fold.Status().InTurn },
		Asks:  func() bool { return !fold.OpenRequest().IsZero() && fold.TurnID() == id },
	}
}

// awaitsOwnStart reports whether only the transcript has shown the running turn so far.
func (c *Conversation) awaitsOwnStart() bool {
	t := c.queue.Running()
	return t != nil && t.End != nil && t.End.Unseen
}

func (c *Conversation) nextCall() *Call {
	for _, call := range c.agent.calls {
		if !call.started && call.ready() {
			return call
		}
	}
	return nil
}

func (c *Conversation) startCall(call *Call) {
	call.started = true
	call.startedAt = c.now
	err := c.refuseAgent(call.byAgent)
	if err == nil && call.obstacle != nil {
		err = call.obstacle()
	}
	if err != nil {
		call.finish(err)
		return
	}
	c.run(call.start(), func(err error) {
		call.typed = true
		if err != nil {
			call.finish(err)
		}
		if api.CodeOf(err) == api.CodeUnconfirmed {
			c.askForAttention(&api.Failure{Kind: api.FailureOther, Text: err.Error()})
		}
	})
}

// finishCalls lets the calls return whose effect callers would now see.
func (c *Conversation) finishCalls() {
	for _, call := range c.agent.calls {
		if call.typed && !call.Done && (call.ends == nil || call.ends.End == nil) {
			call.finish(nil)
		}
	}
	c.agent.calls = slices.DeleteFunc(c.agent.calls, func(call *Call) bool { return call.Done })
}

// trustQuestion returns the folder-trust dialog, if it is open and is to be accepted.
func (c *Conversation) trustQuestion() *api.Question {
	if q := c.agent.tracker.Fold.Status().Question; c.trusting && q != nil && q.Kind == api.KindTrust {
		return q
	}
	return nil
}

func (c *Conversation) acceptTrust(q *api.Question) {
	answer := typing.Answer{Question: q, Params: api.AnswerParams{Effect: api.EffectAllow}}
	c.run(c.agent.keyboard.Answer(answer), func(err error) {
		if err != nil && api.CodeOf(err) != api.CodeNoQuestion {
			slog.Warn("the folder-trust dialog is left to a person", "pane", c.pane, "cause", err)
			c.trusting = false
		}
	})
}
