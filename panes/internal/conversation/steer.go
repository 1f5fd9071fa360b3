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
	a := c.agent
	switch {
	case a == nil || a.keyboard.Keys.Steer != "":
		return nil
	case a.Keys.SteerBoundBy != "":
		return api.Errorf(api.CodeRefused, "this %s was started without the key that steers a turn; queue the prompt, or restart the pane first", a.Label)
	}
	return api.Errorf(api.CodeRefused, "%s has no key that steers a turn; queue the prompt, or interrupt the turn first", a.Label)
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
