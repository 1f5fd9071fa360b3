package pane

// HasDraft reports whether its agent's input box holds text that was not sent.
func (p *Pane) HasDraft() (has bool) {
	p.do(func() { has = p.talk.HasDraft() })
	return has
}
