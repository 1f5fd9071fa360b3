package conversation

import (
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/turns"
)

// Signal takes a title or a status sequence. With no agent running it is dropped.
func (c *Conversation) Signal(signal hookstore.Signal, now time.Time) {
	c.now = now
	if c.agent != nil {
		c.agent.tracker.Apply(signal, now)
	}
}

// Hook takes one of the agent's hooks, which fired at a time.
func (c *Conversation) Hook(hook agent.Hook, at, now time.Time) {
	c.Signal(hookstore.Hook{Hook: hook, At: at}, now)
}

// Scan reads the screen. Call it before any other message whenever there is unread output.
func (c *Conversation) Scan(now time.Time) {
	c.now = now
	if c.agent != nil {
		c.agent.tracker.Scan(now)
	}
}

// IsStreaming reports whether the screen can go unread for a while.
func (c *Conversation) IsStreaming() bool {
	a := c.agent
	if a == nil || a.job != nil || len(a.calls) > 0 || c.queue.Sending() != nil || c.queue.NextSteer() != nil {
		return false
	}
	return a.tracker.IsStreaming(c.now)
}

// ViewMoved says that the pane was resized or scrolled.
func (c *Conversation) ViewMoved() {
	if c.agent != nil {
		c.agent.keyboard.ViewMoved()
	}
}

// Configure gives the settings that may have changed while the agent runs.
func (c *Conversation) Configure(quietAfter time.Duration) {
	if c.agent != nil {
		c.agent.tracker.Fold.QuietAfter = quietAfter
	}
}

// Rebind gives the agent's keys anew, since the user may have changed them.
func (c *Conversation) Rebind(name string, keys agent.Keys) {
	if c.agent != nil && c.agent.Name == name && !c.IsTyping() {
		c.agent.keyboard.Keys = keys
	}
}

// Redefine replaces the running agent's definition. It reports false while hailmux types.
func (c *Conversation) Redefine(a *agent.Agent, now time.Time) bool {
	if c.agent == nil || c.IsTyping() {
		return false
	}
	c.now = now
	c.agent.Agent = a
	c.agent.keyboard.Redefine(a)
	c.agent.tracker.Redefine(a, now)
	return true
}

// Admit is the check on keys from a person or a script. If it returns nil, the
// caller must pass them on at once. byAgent is set for a caller that may not answer questions.
func (c *Conversation) Admit(keys []engine.Input, byAgent bool, now time.Time) error {
	c.now = now
	if c.agent == nil || c.status.State == api.StateExited {
		return nil
	}
	c.agent.tracker.Stir(now)
	c.advanceKeyboard()
	if err := c.refuseAgent(byAgent); err != nil {
		return err
	}
	before := c.agent.keyboard.Save()
	err := c.agent.keyboard.Admit(keys...)
	c.effects.Save = c.effects.Save || c.agent.keyboard.Save() != before
	return err
}

// refuseAgent keeps an agent's keys and answers away from a question.
func (c *Conversation) refuseAgent(byAgent bool) error {
	if scene := c.scene(); byAgent && (scene.Question != nil || scene.Dialog != nil) {
		return api.Errorf(api.CodeRefused, "an agent may not answer the question in pane %s; leave it to a person, who can also set agents_may_answer in the config", c.pane)
	}
	return nil
}

// Stored says that the first count of the entries that were handed out are on
// the disk, and why the rest are not.
func (c *Conversation) Stored(count int, err error) {
	c.stored = count
	c.storeError = err
}

// Read asks for the end of a transcript. The owner does it elsewhere, and
// returns it to [Conversation.HasRead].
type Read struct {
	Agent *agent.Agent
	Since time.Time
	// Find is set if no hook has named the transcript, so it must be found by the process.
	Find bool
	// IsOwn knows the pane's own prompt among those of the agents in its folder.
	IsOwn func(prompt string, at time.Time) bool

	// Session and Transcript may be replaced by what was found.
	Session    string
	Transcript string
	Exchanges  []agent.Exchange

	at      time.Time
	process *running
}

// HasRead takes a finished [Read].
func (c *Conversation) HasRead(read *Read, now time.Time) {
	a := c.agent
	if a != read.process {
		return
	}
	a.reading = false
	reading := turns.Reading{At: read.at, Exchanges: read.Exchanges}
	if read.Find {
		reading.Found = read.Session
	}
	c.queue.Read(reading)
	status := a.tracker.Fold.Status()
	if read.Find && !a.tracker.Fold.HasHooks() && (read.Transcript != status.Transcript || read.Session != status.Session) {
		c.Signal(hookstore.Session{ID: read.Session, Transcript: read.Transcript}, now)
	}
}

// Life returns the time of the agent's last sign of progress. It moves too
// often to be published, so it is only given on request. An agent that waits for a slot has not stalled.
func (c *Conversation) Life(now time.Time) time.Time {
	if c.slot.isHeld {
		return now
	}
	if c.agent != nil {
		return laterOnWallClock(c.agent.tracker.Fold.Status().Life, c.slot.releasedAt)
	}
	return c.status.Since
}

// Explain returns the signals behind the agent's state.
func (c *Conversation) Explain() []api.Reason {
	if c.agent != nil {
		return c.agent.tracker.Explain()
	}
	return nil
}
