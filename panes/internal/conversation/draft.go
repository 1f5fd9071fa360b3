package conversation

// HasDraft reports whether the agent's input box holds text that was not sent.
// It asks the fold, since the status that is shown follows a scan only at the next Advance.
func (c *Conversation) HasDraft() bool {
	return c.agent != nil && c.agent.tracker.Fold.Status().Draft != ""
}

// WouldLoseDraft reports whether the agent may hold somebody's text, also out of sight. Its own suggestion is none.
func (c *Conversation) WouldLoseDraft() bool {
	return c.agent != nil && c.agent.keyboard.HoldsOthersDraft(c.scene())
}
