package conversation

// EraseText drops what the conversation has of a session's turns that are over,
// and reports whether it had any. Held says that the pane has held that session,
// and last that it has held no other since.
func (c *Conversation) EraseText(session string, held, last bool) (found bool) {
	found = c.queue.EraseText(session, held)
	if !last && c.status.Session != session {
		return found || held
	}
	c.status = c.status.WithoutText()
	if a := c.agent; a != nil {
		a.tracker.Fold.EraseText()
		// While the input box shows it, the keyboard must know it for hailmux's own.
		if !c.HasDraft() {
			a.keyboard.Leftover = ""
		}
	}
	return true
}
