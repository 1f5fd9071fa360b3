package conversation

import (
	"time"

	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/typing"
)

// HoldForSwitch says whether prompts must wait for a switch of model or effort.
func (c *Conversation) HoldForSwitch(hold bool) { c.awaitsSwitch = hold }

// HoldingSwitch says what keeps a switch from being made now, or returns "". It
// is made in the agent's own list of models, or else by a restart.
func (c *Conversation) HoldingSwitch(byRestart bool) api.NullString {
	a := c.agent
	switch state := c.status.State; {
	case state == api.StateSuspended, state == api.StateExited:
		return ""
	case a == nil, state == api.StateStarting:
		return api.HeldByStart
	case state == api.StateQuestion:
		return api.HeldByQuestion
	case !c.isBetweenTurns() || c.queue.Sending() != nil:
		return api.HeldByTurn
	case !c.scene().Resting():
		return api.HeldByScreen
	case byRestart && a.keyboard.HoldsDraft(c.scene()):
		return api.HeldByDraft
	case !byRestart && a.keyboard.Keys.Picker.Open == "":
		return a.keyboard.Obstacle()
	}
	return ""
}

// HasPicker reports whether the agent has a list of models that hailmux can open.
func (c *Conversation) HasPicker() bool {
	return c.agent != nil && c.agent.keyboard.Keys.Picker.Opens()
}

// Pick makes a switch in that list.
func (c *Conversation) Pick(p *typing.Pick) *Call {
	a := c.agent
	if a == nil {
		return finished(typing.ErrLater)
	}
	call := &Call{ready: func() bool { return true }}
	call.start = func() *typing.Job {
		a.pickerJob = a.keyboard.Pick(p)
		return a.pickerJob
	}
	a.calls = append(a.calls, call)
	return call
}

// isAtOwnPicker reports whether the open dialog is one that hailmux has opened, and so is nobody's question.
func (c *Conversation) isAtOwnPicker() bool {
	a := c.agent
	if a.job == nil || a.job != a.pickerJob {
		return false
	}
	status := a.tracker.Fold.Status()
	return status.Question != nil && !status.InTurn
}

// Switched says that the session has another model. An agent may not say so before its next turn.
func (c *Conversation) Switched(model string, now time.Time) {
	if c.agent == nil {
		c.status.Model = model
		c.status.Window = 0
		return
	}
	if reported := c.agent.tracker.Fold.Status().Model; reported == "" || !c.agent.KeepsModel(model, reported) {
		c.Signal(hookstore.Model(model), now)
	}
}

// SwitchFailed holds the prompts that were meant for another model, and has a person
// look unless a caller gets the error.
func (c *Conversation) SwitchFailed(why error, isAwaited bool) {
	c.queue.Hold(api.HeldByError)
	if !isAwaited {
		c.askForAttention(&api.Failure{Kind: api.FailureOther, Text: why.Error()})
	}
}
