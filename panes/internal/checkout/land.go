package checkout

import (
	"context"
	"os"
	"sync"

	"github.com/hailmux/hailmux/internal/git/landing"
)

// landings is the part of a set that keeps landings apart from turns, and from each other.
type landings struct {
	holds  map[string]int // by a checkout's top; needs Set.mu
	queues sync.Map       // by project, a channel that holds a token during a merge
}

// Hold keeps queued prompts from the agents in a checkout, also from those that come later.
func (s *Set) Hold(top string) (release func()) {
	s.addHold(top, 1)
	return func() { s.addHold(top, -1) }
}

func (s *Set) addHold(top string, n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.landings.holds == nil {
		s.landings.holds = map[string]int{}
	}
	s.landings.holds[top] += n
	if s.landings.holds[top] > 0 {
		return
	}
	delete(s.landings.holds, top)
	if c := s.byTop[top]; c != nil {
		for _, changed := range c.panes {
			changed()
		}
	}
}

// IsHeld reports whether prompts must wait. It never waits itself.
func (c *Checkout) IsHeld() bool {
	c.set.mu.Lock()
	defer c.set.mu.Unlock()
	return c.set.landings.holds[c.Top] > 0
}

// ChangeAt is [Checkout.Change] for a checkout that may have no pane.
func (s *Set) ChangeAt(ctx context.Context, top string, change func() error) error {
	s.mu.Lock()
	c := s.byTop[top]
	s.mu.Unlock()
	if c == nil {
		return change()
	}
	return c.Change(ctx, change)
}

// QueueMerge runs merge once no other runs in the project, which would move the base under its check.
func (c *Checkout) QueueMerge(ctx context.Context, merge func() error) error {
	found, _ := c.set.landings.queues.LoadOrStore(c.Project, make(chan struct{}, 1))
	queue := found.(chan struct{})
	select {
	case queue <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { <-queue }()
	return merge()
}

// SetRefusal keeps what a git hook has refused a landing with, or "" if none has.
func (c *Checkout) SetRefusal(text string) { c.refusal.Store(&text) }

// Refusal returns that text.
func (c *Checkout) Refusal() string {
	if text := c.refusal.Load(); text != nil {
		return *text
	}
	return ""
}

// resumeLanding takes up what an earlier server has left: a merge that was cut short, and a pull request.
func (c *Checkout) resumeLanding() {
	c.loadPR()
	if files, err := landing.Open(c.Top, os.Environ()); err == nil && files.NeedsRecovery() {
		// This fails only if the checkout closes first, and then the next owner does it.
		_ = c.Change(c.active, func() error { return files.Recover(c.active) })
	}
}
