package pane

import (
	"context"

	"github.com/hailmux/hailmux/panes/internal/slots"
)

// mustWaitForSlot tells the cap how the pane stands, and reports whether its prompt is held. It runs on the loop.
func (p *Pane) mustWaitForSlot(demand slots.Demand) bool {
	if p.active.Err() != nil { // It has given up its slot, and must not take one again.
		return false
	}
	return p.shared.Slots.Update(p.ID, demand, func() { go p.Reconsider() })
}

// Reconsider has the loop act on a change that no message tells it of, such as one in the config.
func (p *Pane) Reconsider() { p.do(func() {}) }

// linkCaller comes first in a call that opens the pane, queues a prompt or waits for one.
// If the caller is an agent, the cap on working agents must not leave it waiting for ever.
func (p *Pane) linkCaller(ctx context.Context) (done func()) {
	caller := p.shared.Set.Caller(ctx)
	if caller == "" || caller == p.ID {
		return func() {}
	}
	return p.shared.Slots.Link(caller, p.ID)
}
