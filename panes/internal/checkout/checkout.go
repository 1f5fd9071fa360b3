package checkout

import (
	"context"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/panes/internal/timeline"
)

// Checkout is the main checkout of a repository, or one of its worktrees.
type Checkout struct {
	Top     string
	Project string
	// Timeline has the snapshots of its files.
	Timeline *timeline.Timeline

	set    *Set
	panes  map[string]func() // needs set.mu
	status atomic.Pointer[Status]
	stale  chan struct{}
	// filesChanged asks the next look to count the lines again.
	filesChanged atomic.Bool
	signs        atomic.Pointer[[]string] // the paths to watch; nil before the first look

	// These are for overlaps, and need set.mu.
	authorOf map[string]Author      // by pane
	paths    []string               // the changed files, sorted
	shared   map[*Checkout][]string // those that other checkouts change too

	// changing holds a token while somebody changes the files or the branch.
	changing chan struct{}
	checker  checker
	pr       prFollower
	refusal  atomic.Pointer[string] // what a git hook last refused a landing with

	active context.Context // ends when the last pane has left
	close  context.CancelFunc
}

// Status is what git last said of a checkout. Nobody changes it.
type Status struct {
	Branch string
	// Added and Removed count lines. They are nil until git has been asked, and if it could not tell.
	Added   *int
	Removed *int
	// work is what git says of the branch. It is nil until git has been asked.
	work     *api.WorkStatus
	overlaps []api.Overlap            // with other checkouts
	inner    map[string][]api.Overlap // between the agents here, by pane
	check    *api.CheckStatus
	pr       *prRecord
	// Gone is set once the folder is no checkout any more.
	Gone bool

	place git.Place
}

// Work returns a pane's `work`, or nil while nothing is known.
func (s *Status) Work(pane string) *api.WorkStatus {
	if s.work == nil {
		return nil
	}
	work := *s.work
	work.Check = s.check
	work.PR = s.PR()
	overlaps := slices.Concat(s.inner[pane], s.overlaps)
	work.Overlaps = append([]api.Overlap{}, overlaps[:min(len(overlaps), maxOverlaps)]...)
	return &work
}

func open(set *Set, place git.Place) *Checkout {
	c := &Checkout{
		Top:      place.Top,
		Project:  place.Project,
		Timeline: set.Timelines.Of(place.Top),
		set:      set,
		panes:    map[string]func(){},
		authorOf: map[string]Author{},
		shared:   map[*Checkout][]string{},
		stale:    make(chan struct{}, 1),
		changing: make(chan struct{}, 1),
		pr:       prFollower{hurry: make(chan struct{}, 1)},
	}
	c.active, c.close = context.WithCancel(context.Background())
	c.status.Store(&Status{})
	c.openChecker()
	go c.resumeLanding()
	go c.follow(set.looks)
	return c
}

// IsAt is false for another folder, and for this one once its repository has moved.
func (c *Checkout) IsAt(place git.Place) bool {
	return place.Top == c.Top && place.Project == c.Project
}

// Status never waits.
func (c *Checkout) Status() *Status { return c.status.Load() }

// Refresh has git asked again soon. It never waits.
func (c *Checkout) Refresh() {
	c.filesChanged.Store(true)
	c.wake()
}

// wake is Refresh for when only git's own files have changed.
func (c *Checkout) wake() {
	select {
	case c.stale <- struct{}{}:
	default:
	}
}

// Change runs change once no other is under way in this checkout.
func (c *Checkout) Change(ctx context.Context, change func() error) error {
	select {
	case c.changing <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { <-c.changing }()
	defer c.Refresh()
	return change()
}

// update publishes a changed copy of the status. It needs set.mu.
func (c *Checkout) update(change func(*Status)) {
	next := *c.Status()
	change(&next)
	if reflect.DeepEqual(&next, c.Status()) {
		return
	}
	c.status.Store(&next)
	for _, changed := range c.panes {
		changed()
	}
}
