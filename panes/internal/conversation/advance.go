package conversation

import (
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/clock"
	"github.com/hailmux/hailmux/panes/internal/turns"
	"github.com/hailmux/hailmux/panes/internal/typing"
)

// Effects is what a conversation wants its owner to do.
type Effects struct {
	Keys []engine.Input
	// Repaint asks the agent to draw its whole screen again.
	Repaint bool
	Events  []api.Event
	// Entries go to the journal. [Conversation.Stored] says how that went.
	Entries []turns.Turn
	// Save is set if [Conversation.Save] has something new that the pane's description does not show.
	Save bool
	Read *Read
	// Attention is set when something could not be confirmed, and a person should look.
	Attention bool
	// Limited is set when a piece of work meets its first usage limit.
	Limited bool
	// Deadline is when Advance is due even if no message comes, or zero.
	Deadline time.Time
}

// Advance does all that follows from the messages so far and from the time.
func (c *Conversation) Advance(now time.Time) Effects {
	c.now = now
	if c.agent != nil {
		c.agent.tracker.Tick(now)
		for hasChanged := true; hasChanged; {
			hasChanged = c.step()
		}
		c.requestRead()
		c.wakeAt(c.agent.tracker.Deadline())
		c.wakeAt(c.agent.keyboard.Deadline())
	} else {
		c.askForSlot()
	}
	c.watchLimit()
	c.takeNews()
	effects := c.effects
	c.effects = Effects{}
	return effects
}

// step settles the turns and the state, and then uses the keyboard. It reports
// whether that changed anything, so that another step is needed.
func (c *Conversation) step() bool {
	c.effects.Deadline = time.Time{}
	c.wakeAt(c.queue.Settle(c.agentNow()))
	c.watchUnfinished()
	c.showStatus()
	c.dropToldNotices()
	c.releaseDecisions()
	c.finishCalls()
	if hasChanged := c.advanceKeyboard(); hasChanged {
		return true
	}
	return c.startJob()
}

func (c *Conversation) wakeAt(deadline time.Time) {
	c.effects.Deadline = clock.Earliest(c.effects.Deadline, deadline)
}

// advanceKeyboard reports whether the keyboard had a signal, or finished its job.
func (c *Conversation) advanceKeyboard() bool {
	a := c.agent
	out := a.keyboard.Advance(c.scene())
	for _, signal := range out.Signals {
		a.tracker.Apply(signal, c.now)
	}
	if len(out.Keys) > 0 {
		a.tracker.Stir(c.now)
	}
	c.effects.Keys = append(c.effects.Keys, out.Keys...)
	c.effects.Repaint = c.effects.Repaint || out.Repaint
	c.effects.Save = c.effects.Save || len(out.Keys) > 0
	if a.job == nil || !a.job.Done {
		return len(out.Signals) > 0
	}
	job := a.job
	a.job = nil
	c.effects.Save = true
	a.jobDone(job.Err)
	return true
}

// startJob gives a free keyboard its next job, and reports whether there was one.
func (c *Conversation) startJob() bool {
	a := c.agent
	c.watchObstacle()
	c.askForSlot()
	if a.job != nil || c.paused || c.status.State == api.StateExited {
		return false
	}
	if recheck := a.keyboard.RecheckAt(); c.now.Before(recheck) {
		c.wakeAt(recheck)
	}
	start := c.nextJob()
	if start == nil {
		return false
	}
	if free := a.keyboard.FreeAt(); c.now.Before(free) {
		c.wakeAt(free)
		return false
	}
	start()
	return true
}

// nextJob returns what starts the most urgent job, or nil.
func (c *Conversation) nextJob() func() {
	a := c.agent
	if call := c.nextCall(); call != nil {
		return func() { c.startCall(call) }
	}
	if clock.Due(a.keyboard.RecheckAt(), c.now) {
		return func() { c.run(a.keyboard.Recheck(), func(error) {}) }
	}
	if q := c.trustQuestion(); q != nil && !a.keyboard.Spent(q.ID) {
		return func() { c.acceptTrust(q) }
	}
	if q := c.status.Question; c.closesMenuFor(c.queue.Next()) && !a.keyboard.Spent(q.ID) {
		return func() { c.closeLimitMenu(q) }
	}
	if a.keyboard.CanRestoreDraft() {
		return func() { c.run(a.keyboard.RestoreDraft(), func(error) {}) }
	}
	if t := c.deliverableSteer(); t != nil {
		return func() { c.deliver(t) }
	}
	if t := c.deliverable(); t != nil && (c.isPrepared == nil || c.isPrepared(t.ID)) {
		return func() { c.deliver(t) }
	}
	if c.canOffer() {
		return c.pasteOffer
	}
	return nil
}

func (c *Conversation) run(job *typing.Job, done func(error)) {
	c.agent.job = job
	c.agent.jobDone = done
}

func (c *Conversation) scene() typing.Scene {
	fold := &c.agent.tracker.Fold
	sight := fold.Sight()
	return typing.Scene{
		Status: fold.Status(), Now: c.now, Dialog: sight.Dialog, Box: sight.Box, Picker: sight.Picker,
		DoubtedDialog: fold.DoubtedDialog(), Ending: fold.IsEnding(), ReportsAnswers: fold.ReportsAnswers(),
	}
}

// agentNow describes the agent for the queue.
func (c *Conversation) agentNow() turns.Agent {
	now := turns.Agent{Now: c.now, Pane: c.pane, Session: c.status.Session, HasTranscripts: true}
	a := c.agent
	if a == nil {
		return now
	}
	status := a.tracker.Fold.Status()
	now.Keys = a.keyboard.Keys
	now.Zone = a.zone
	now.Working = status.InTurn || a.tracker.Fold.MayStartTurn()
	now.Asking = status.Question != nil
	now.Covered = a.tracker.Fold.IsCovered()
	now.Typing = a.keyboard.Busy()
	now.HasTranscripts = a.Signals.Mark != nil
	now.Wordless = !now.HasTranscripts && (a.Signals.NoPromptHook || !a.tracker.Fold.HasHooks())
	if status.Session != "" {
		now.Session = status.Session
	}
	if t := c.queue.Sending(); t != nil && t.Command {
		now.InBox = a.keyboard.Shows(t.Text, t.Command)
	} else if t := c.queue.Running(); t != nil && t.End != nil && t.End.Presumed {
		now.InBox = a.keyboard.Shows(t.Text, t.Command)
	}
	return now
}

// takeEdges passes on the starts and ends of turns, as the state machine sees them.
func (c *Conversation) takeEdges(edges []hookstore.Edge) {
	for _, edge := range edges {
		switch edge.Kind {
		case hookstore.TurnStarted:
			c.agent.turnBegan = edge.At
			c.trusting = false
			c.offer = offer{}
			c.trouble = nil
		case hookstore.TurnEnded:
			c.agent.turnsEnded++
		}
		c.queue.Take(edge, c.agentNow())
		c.effects.Save = true
	}
}

// takeNews hands on what has happened in the queue.
func (c *Conversation) takeNews() {
	news := c.queue.TakeNews()
	c.effects.Events = append(c.effects.Events, news.Events...)
	c.effects.Entries = append(c.effects.Entries, news.Entries...)
	for _, text := range news.Absorbed {
		isPrompt := func(taken string) bool { return typing.Quotes(c.agent.keyboard.Keys, taken, text) }
		c.agent.tracker.Apply(hookstore.Steered{IsPrompt: isPrompt}, c.now)
	}
	for _, ended := range news.Ended {
		if c.agent != nil && ended.State != api.TurnCancelled {
			c.takeOutcome(ended)
		}
	}
}

func (c *Conversation) takeOutcome(ended turns.Outcome) {
	a := c.agent
	for _, id := range ended.AgentTurns {
		a.tracker.Apply(hookstore.Finished(id), c.now)
	}
	if ended.LastMessage != "" {
		a.tracker.Apply(hookstore.LastMessage(ended.LastMessage), c.now)
	}
	if ended.Tokens > 0 {
		a.tracker.Apply(hookstore.Usage{Tokens: ended.Tokens, Window: ended.Window}, c.now)
	}
	if ended.State == api.TurnDone && ended.Ours && c.queue.Sending() == nil {
		a.keyboard.Leftover = ""
	}
	if ended.State == api.TurnFailed && a.tracker.Fold.Status().State != api.StateError {
		c.askForAttention(ended.Error)
	}
}

func (c *Conversation) askForAttention(failure *api.Failure) {
	c.trouble = failure
	c.effects.Attention = true
}

// requestRead asks for the transcript when the queue waits for it.
func (c *Conversation) requestRead() {
	a := c.agent
	at, since := c.queue.NextRead()
	hasAnythingToRead := a.Transcripts.Parse != nil || a.Signals.Session != nil
	if a.reading || at.IsZero() || !hasAnythingToRead {
		return
	}
	if c.now.Before(at) {
		c.wakeAt(at)
		return
	}
	a.reading = true
	status := a.tracker.Fold.Status()
	c.effects.Read = &Read{
		Agent: a.Agent, Since: since, Find: !a.tracker.Fold.HasHooks(),
		Session: status.Session, Transcript: status.Transcript,
		IsOwn: c.queue.AwaitedPrompt(a.Keys),
		at:    c.now, process: a,
	}
}
