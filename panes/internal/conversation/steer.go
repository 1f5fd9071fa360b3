package conversation

import (
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/turns"
)

// hasTurnToSteer reports whether a turn runs, or is about to.
func (c *Conversation) hasTurnToSteer() bool {
	return !c.plain && (c.InTurn() || c.queue.Running() != nil || c.queue.Next() != nil)
}

// checkSteer refuses a steer for an agent that takes none.
func (c *Conversation) checkSteer() error {
	if a := c.agent; a != nil && a.keyboard.Keys.Steer == "" {
		return api.Errorf(api.CodeRefused, "%s has no key that steers a turn; queue the prompt, or interrupt the turn first", a.Label)
	}
	return nil
}

// nextSteer returns the prompt that is for the running turn, if the agent shows its input box.
func (c *Conversation) nextSteer() *turns.Turn {
	t := c.queue.NextSteer()
	if t == nil || c.checkSteer() != nil || c.agent.tracker.Fold.IsCovered() || !c.scene().Steerable() {
		return nil
	}
	return t
}

// deliverableSteer returns the steer that can be typed now, or nil.
func (c *Conversation) deliverableSteer() *turns.Turn {
	t := c.nextSteer()
	if t == nil || c.storeError != nil || c.isInForbiddenMode() || c.agent.keyboard.Obstacle() != "" {
		return nil
	}
	return t
}
