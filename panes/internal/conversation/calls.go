package conversation

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/turns"
	"github.com/hailmux/hailmux/panes/internal/typing"
)

// Send queues a prompt, which [typing.Clean] has been over, and whose images are in those files.
// With no agent in the pane, the turn is over at once, and direct says that the caller must type it.
func (c *Conversation) Send(p api.SendParams, now time.Time, imageFiles ...string) (t *turns.Turn, direct bool, err error) {
	c.now = now
	if repeat := c.queue.Find(func(t *turns.Turn) bool { return p.Key != "" && t.Key == p.Key }); repeat != nil {
		return repeat, false, nil
	}
	p.Command = p.Command && turns.IsCommand(p.Text)
	if err := c.checkPrompt(p, len(imageFiles) > 0); err != nil {
		return nil, false, err
	}
	// With no turn to steer, now or at its time, it is an ordinary prompt.
	p.Steer = p.Steer && (c.hasTurnToSteer() || !p.At.IsZero())
	if p.Steer {
		if err := c.checkSteer(); err != nil {
			return nil, false, err
		}
	}
	t, err = c.queue.Add(p, "", imageFiles...)
	if err != nil {
		return nil, false, err
	}
	if c.plain {
		c.queue.Passed(t, now)
	}
	if !p.Command && !p.Steer && p.At.IsZero() { // Somebody has moved on.
		c.dropContinuation()
	}
	return t, c.plain, nil
}

// checkPrompt says why the pane cannot take a prompt, if so.
func (c *Conversation) checkPrompt(p api.SendParams, hasImages bool) error {
	if c.status.State == api.StateExited {
		return api.Errorf(api.CodeRefused, "pane %[1]s has exited; start it again with `hailmux restart %[1]s`", c.pane)
	}
	if a := c.agent; a != nil {
		if err := typing.CheckAgent(a.Agent); err != nil {
			return err
		}
		if !a.hasRoomFor(p.Text) {
			return api.Errorf(api.CodeUsage, "%s takes at most %d characters; put the text in a file and name that", a.Label, a.Keys.MaxPrompt)
		}
	}
	if p.Command && (p.Steer || hasImages) {
		return api.Errorf(api.CodeUsage, "a command can neither steer a turn nor have an image")
	}
	return nil
}

func (a *running) hasRoomFor(prompt string) bool {
	return a.Keys.MaxPrompt <= 0 || utf8.RuneCountInString(prompt) <= a.Keys.MaxPrompt
}

// ImageFiles returns the names of the images that a prompt may still need.
func (c *Conversation) ImageFiles() []string { return c.queue.ImageFiles() }

// TakesPrompts is false if [Conversation.Send] would have its text typed into a shell or a command.
func (c *Conversation) TakesPrompts() bool { return !c.plain }

// KeyedInARow counts the latest turns that have ended, for as long as their keys have a prefix.
func (c *Conversation) KeyedInARow(prefix string) int {
	return c.queue.EndedInARow(func(t *turns.Turn) bool { return strings.HasPrefix(t.Key, prefix) })
}

// Report is a turn as callers see it. A steer stands for the turn that it has joined.
func (c *Conversation) Report(t *turns.Turn) api.Turn {
	t = c.queue.Joined(t)
	report := t.Turn
	if t.State.Ended() {
		return report
	}
	report.HeldBy = c.holding(t)
	report.SessionID = api.NullString(c.status.Session)
	// No answer would release a prompt that is held, and none is needed at a menu that hailmux closes.
	if t.HeldBy == "" && !c.closesMenuFor(t) {
		report.Question = c.status.Question
	}
	return report
}

// Turn returns the turn with that id, or with "" the latest.
func (c *Conversation) Turn(id string) (*turns.Turn, error) {
	if id == "" {
		if t := c.queue.Latest(); t != nil {
			return t, nil
		}
		return nil, api.Errorf(api.CodeNotFound, "pane %s has had no turn yet; start one with `hailmux send`", c.pane)
	}
	if t := c.queue.ByID(id); t != nil {
		return t, nil
	}
	return nil, api.Errorf(api.CodeNotFound, "pane %s has no turn %q; it keeps its last %d, and `hailmux history show` has the rest", c.pane, id, turns.KeptTurns)
}

// HasResult reports whether a call for a turn's result can return now.
func (c *Conversation) HasResult(t *turns.Turn, p api.ResultParams) bool {
	t = c.queue.Joined(t)
	if p.UntilTaken && t.State == api.TurnRunning {
		return true
	}
	if t.State == api.TurnRunning && t.End != nil && !c.queue.WorksOutOfSight(c.agentNow()) {
		return false // its answer is being read, and that takes only a moment
	}
	report := c.Report(t)
	isHeld := t.HeldBy != "" && !t.IsScheduled()
	paneIsStuck := report.HeldBy == api.HeldByExit || report.HeldBy == api.HeldByDisk || report.HeldBy == api.HeldByMode
	asks := report.Question != nil && !p.PastQuestions
	return !p.Wait || t.State.Ended() || isHeld || paneIsStuck || asks
}

// ChangeQueue does an action on the queue, if one is named.
func (c *Conversation) ChangeQueue(p api.QueueParams, now time.Time) error {
	c.now = now
	switch p.Action {
	case "":
	case api.QueueResume:
		c.queue.Hold("")
	case api.QueueClear:
		c.queue.Clear(now)
	case api.QueueWithdraw:
		c.queue.Withdraw(p.Turn, now)
	case api.QueueCancel:
		return c.cancel(p.Turn)
	default:
		return api.Errorf(api.CodeUsage, "a queue takes resume, clear or cancel, not %q", p.Action)
	}
	return nil
}

// Waiting returns the prompts that have not started, in order.
func (c *Conversation) Waiting() []api.Turn {
	waiting := []api.Turn{}
	for _, t := range c.queue.Waiting() {
		waiting = append(waiting, c.Report(t))
	}
	return waiting
}

// cancel takes one prompt out of the queue, or says why it is too late for that. A repeat succeeds.
func (c *Conversation) cancel(turn string) error {
	if turn == "" {
		return api.Errorf(api.CodeUsage, "name the turn to cancel; `hailmux queue %s` lists them", c.pane)
	}
	t, err := c.Turn(turn)
	if err != nil {
		return err
	}
	c.queue.Withdraw(turn, c.now)
	switch state := c.queue.Joined(t).State; {
	case state == api.TurnCancelled:
		return nil
	case state.Ended():
		return api.Errorf(api.CodeRefused, "that prompt has left the queue, and its turn has ended")
	}
	return api.Errorf(api.CodeRefused, "that prompt has been typed, so only an interrupt can stop it")
}

// Waited says how the pane stands, and whether a wait for those states ends
// there. With none, it ends when the agent has stopped.
func (c *Conversation) Waited(states []api.State) (waited api.Waited, ends bool) {
	state := c.stateForWait(states)
	waited = api.Waited{State: state, HeldBy: c.heldBy(), Question: c.status.Question, Error: c.status.Failure}
	named := slices.Contains(states, state)
	switch state {
	case api.StateExited:
		return waited, true
	case api.StateStarting, api.StateWorking:
		return waited, named
	case api.StateQuestion, api.StateSuspended:
		if c.closesMenuFor(c.queue.Next()) {
			return waited, false
		}
		return waited, named || len(states) == 0
	}
	// With work under way or a prompt on its way, a state of rest belongs to the turn before.
	mayStartTurn := c.agent != nil && c.agent.tracker.Fold.MayStartTurn()
	if c.queue.Running() != nil || mayStartTurn {
		return waited, false
	}
	if len(states) == 0 {
		isStuck := waited.HeldBy != "" && waited.HeldBy != api.HeldByMaxWorking
		return waited, c.queue.Next() == nil || isStuck
	}
	return waited, named && c.queue.Next() == nil
}
