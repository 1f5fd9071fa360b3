package conversation

import (
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/turns"
	"github.com/hailmux/hailmux/panes/internal/typing"
)

// ContinuePrompt has an agent go on with a prompt that its conversation holds.
const ContinuePrompt = "Your turn was cut short. Continue where you stopped."

// Unfinished is a turn that can be continued, for a look at its transcript outside the pane's loop.
type Unfinished struct {
	Turn       string
	Transcript string

	text string
	from time.Time
}

// IsLost reports whether the agent's conversation lacks the turn's prompt, as it
// does if the process ended before it had written that down. It reads the transcript.
func (u Unfinished) IsLost(a *agent.Agent) bool {
	if u.text == "" || a == nil || a.Signals.Mark == nil {
		return false
	}
	exchanges, _ := a.ReadExchanges(u.Transcript, u.from) // What cannot be read cannot be resumed either.
	quotesIt := func(prompt string) bool { return typing.Quotes(a.Keys, prompt, u.text) }
	return !slices.ContainsFunc(exchanges, func(e agent.Exchange) bool { return slices.ContainsFunc(e.Prompts, quotesIt) })
}

// unfinished returns the turn that the agent could go on with, or nil.
func (c *Conversation) unfinished() *turns.Turn {
	t := c.queue.Unfinished()
	if t == nil || t.ID == c.leftBehind || c.queue.Running() != nil {
		return nil
	}
	return t
}

// leaveBehind is for a pane that has gone on to another session, in which the last turn cannot be continued.
func (c *Conversation) leaveBehind() {
	if t := c.queue.Unfinished(); t != nil && t.ID != c.leftBehind {
		c.leftBehind = t.ID
		c.effects.Save = true
	}
}

// Continuation returns the turn that goes on with an unfinished one, from when it is queued until it ends.
func (c *Conversation) Continuation() *turns.Turn { return c.queue.Continuation() }

// Unfinished returns the turn to continue, or says why there is none.
func (c *Conversation) Unfinished() (Unfinished, error) {
	t, err := c.continuable()
	if err != nil {
		return Unfinished{}, err
	}
	u := Unfinished{Turn: t.ID, Transcript: c.status.Transcript, from: t.From}
	if !t.Command {
		u.text = t.Text
	}
	return u, nil
}

func (c *Conversation) continuable() (*turns.Turn, error) {
	if why := c.whyNotContinue(); why != "" {
		return nil, api.Errorf(api.CodeRefused, "there is nothing to continue: %s", why)
	}
	return c.unfinished(), nil
}

func (c *Conversation) whyNotContinue() string {
	switch {
	case c.plain:
		return "the pane has no agent"
	case c.status.State == api.StateExited:
		return "the pane has exited, so restart it first"
	case c.InTurn() || c.queue.Running() != nil:
		return "the agent is at work"
	case c.unfinished() == nil:
		return "no error, limit or restart ended the last turn"
	case slices.ContainsFunc(c.queue.Waiting(), isOnItsWay):
		return "a prompt is on its way"
	}
	return ""
}

func isOnItsWay(t *turns.Turn) bool { return t.HeldBy == "" && !t.Command }

// Continue queues the prompt that goes on with an unfinished turn, unless that has been done.
// It is the turn's own prompt if the agent has lost that.
func (c *Conversation) Continue(u Unfinished, isLost bool, now time.Time) (*turns.Turn, error) {
	c.now = now
	if earlier := c.queue.Continuation(); earlier != nil {
		c.limitWait.At = time.Time{} // A crash can leave the wait stored beside its continuation.
		return earlier, nil
	}
	t, err := c.continuable()
	if err != nil {
		return nil, err
	}
	if t.ID != u.Turn {
		return nil, api.Errorf(api.CodeRefused, "the pane has had another turn meanwhile, so nothing was continued")
	}
	c.limitWait.At = time.Time{}
	if isLost && t.Text != "" {
		return c.queue.Continue(t, typing.Clean(t.Text), t.ImageFiles...), nil
	}
	return c.queue.Continue(t, ContinuePrompt), nil
}

// watchUnfinished sees to it that nothing is continued twice, or after somebody has moved on.
func (c *Conversation) watchUnfinished() {
	a := c.agent
	session := a.tracker.Fold.Status().Session
	if a.session != "" && a.session != session {
		c.leaveBehind()
	}
	a.session = session

	running, unfinished := c.queue.Running(), c.queue.Unfinished()
	if running != nil && unfinished != nil && running.Continues == "" && c.isAgentsOwnContinuation(running) {
		c.queue.GoesOnItself(unfinished, c.now)
	}
	for _, queued := range slices.Clone(c.queue.Waiting()) {
		if queued.Continues != "" && !c.isStillWanted(queued) {
			c.queue.Withdraw(queued.ID, c.now)
		}
	}
}

func (c *Conversation) isAgentsOwnContinuation(t *turns.Turn) bool {
	prompt := c.agent.Limits.OwnPrompt
	return !t.Ours && prompt != "" && strings.HasPrefix(t.Text, prompt)
}

func (c *Conversation) isStillWanted(continuation *turns.Turn) bool {
	if continuation.HeldBy != "" { // An interrupt has come.
		return false
	}
	if running := c.queue.Running(); running != nil {
		return running.Command
	}
	t := c.unfinished()
	return t != nil && t.Origin() == continuation.Continues
}

// IsAtLimitMenu reports whether the open question is the menu of a usage limit, which hailmux can close.
func (c *Conversation) IsAtLimitMenu() bool {
	a, q := c.agent, c.status.Question
	if a == nil || q == nil || c.limited() == nil {
		return false
	}
	return q.Kind == api.KindDialog && q.ID != a.stuckMenu && a.Limits.Declining(q) > 0
}

// closesMenuFor reports whether hailmux closes the open question to let t through.
func (c *Conversation) closesMenuFor(t *turns.Turn) bool {
	return t != nil && t.Continues != "" && t.HeldBy == "" && c.IsAtLimitMenu()
}

// closeLimitMenu chooses the one option that changes nothing and buys nothing.
func (c *Conversation) closeLimitMenu(q *api.Question) {
	a := c.agent
	answer := typing.Answer{Question: q, Params: api.AnswerParams{Options: []int{a.Limits.Declining(q)}}}
	c.run(a.keyboard.Answer(answer), func(err error) {
		if err != nil {
			slog.Warn("the menu of a usage limit is left to a person", "pane", c.pane, "cause", err)
			a.stuckMenu = q.ID
		}
	})
}
