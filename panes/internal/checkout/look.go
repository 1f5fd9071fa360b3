package checkout

import (
	"context"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/git"
)

const (
	// refreshDelay lets a burst of changes end, and is the least time between two looks.
	refreshDelay   = 500 * time.Millisecond
	refreshTimeout = 30 * time.Second
	// maxLooks is how many checkouts ask git at once, as all would when their base moves.
	maxLooks = 4
)

// looker is the goroutine that asks git about one checkout.
type looker struct {
	*Checkout
	standing git.Standing
	// counts is false for a checkout of bare shells, where nothing says when the files have changed.
	counts bool
}

// follow runs git only when woken, so a checkout at rest costs nothing.
func (c *Checkout) follow(looks chan struct{}) {
	l := looker{Checkout: c}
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
		looks <- struct{}{}
		select {
		case <-c.stale: // This look serves the requests that came during the wait too.
		default:
		}
		l.look()
		<-looks
	}
}

func (l *looker) look() {
	ctx, cancel := context.WithTimeout(l.active, refreshTimeout)
	defer cancel()
	place, _ := git.Locate(l.Top)
	if !l.IsAt(place) {
		l.publish(func(status *Status) { status.Gone = true })
		return
	}
	branch := place.Branch(ctx)
	earlier := l.standing
	standing, err := place.Standing(ctx, earlier)
	l.standing = standing
	l.watch(place.Signs(branch, standing.Work))
	l.publish(func(status *Status) {
		status.place = place
		status.Branch = branch
		status.work = &standing.Work
	})

	filesChanged := l.filesChanged.Swap(false)
	if filesChanged {
		l.checker.hints.Notify()
	}
	l.counts = l.counts || filesChanged
	switch {
	case err != nil:
		l.publishTally(nil)
	case l.counts && (filesChanged || !standing.TalliesLike(earlier)):
		l.count(ctx)
	}
}

func (l *looker) count(ctx context.Context) {
	tally, err := l.standing.Tally(ctx)
	if err != nil {
		l.publishTally(nil)
		return
	}
	l.publishTally(&tally)
	inner := l.innerOverlaps(ctx, tally.Paths)
	l.publish(func(status *Status) { status.inner = inner })
}

// publishTally takes nil if git cannot tell.
func (c *Checkout) publishTally(tally *git.Tally) {
	c.set.mu.Lock()
	defer c.set.mu.Unlock()
	var paths []string
	var added, removed *int
	if tally != nil {
		paths = tally.Paths
		added = &tally.Added
		removed = &tally.Removed
	}
	c.update(func(status *Status) {
		status.Added = added
		status.Removed = removed
	})
	if !slices.Equal(paths, c.paths) {
		c.paths = paths
		c.findOverlaps()
	}
}

func (c *Checkout) publish(change func(*Status)) {
	c.set.mu.Lock()
	defer c.set.mu.Unlock()
	c.update(change)
}
