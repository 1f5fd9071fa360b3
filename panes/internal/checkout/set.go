// Package checkout gives each git checkout that a pane works in one owner. The
// owner runs git for all the panes there, and lets one change through at a time.
//
//	set.go        which pane works in which checkout
//	checkout.go   one checkout: its status, and taking turns to change it
//	look.go       asking git for the status
//	watch.go      hearing of commits and merges that are made outside
//	overlaps.go   whose changes a checkout has, and the files that two agents both change
//	check.go      the project's check; check_record.go stores its result, and check_stale.go compares that with the files
//	land.go       keeping a landing apart from turns and other merges; pr.go follows its pull request
package checkout

import (
	"context"
	"sync"

	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/notice"
	"github.com/hailmux/hailmux/panes/internal/timeline"
)

// Set holds the checkouts that panes work in. It is safe for concurrent use.
type Set struct {
	// Timelines outlast the checkouts' owners, since a pane may come back.
	Timelines *timeline.Set
	Dirs      home.Dirs

	checkShells sync.Map // has the proc.ID of each check that runs

	mu    sync.Mutex // is never held while git runs
	byTop map[string]*Checkout

	landings landings

	signsChanged notice.Watchers
	// These are made for the first checkout.
	looks        chan struct{} // holds a token for each checkout that is asking git
	stopWatching context.CancelFunc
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
	if len(s.byTop) == 0 {
		s.start()
	}
	c := s.byTop[place.Top]
	isNew := c == nil || !c.IsAt(place)
	if isNew {
		c = open(s, place)
		s.byTop[place.Top] = c
	}
	if isNew || c.Status().Gone {
		c.wake()
	}
	c.panes[pane] = changed
	c.update(func(status *Status) {
		status.place = place
		status.Branch = branch
		status.Gone = false
	})
	return c
}

// start needs s.mu.
func (s *Set) start() {
	s.byTop = map[string]*Checkout{}
	s.looks = make(chan struct{}, maxLooks)
	ctx, stop := context.WithCancel(context.Background())
	s.stopWatching = stop
	go s.watch(ctx)
}

// Leave takes a pane out of a checkout, which may be nil. The last one closes it.
func (s *Set) Leave(pane string, c *Checkout) {
	if c == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(c.panes, pane)
	delete(c.authorOf, pane)
	if len(c.panes) > 0 {
		c.announceOverlaps()
		if len(c.Status().inner) > 0 {
			c.Refresh()
		}
		return
	}
	if s.byTop[c.Top] == c {
		delete(s.byTop, c.Top)
	}
	c.close()
	c.findOverlaps()
	s.signsChanged.Notify()
	if len(s.byTop) == 0 {
		s.stopWatching()
	}
}
