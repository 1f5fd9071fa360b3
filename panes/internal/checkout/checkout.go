package checkout

import (
	"context"
	"reflect"
	"sync/atomic"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
)

const (
	// refreshDelay lets a burst of changes end, and is the least time between two looks.
	refreshDelay   = 500 * time.Millisecond
	refreshTimeout = 30 * time.Second
)

// Checkout is the main checkout of a repository, or one of its worktrees.
type Checkout struct {
	Top     string
	Project string

	set    *Set
	panes  map[string]func() // needs set.mu
	status atomic.Pointer[Status]
	stale  chan struct{}
	// changing holds a token while somebody changes the files or the branch.
	changing chan struct{}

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
	work *api.WorkStatus

	place git.Place
}

// Work returns a pane's `work`, or nil while nothing is known.
func (s *Status) Work() *api.WorkStatus {
	if s.work == nil {
		return nil
	}
	work := *s.work
	return &work
}

func open(set *Set, place git.Place) *Checkout {
	c := &Checkout{
		Top:      place.Top,
		Project:  place.Project,
		set:      set,
		panes:    map[string]func(){},
		stale:    make(chan struct{}, 1),
		changing: make(chan struct{}, 1),
	}
	c.active, c.close = context.WithCancel(context.Background())
	c.status.Store(&Status{})
	go c.follow()
	return c
}

// Status never waits.
func (c *Checkout) Status() *Status { return c.status.Load() }

// Refresh has git asked again soon. It never waits.
func (c *Checkout) Refresh() {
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

// follow runs git only when asked to, so a checkout at rest costs nothing.
func (c *Checkout) follow() {
	for {
		select {
		case <-c.stale:
		case <-c.active.Done():
			return
		}
		select {
		case <-time.After(refreshDelay):
		case <-c.active.Done():
			return
		}
		select {
		case <-c.stale: // This look serves the requests that came during the delay too.
		default:
		}
		c.look()
	}
}

func (c *Checkout) look() {
	ctx, cancel := context.WithTimeout(c.active, refreshTimeout)
	defer cancel()
	place, _ := git.Locate(c.Top)
	changes, err := git.Changed(ctx, c.Top)
	work := c.askWork(ctx)

	c.set.mu.Lock()
	defer c.set.mu.Unlock()
	c.update(func(status *Status) {
		status.work = &work
		if err != nil {
			status.Added = nil
			status.Removed = nil
			return
		}
		status.place = place
		status.Branch = changes.Branch
		status.Added = &changes.Added
		status.Removed = &changes.Removed
	})
}

// askWork leaves out what git cannot tell.
func (c *Checkout) askWork(ctx context.Context) (work api.WorkStatus) {
	base, err := git.BaseBranch(ctx, c.Top)
	if err != nil || base == "" {
		return work
	}
	work.Base = api.NullString(base)
	if ahead, behind, err := git.Distance(ctx, c.Top, base); err == nil {
		work.Ahead = &ahead
		work.Behind = &behind
	}
	return work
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
