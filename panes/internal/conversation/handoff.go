package conversation

import (
	"time"

	"github.com/hailmux/hailmux/panes/internal/turns"
)

// IsAtWork reports whether a turn runs, is about to, or has not been read to its end.
func (c *Conversation) IsAtWork() bool {
	return c.InTurn() || c.Underway().Turn != "" || c.queue.Running() != nil
}

// HoldForHandoff keeps every prompt from the agent while another is being started to take over.
func (c *Conversation) HoldForHandoff(hold bool) { c.isHandingOff = hold }

// IsLimited reports whether a usage limit has ended the last turn, and nothing has begun since.
func (c *Conversation) IsLimited() bool { return c.limited() != nil }

// Prompt returns the text that began the turn, or "" for a command.
func (u Unfinished) Prompt() string { return u.text }

// Movable returns the waiting prompts that another agent can take.
func (c *Conversation) Movable() []turns.Turn { return c.queue.Movable() }

// Adopt queues the prompts that have waited in another pane. It is safe to repeat.
func (c *Conversation) Adopt(prompts []turns.Turn, pane string) {
	for _, t := range prompts {
		c.queue.Adopt(t, pane)
	}
}

// GiveUp leaves nothing to continue, and drops the prompts that another pane has adopted.
func (c *Conversation) GiveUp(moved []turns.Turn, now time.Time) {
	c.now = now
	c.dropContinuation()
	for _, t := range moved {
		c.queue.Withdraw(t.ID, now)
	}
	c.leaveBehind()
}

// EraseBrief drops the prompt with which the pane took over, since that quotes another session.
func (c *Conversation) EraseBrief(now time.Time) { c.queue.EraseFirstPrompt(now) }
