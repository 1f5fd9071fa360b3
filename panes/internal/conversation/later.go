package conversation

import "time"

// SendsAt is when the next scheduled prompt is due, by the wall clock, or zero.
func (c *Conversation) SendsAt() time.Time {
	_, next := c.queue.Scheduled()
	return next
}

// ReleaseDue queues the scheduled prompts whose time has come. The owner calls
// it, since only the owner has an alarm that counts the time that the machine sleeps.
func (c *Conversation) ReleaseDue(now time.Time) {
	c.now = now
	c.queue.ReleaseDue(now)
}
