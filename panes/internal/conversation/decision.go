package conversation

import (
	"slices"
	"time"
)

// dialogWait is how long a waiting hook's dialog gets to show. An agent that
// holds the dialog back until its hooks have ended must not be kept waiting.
const dialogWait = 1500 * time.Millisecond

// Decision is a hook that waits with a request, so that an answer can name that
// very request and needs no key.
type Decision struct {
	Done bool
	// Output is what the hook should print. It is "" if the answer is left to the dialog.
	Output string

	at    time.Time // when the hook fired
	shown bool
}

// AwaitDecision registers the hook that fired at a time. The caller sets Done if the hook goes away.
func (c *Conversation) AwaitDecision(at time.Time) *Decision {
	if c.agent == nil || c.paused || c.agent.Signals.Decision == nil {
		return &Decision{Done: true}
	}
	decision := &Decision{at: at}
	c.agent.decisions = append(c.agent.decisions, decision)
	return decision
}

// decide gives an answer to the hook of the open question, and reports whether one waited.
func (c *Conversation) decide(allow bool) bool {
	a := c.agent
	request := a.tracker.Fold.OpenRequest()
	for _, decision := range a.decisions {
		if !decision.Done && decision.at.Equal(request) {
			decision.Done = true
			decision.Output = a.Signals.Decision(allow)
			return true
		}
	}
	return false
}

// releaseDecisions lets go of the hooks that nobody can answer through any more.
func (c *Conversation) releaseDecisions() {
	a := c.agent
	for _, decision := range a.decisions {
		decision.shown = decision.shown || a.tracker.Fold.Sight().Dialog != nil
		showBy := decision.at.Add(dialogWait)
		switch {
		case !a.tracker.Fold.HasRequest(decision.at), !decision.shown && !c.now.Before(showBy):
			decision.Done = true
		case !decision.shown:
			c.wakeAt(showBy)
		}
	}
	a.decisions = slices.DeleteFunc(a.decisions, func(decision *Decision) bool { return decision.Done })
}
