package conversation

import (
	"cmp"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/slots"
	"github.com/hailmux/hailmux/panes/internal/turns"
)

// A prompt keeps its place in the line for a slot while its agent starts, or draws
// its input box again. One that takes longer than this lets others pass.
const (
	slotStartWait = 30 * time.Second
	slotBoxWait   = 5 * time.Second
)

// slotWait is how the queue stands towards the cap on working agents.
type slotWait struct {
	// mustWait takes the pane's demand, and reports whether its prompt is held. It may be nil.
	mustWait func(slots.Demand) bool
	isHeld   bool
	// releasedAt is when the last such hold ended.
	releasedAt time.Time
	// freeSince has the time since which each waiting turn has been free to go.
	freeSince map[string]time.Time
	// unreadySince is since when something else has kept the next prompt back, or zero.
	unreadySince time.Time
}

// ShareSlots tells mustWait how the pane stands after every change, and holds the next prompt while it returns true.
func (c *Conversation) ShareSlots(mustWait func(slots.Demand) bool) { c.slot.mustWait = mustWait }

func (c *Conversation) askForSlot() {
	if c.slot.mustWait == nil {
		return
	}
	c.noteFreePrompts()
	wasHeld := c.slot.isHeld
	c.slot.isHeld = c.slot.mustWait(c.updateDemand())
	if wasHeld && !c.slot.isHeld {
		c.slot.releasedAt = c.now
	}
}

// noteFreePrompts gives each prompt its place in the line. One that was held gets a new place when it is released.
func (c *Conversation) noteFreePrompts() {
	before := c.slot.freeSince
	c.slot.freeSince = nil
	for _, t := range c.queue.Waiting() {
		if t.HeldBy != "" {
			continue
		}
		since, isKnown := before[t.ID]
		if !isKnown {
			since = c.now.Round(0) // It is compared with times that were stored.
		}
		if c.slot.freeSince == nil {
			c.slot.freeSince = map[string]time.Time{}
		}
		c.slot.freeSince[t.ID] = since
	}
}

// updateDemand works out how the pane stands, and notes for how long its next prompt has been kept back.
func (c *Conversation) updateDemand() slots.Demand {
	if c.agent == nil {
		return slots.Demand{}
	}
	next := c.queue.Next()
	demand := slots.Demand{Works: c.works(), HasTurns: c.InTurn() || next != nil}
	if next == nil || demand.Works || c.status.Question != nil {
		c.slot.unreadySince = time.Time{}
		return demand
	}
	switch {
	case c.readyButForSlot() != nil:
		c.slot.unreadySince = time.Time{}
	case c.agent.delivery.obstacle == api.HeldByDraft:
		return demand
	default: // It can most likely be typed in a moment.
		c.slot.unreadySince = cmp.Or(c.slot.unreadySince, c.now)
		until := c.placeKeptUntil()
		if !c.now.Before(until) {
			return demand
		}
		c.wakeAt(until)
	}
	if next.Follows != "" { // The reason for a denial is a person's answer, and belongs to the turn that asked.
		demand.Works = true
	} else {
		demand.ReadySince = c.slot.freeSince[next.ID]
	}
	return demand
}

// works is false at a question, which may stand for hours.
func (c *Conversation) works() bool {
	if c.status.Question != nil || c.status.State == api.StateExited {
		return false
	}
	running := c.queue.Running()
	isGettingPrompt := c.agent.delivery.typing != nil || c.queue.Sending() != nil
	runsPrompt := running != nil && !running.Command // A command may only have opened a panel.
	return c.status.State == api.StateWorking || isGettingPrompt || runsPrompt
}

// placeKeptUntil is when the next prompt, which cannot be typed now, lets others pass.
func (c *Conversation) placeKeptUntil() time.Time {
	wait := slotBoxWait
	if c.status.State == api.StateStarting {
		wait = slotStartWait
	}
	return laterOnWallClock(c.slot.unreadySince, c.status.Since).Add(wait)
}

// waitsForSlot reports whether the cap on working agents holds a prompt.
func (c *Conversation) waitsForSlot(t *turns.Turn) bool {
	return c.slot.isHeld && t.State == api.TurnQueued
}
