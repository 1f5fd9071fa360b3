package conversation

import (
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/clock"
	"github.com/hailmux/hailmux/panes/internal/turns"
)

const (
	// clockMargin allows for a clock that is a little ahead of the model's.
	clockMargin = 2 * time.Second
	// ownStartWait is how long an agent that was waiting by itself gets to begin, once it no longer says so.
	ownStartWait = 10 * time.Second
	// realWork is how long a turn with no answer must have run for its limit to count as a new one.
	realWork = 5 * time.Minute
)

// retryPauses are the least times between tries that meet the same limit. After the last, a person decides.
var retryPauses = [...]time.Duration{time.Minute, 5 * time.Minute, 15 * time.Minute, time.Hour}

// limitWait is what is to happen about the usage limit that stopped one piece of work.
type limitWait struct {
	// Origin is the turn that began the work, and Turn the last that met a limit.
	Origin string `json:"origin"`
	Turn   string `json:"turn"`
	// Wanted is set if the work is to go on when the limit ends, and At is when that is tried next.
	Wanted bool      `json:"wanted,omitempty"`
	At     time.Time `json:"at,omitzero"`
	// Tries counts the tries in a row that came after the limit's end, and still met it.
	Tries int `json:"tries,omitempty"`
}

// limited returns the unfinished turn if a usage limit ended it, or nil.
func (c *Conversation) limited() *turns.Turn {
	if t := c.unfinished(); t != nil && t.Limit != nil {
		return t
	}
	return nil
}

// watchLimit takes note of each turn that a usage limit ends.
func (c *Conversation) watchLimit() {
	c.watchOwnWait()
	t, wait := c.limited(), &c.limitWait
	if t == nil || t.ID == wait.Turn {
		return
	}
	c.effects.Save = true
	if t.Origin() != wait.Origin {
		*wait = limitWait{Origin: t.Origin(), Turn: t.ID}
		c.effects.Limited = true
		return
	}
	cameEarly := c.cameBeforeEnd(t, wait.Turn)
	wait.Turn = t.ID
	wait.At = time.Time{}
	switch {
	case !wait.Wanted || t.Limit.Until.IsZero():
		wait.Wanted = false
	case didWork(t):
		wait.Tries = 0
		wait.At = laterOnWallClock(safelyAfter(t), c.now.Add(retryPauses[0]))
	case cameEarly:
		wait.At = safelyAfter(t)
	case wait.Tries < len(retryPauses):
		wait.At = laterOnWallClock(safelyAfter(t), c.now.Add(retryPauses[wait.Tries]))
		wait.Tries++
	default:
		wait.Wanted = false
		c.effects.Attention = true
	}
}

// cameBeforeEnd reports whether a try began while the limit of an earlier turn was known to last. Only a person asks for that.
func (c *Conversation) cameBeforeEnd(try *turns.Turn, earlierID string) bool {
	earlier := c.queue.ByID(earlierID)
	return earlier != nil && earlier.Limit != nil && try.From.Before(earlier.Limit.Until)
}

func didWork(t *turns.Turn) bool {
	ranLong := t.StartedAt != nil && t.EndedAt.Sub(*t.StartedAt) > realWork
	return t.Response != "" || ranLong
}

// safelyAfter is the first time at which a turn's limit is surely over.
func safelyAfter(t *turns.Turn) time.Time {
	if t.Limit.Rough {
		return t.Limit.Until.Add(time.Minute + clockMargin)
	}
	return t.Limit.Until.Add(clockMargin)
}

// laterOnWallClock returns the later time as one of the wall clock, which goes on while the machine sleeps.
func laterOnWallClock(a, b time.Time) time.Time { return clock.Later(a, b).Round(0) }

// watchOwnWait follows whether the agent says that it will go on by itself.
func (c *Conversation) watchOwnWait() {
	a := c.agent
	if a == nil {
		return
	}
	sight := a.tracker.Fold.Sight()
	if sight.Box == nil { // A panel hides the notice, and calls nothing off.
		return
	}
	if a.waitsItself && !sight.WaitsForLimit {
		a.mayStartUntil = c.now.Add(ownStartWait).Round(0)
	}
	a.waitsItself = sight.WaitsForLimit
}

func (c *Conversation) agentWaitsItself() bool { return c.agent != nil && c.agent.waitsItself }

// ContinueAfterLimit has the unfinished turn continued when its usage limit ends, and returns that turn.
func (c *Conversation) ContinueAfterLimit() (*turns.Turn, error) {
	if earlier := c.queue.Continuation(); earlier != nil {
		return earlier, nil
	}
	t, err := c.continuable()
	switch {
	case err != nil:
		return nil, err
	case t.Limit == nil:
		return nil, api.Errorf(api.CodeRefused, "no usage limit ended the last turn, so there is no end to wait for; continue it now")
	case t.Limit.Until.IsZero():
		return nil, api.Errorf(api.CodeRefused, "the agent has not said when its usage limit ends; continue it once it has ended")
	}
	if c.ContinuesAt().IsZero() || !c.limitWait.Wanted {
		c.limitWait = limitWait{Origin: t.Origin(), Turn: t.ID, Wanted: true, At: safelyAfter(t)}
		c.effects.Save = true
	}
	return t, nil
}

// CallOff takes back a continuation that has not been typed, and returns the turn that stays unfinished.
func (c *Conversation) CallOff(now time.Time) (*turns.Turn, error) {
	c.now = now
	queued := c.queue.Continuation()
	wasPlanned := !c.ContinuesAt().IsZero() || queued != nil && queued.State == api.TurnQueued
	c.dropContinuation()
	t := c.unfinished()
	switch {
	case t != nil && c.agentWaitsItself():
		return nil, api.Errorf(api.CodeRefused, "%s goes on by itself; press Esc in its pane to call that off", c.agent.Label)
	case t == nil || !wasPlanned:
		return nil, api.Errorf(api.CodeRefused, "nothing waits to be continued in this pane")
	}
	return t, nil
}

// dropContinuation takes back one that is planned, or queued and not yet typed.
func (c *Conversation) dropContinuation() {
	c.StopWaiting()
	if queued := c.queue.Continuation(); queued != nil {
		c.queue.Withdraw(queued.ID, c.now)
	}
}

// StopWaiting leaves it to a person to go on after a usage limit.
func (c *Conversation) StopWaiting() {
	if c.limitWait.Wanted {
		c.limitWait.Wanted = false
		c.limitWait.At = time.Time{}
		c.effects.Save = true
	}
}

// ContinuesAt is when a turn that met a usage limit goes on with nobody asking, or zero.
func (c *Conversation) ContinuesAt() time.Time {
	t := c.limited()
	switch {
	case t == nil || c.status.State == api.StateExited:
		return time.Time{}
	case c.agentWaitsItself():
		return t.Limit.Until
	case t.ID != c.limitWait.Turn:
		return time.Time{}
	}
	return c.limitWait.At
}

// DueAt is when the owner should continue that turn, by the wall clock. It is zero while the agent sees to that.
func (c *Conversation) DueAt() time.Time {
	at := c.ContinuesAt()
	switch {
	case at.IsZero() || c.agentWaitsItself() || c.paused:
		return time.Time{}
	case c.agent != nil:
		return laterOnWallClock(at, c.agent.mayStartUntil)
	}
	return at
}

// describeUnfinished fills in what a pane says of a turn that was cut short.
func (c *Conversation) describeUnfinished(p *api.Pane) {
	t := c.unfinished()
	p.CutOff = t != nil && t.CutOff
	// A continuation that a second restart has overtaken waits for its agent to be resumed.
	isStranded := c.status.State == api.StateSuspended && c.queue.Continuation() != nil
	p.Unfinished = t != nil && (isStranded || c.whyNotContinue() == "")
	p.Limited = t != nil && t.Limit != nil
	p.LimitedUntil = nil
	p.ContinuesAt = nil
	if !p.Limited {
		return
	}
	if until := t.Limit.Until; !until.IsZero() {
		p.LimitedUntil = new(until.Local())
	}
	if at := c.ContinuesAt(); !at.IsZero() {
		p.ContinuesAt = new(at.Local())
	}
}
