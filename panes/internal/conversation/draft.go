package conversation

// HasDraft reports whether the agent's input box holds text that was not sent.
func (c *Conversation) HasDraft() bool { return c.agent != nil && c.status.Draft != "" }
