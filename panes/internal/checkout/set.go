// Package checkout gives each git checkout that a pane works in one owner. The
// owner runs git for all the panes there, and lets one change through at a time.
//
//	set.go        which pane works in which checkout
//	checkout.go   one checkout: its status, and taking turns to change it
package checkout

import (
	"context"
	"sync"

	"github.com/hailmux/hailmux/internal/git"
)

// Set holds the checkouts that panes work in. It is safe for concurrent use, and
// the zero value is empty.
type Set struct {
	mu    sync.Mutex // is never held while git runs
	byTop map[string]*Checkout
}

// Branch returns the branch at a place. It asks git only if that is not known.
func (s *Set) Branch(ctx context.Context, place git.Place) string {
	s.mu.Lock()
	c := s.byTop[place.Top]
	s.mu.Unlock()
	if c != nil {
		if status := c.Status(); status.place == place {
			return status.Branch
		}
	}
	return place.Branch(ctx)
}

// Enter adds a pane to the checkout at a place, which has that branch. Changed is
// called after each new status until [Set.Leave], and must not block. Enter never waits.
func (s *Set) Enter(pane string, place git.Place, branch string, changed func()) *Checkout {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.byTop[place.Top]
	if c == nil {
		c = open(s, place)
		if s.byTop == nil {
			s.byTop = map[string]*Checkout{}
		}
		s.byTop[place.Top] = c
	}
	c.panes[pane] = changed
	c.update(func(status *Status) {
		status.place = place
		status.Branch = branch
	})
	return c
}

// Leave takes a pane out of a checkout, which may be nil. The last one closes it.
func (s *Set) Leave(pane string, c *Checkout) {
	if c == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(c.panes, pane)
	if len(c.panes) == 0 {
		delete(s.byTop, c.Top)
		c.close()
	}
}
