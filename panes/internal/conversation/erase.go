package conversation

import "github.com/hailmux/hailmux/hookstore"

// EraseText drops what the conversation has of a session's turns that are over,
// and reports whether it had any. Set held if the pane has ever held that session,
// and last if it has held no other since.
func (c *Conversation) EraseText(session string, held, last bool) (found bool) {
	found = c.queue.EraseText(session, held)
	isCurrent := last || c.status.Session == session
	if c.agent != nil && (held || isCurrent) {
		c.agent.tracker.ForgetReasons()
	}
	if !isCurrent {
		return found || held
	}
	c.status = c.status.WithoutText()
	c.trouble = hookstore.WithoutCause(c.trouble)
	if a := c.agent; a != nil {
		a.tracker.Fold.EraseText()
		// While the input box shows it, the keyboard must know it for hailmux's own.
		if !c.HasDraft() {
			a.keyboard.Leftover = ""
		}
	}
	return true
}
