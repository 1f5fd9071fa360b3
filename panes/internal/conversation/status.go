package conversation

import (
	"cmp"

	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/api"
)

// showStatus works out the status from the state machine's and from the turns,
// with the events that lead to it, in the order in which they happened.
func (c *Conversation) showStatus() {
	if c.isAtOwnPicker() {
		return
	}
	if !sameQuestion(c.asked, c.agent.tracker.Fold.Status().Question) {
		c.announce(nil)
	}
	c.takeNews()

	status := c.agent.tracker.Fold.Status()
	status.Session = cmp.Or(status.Session, c.status.Session)
	status.Transcript = cmp.Or(status.Transcript, c.status.Transcript)
	c.keepResult(&status)
	state := c.shownState(status)
	if state != status.State {
		status.State = state
		status.Question = nil
		status.Failure = nil
		status.Since = c.now
		if state == c.status.State {
			status.Since = c.status.Since
		}
	}
	if state == api.StateError || state == api.StateWorking {
		status.Failure = cmp.Or(status.Failure, c.trouble)
	}
	c.status = status
	c.announce(status.Question)
}

func (c *Conversation) shownState(status hookstore.Status) api.State {
	atRest := status.State == api.StateIdle || status.State == api.StateDone
	switch {
	case c.trustQuestion() != nil: // a dialog that is about to be accepted is nobody's question
		return api.StateStarting
	case atRest && (c.awaitsOwnAnswer() || c.queue.WorksOutOfSight(c.agentNow())):
		return api.StateWorking
	case atRest && c.trouble != nil:
		return api.StateError
	}
	return status.State
}

// awaitsOwnAnswer reports whether the transcript has yet to show that a prompt of hailmux's is answered.
func (c *Conversation) awaitsOwnAnswer() bool {
	t := c.queue.Running()
	return t != nil && t.Ours && !t.Command && (t.End == nil || t.End.Outcome == api.TurnDone)
}

// announce makes q the open question, with the events that this takes.
func (c *Conversation) announce(q *api.Question) {
	if !sameQuestion(c.asked, q) {
		if c.asked != nil {
			c.effects.Events = append(c.effects.Events, api.Event{Time: c.now, Type: api.EventQuestionClosed, Question: c.asked, SessionID: c.status.Session})
		}
		if q != nil {
			c.effects.Events = append(c.effects.Events, api.Event{Time: c.now, Type: api.EventQuestionOpened, Question: q, SessionID: c.status.Session})
		}
	}
	c.asked = q
}

func sameQuestion(a, b *api.Question) bool {
	return a == b || a != nil && b != nil && a.ID == b.ID
}

// InTurn reports whether the agent works on a turn, or waits for an answer in one.
func (c *Conversation) InTurn() bool {
	return c.status.InTurn || c.status.State == api.StateWorking && !c.plain
}

// LastWork returns the turn that the pane's state is about, or the zero turn.
func (c *Conversation) LastWork() api.Turn {
	if t := c.queue.LastWork(); t != nil {
		return t.Turn
	}
	return api.Turn{}
}

// Describe fills in what the conversation knows of its pane. It leaves the
// session and the model alone until the agent reports them.
func (c *Conversation) Describe(p *api.Pane) {
	s := c.status
	p.State = s.State
	p.SuspendedFrom = api.NullString(c.SuspendedFrom())
	p.Since = s.Since
	p.Question = s.Question
	p.Error = s.Failure
	p.ExitCode = s.ExitCode
	p.LastMessage = api.NullString(s.LastMessage)
	p.Title = api.NullString(s.Title)
	p.Background = s.Background
	p.Subagents = []api.Subagent{}
	if c.agent != nil {
		p.Subagents = c.agent.tracker.Fold.Subagents()
	}
	p.Quiet = s.Quiet
	c.describeUnfinished(p)
	p.Queued = len(c.queue.Waiting())
	p.Scheduled, _ = c.queue.Scheduled()
	p.HeldBy = c.heldBy()
	p.SessionID = cmp.Or(api.NullString(s.Session), p.SessionID)
	p.Transcript = api.NullString(s.Transcript)
	p.Model = cmp.Or(api.NullString(s.Model), p.Model)
	p.PermissionMode = api.NullString(s.Mode)
	p.Tool = api.NullString(s.Tool)
	if s.ToolInput != "" {
		p.Tool += api.NullString(": " + s.ToolInput)
	}
	if s.Tokens > 0 {
		p.Tokens = new(s.Tokens)
	}
	if s.Tokens > 0 && s.Window > 0 {
		p.Context = &api.ContextUse{Used: s.Tokens, Window: s.Window}
	}
}
