package conversation

import "time"

// Hush lets a key sequence finish, and lets no other begin. It is for a server
// that is about to leave, and must still pass on the hook that ends the sequence.
func (c *Conversation) Hush() {
	if t := c.agent(); t != nil {
		select {
		case t.keyboard <- struct{}{}: // and never give it back
		case <-t.ctx.Done():
		case <-time.After(detachGrace):
		}
	}
}
