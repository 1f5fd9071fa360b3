package checkout

// IsLeftTo reports whether no agent works here, and this pane is the first of those that do.
func (c *Checkout) IsLeftTo(pane string) bool {
	c.set.mu.Lock()
	defer c.set.mu.Unlock()
	for other := range c.panes {
		if c.authorOf[other].IsAgent || other < pane {
			return false
		}
	}
	return true
}
