package conversation

import (
	"cmp"
	"errors"
	"path/filepath"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/turns"
	"github.com/hailmux/hailmux/panes/internal/typing"
)

const (
	// obstacleWait is how long a draft or a hidden box must last to count as
	// holding the queue. What goes sooner was only a screen behind its hooks.
	obstacleWait = 500 * time.Millisecond
	// maxAttempts bounds the tries at one prompt that nothing visible has disturbed.
	maxAttempts = 5
)

// delivery is how the next prompt has fared so far.
type delivery struct {
	obstacle api.NullString
	since    time.Time
	attempts int
	// typing is the prompt that the keyboard's job is for, or nil.
	typing *turns.Turn
}

// watchObstacle notes what on the screen keeps the next prompt back.
func (c *Conversation) watchObstacle() {
	a := c.agent
	var obstacle api.NullString
	next := c.queue.Next()
	if next != nil && next.State == api.TurnQueued && c.isBetweenTurns() && a.job == nil {
		obstacle = a.keyboard.Obstacle()
	}
	if c.nextSteer() != nil && a.job == nil {
		obstacle = a.keyboard.Obstacle()
	}
	if obstacle != a.delivery.obstacle {
		a.delivery.obstacle = obstacle
		a.delivery.since = c.now
	}
	takesPrompts := c.isBetweenTurns() || c.scene().Steerable()
	if obstacle != "" || !takesPrompts {
		a.delivery.attempts = 0
	}
	if counts := a.delivery.since.Add(obstacleWait); obstacle != "" && c.now.Before(counts) {
		c.wakeAt(counts)
	}
}

func (c *Conversation) isBetweenTurns() bool {
	switch c.status.State {
	case api.StateIdle, api.StateDone, api.StateError:
		return c.queue.Running() == nil && !c.agent.tracker.Fold.MayStartTurn()
	}
	return false
}

// deliverable returns the prompt that can be typed now, or nil.
func (c *Conversation) deliverable() *turns.Turn {
	if c.slot.isHeld {
		return nil
	}
	return c.readyButForSlot()
}

// readyButForSlot returns the prompt that could be typed now if it had a slot, or nil.
func (c *Conversation) readyButForSlot() *turns.Turn {
	next := c.queue.Next()
	if next == nil || next.State != api.TurnQueued {
		return nil
	}
	paneHoldsIt := c.storeError != nil || c.isInForbiddenMode() || c.waitsForLanding() || c.isHandingOff || c.awaitsSwitch
	agentIsReady := c.isBetweenTurns() && c.scene().Resting() && c.agent.keyboard.Obstacle() == ""
	if paneHoldsIt || !agentIsReady {
		return nil
	}
	return next
}

// Forbid holds every prompt while the agent reports a permission mode for which forbids is true.
func (c *Conversation) Forbid(forbids func(mode string) bool) { c.forbids = forbids }

func (c *Conversation) isInForbiddenMode() bool {
	return c.forbids != nil && c.agent != nil && c.forbids(c.agent.tracker.Fold.Status().Mode)
}

// HoldDuring holds every prompt while isLanding is true, so that no turn begins on files that git is changing.
func (c *Conversation) HoldDuring(isLanding func() bool) { c.isLanding = isLanding }

func (c *Conversation) waitsForLanding() bool { return c.isLanding != nil && c.isLanding() }

func (c *Conversation) deliver(t *turns.Turn) {
	a := c.agent
	a.delivery.attempts++
	if a.delivery.attempts > maxAttempts {
		a.delivery.attempts = 0
		c.queue.Fail(t, "the prompt was not sent: the agent's input box cannot be emptied; see `hailmux read "+c.pane+"`", c.now)
		return
	}
	c.addNotices(t)
	a.delivery.typing = t
	c.run(a.keyboard.Send(c.promptOf(t)), func(err error) {
		a.delivery.typing = nil
		switch {
		case errors.Is(err, typing.ErrLater):
			c.queue.Requeue(t)
			return
		case err != nil && !t.State.Ended():
			c.queue.Fail(t, err.Error(), c.now)
		}
		a.delivery.attempts = 0
	})
}

// prompt is a turn as the keyboard sees it.
type prompt struct {
	c      *Conversation
	turn   *turns.Turn
	text   string
	images []string
	steers bool
	entry  int // the number of its last mark in the journal
}

func (c *Conversation) promptOf(t *turns.Turn) *prompt {
	p := &prompt{c: c, turn: t, text: t.Text, steers: t == c.queue.NextSteer()}
	for _, name := range t.ImageFiles {
		p.images = append(p.images, filepath.Join(c.agent.images, name))
	}
	return p
}

func (p *prompt) Images() []string { return p.images }

func (p *prompt) Steers() bool { return p.steers }

func (p *prompt) Text() (string, bool) { return p.text, p.turn.Command }

func (p *prompt) Confirmed() bool { return p.turn.Confirmed() }

// MarkPasted reports false for a prompt that was cancelled or held while the box was emptied.
func (p *prompt) MarkPasted() bool {
	if cmp.Or(p.c.queue.NextSteer(), p.c.queue.Next()) != p.turn {
		return false
	}
	p.c.queue.MarkPasted(p.turn, p.c.now)
	p.entry = p.c.queue.Recorded()
	return true
}

func (p *prompt) MarkSubmitted() {
	p.c.queue.MarkSubmitted(p.turn, p.c.now)
	p.entry = p.c.queue.Recorded()
}

func (p *prompt) Saved() (bool, error) { return p.c.stored >= p.entry, p.c.storeError }

// heldBy says why the queue does not move, if it holds anything.
func (c *Conversation) heldBy() api.NullString {
	if next := c.queue.Next(); next != nil {
		return c.holding(next)
	}
	for _, t := range c.queue.Waiting() {
		if !t.IsScheduled() {
			return t.HeldBy
		}
	}
	return ""
}

// holding says what keeps one prompt from the agent.
func (c *Conversation) holding(t *turns.Turn) api.NullString {
	switch {
	case t.State != api.TurnQueued && t.State != api.TurnSending:
		return ""
	case t.IsScheduled():
		return t.HeldBy
	case c.status.State == api.StateExited && t.State == api.TurnQueued:
		return api.HeldByExit
	case t.HeldBy != "":
		return t.HeldBy
	case c.status.Question != nil && !c.closesMenuFor(t):
		return api.HeldByQuestion
	case c.isInForbiddenMode() && t.State == api.TurnQueued:
		return api.HeldByMode
	case t.State == api.TurnQueued && c.waitsForLanding():
		return api.HeldByLanding
	case c.storeError != nil && t.State == api.TurnQueued:
		return api.HeldByDisk
	case c.waitsForSlot(t):
		return api.HeldByMaxWorking
	case c.agent != nil && c.now.Sub(c.agent.delivery.since) >= obstacleWait:
		return c.agent.delivery.obstacle
	}
	return ""
}
