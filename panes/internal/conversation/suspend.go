package conversation

import (
	"cmp"
	"slices"
	"time"

	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/api"
)

// WhyNotSuspend says what ending the agent's process now would lose, or returns "".
func (c *Conversation) WhyNotSuspend() string {
	a := c.agent
	switch {
	case a == nil || c.status.State == api.StateExited:
		return "its agent is not running"
	case c.status.State == api.StateStarting:
		return "its agent is still starting"
	}
	fold := &a.tracker.Fold
	scene := c.scene()
	switch {
	case scene.Question != nil || scene.Dialog != nil:
		return "it waits at a question"
	case len(fold.Subagents()) > 0:
		return describeTask(fold.Subagents()[0].Kind)
	case scene.Background > 0:
		return describeTask(api.SubagentJob)
	case scene.InTurn || !c.isBetweenTurns():
		return "it is in the middle of a turn"
	case a.keyboard.HoldsDraft(scene) || c.offer.text != "":
		return "it holds a draft that was not sent"
	case c.awaitsSwitch:
		return "its model is being switched"
	case c.isHandingOff:
		return "it is being handed off"
	case c.queue.Next() != nil || a.keyboard.Busy():
		return "a prompt is on its way to it"
	case a.waitsItself || c.now.Before(a.mayStartUntil):
		return "its agent will go on by itself when its usage limit ends"
	case !scene.Resting():
		return "its agent does not show its input box"
	case a.turnsEnded > 0 && !fold.HasHooks():
		return "its hooks are off, so nothing tells whether it has work in the background"
	}
	return ""
}

func describeTask(kind api.SubagentKind) string {
	switch kind {
	case api.SubagentJob:
		return "it has a background job"
	case api.SubagentScheduled:
		return "its agent has scheduled a prompt"
	}
	return "it has a " + string(kind) + " at work"
}

// TouchedAt is when a person or a script last pressed a key in the agent, or zero.
func (c *Conversation) TouchedAt() time.Time {
	if c.agent == nil {
		return time.Time{}
	}
	return c.agent.keyboard.TouchedAt()
}

// Suspend lets go of a resting agent, whose process is about to be ended, and
// keeps how it stood. A later server calls it again for the stored conversation.
func (c *Conversation) Suspend(now time.Time) {
	c.now = now
	before := c.status
	c.rest(api.StateSuspended, api.TurnInterrupted)
	c.status = before
	if before.State != api.StateSuspended {
		c.suspendedFrom = before.State
		c.status.State = api.StateSuspended
		c.status.Since = now
	}
}

// SuspendedFrom is the state in which the agent was suspended, or "" if it is not, or a stop or a reboot has ended it.
func (c *Conversation) SuspendedFrom() api.State {
	if c.status.State != api.StateSuspended {
		return ""
	}
	return c.suspendedFrom
}

// NeedsWaking reports whether a suspended agent has a prompt that only waits for it.
func (c *Conversation) NeedsWaking() bool { return c.SuspendedFrom() != "" && c.queue.Next() != nil }

// stateForWait is the state by which a wait for some states goes. A script that
// waits for an agent must not notice that it has been suspended meanwhile.
func (c *Conversation) stateForWait(states []api.State) api.State {
	if slices.Contains(states, api.StateSuspended) {
		return c.status.State
	}
	return cmp.Or(c.SuspendedFrom(), c.status.State)
}

// keepResult fills in what an agent that has woken does not tell again, until its conversation moves on.
func (c *Conversation) keepResult(status *hookstore.Status) {
	if status.InTurn || status.Session != c.status.Session {
		c.agent.hasWoken = false
	}
	if !c.agent.hasWoken {
		return
	}
	status.LastMessage = cmp.Or(status.LastMessage, c.status.LastMessage)
	status.Title = cmp.Or(status.Title, c.status.Title)
	status.Tokens = cmp.Or(status.Tokens, c.status.Tokens)
	status.Window = cmp.Or(status.Window, c.status.Window)
}
