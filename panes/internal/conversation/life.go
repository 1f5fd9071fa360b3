package conversation

import "time"

// Life returns the time of the agent's last sign of progress. It moves too
// often to be published, so it is only given on request.
func (c *Conversation) Life() time.Time {
	if t := c.agent(); t != nil {
		return t.observer.Status().Life
	}
	return c.Status().Since
}
