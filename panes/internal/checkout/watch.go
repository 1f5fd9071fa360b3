package checkout

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/watch"
)

// settleTime lets one git command finish replacing its files.
const settleTime = 50 * time.Millisecond

// watch names the paths that tell of a commit, a merge or a move of this checkout.
func (c *Checkout) watch(signs []string) {
	if known := c.signs.Swap(&signs); known == nil || !slices.Equal(*known, signs) {
		c.set.signsChanged.Notify()
	}
}

// watch wakes each checkout whose signs have changed, until ctx ends. One watcher serves them all.
func (s *Set) watch(ctx context.Context) {
	var stamps map[*Checkout]uint64
	hasWarned := false
	watch.Follow(ctx, settleTime, s.signsChanged.Add, func(w *watch.Watcher) {
		before := stamps
		stamps = s.watchSigns(w)
		for c, stamp := range stamps {
			if stamp != before[c] {
				c.noteProgress()
				c.wake()
			}
		}
		if err := w.Err(); err != nil && !hasWarned {
			hasWarned = true
			slog.Warn("a commit made outside hailmux shows only when a pane's state changes", "error", err)
		}
	})
}

// watchSigns returns each checkout's stamp, which it takes once the watches are in place.
func (s *Set) watchSigns(w *watch.Watcher) map[*Checkout]uint64 {
	s.mu.Lock()
	checkouts := slices.Collect(maps.Values(s.byTop))
	s.mu.Unlock()

	stamps := map[*Checkout]uint64{}
	watched := map[string]bool{}
	for _, c := range checkouts {
		signs := c.signs.Load()
		if signs == nil {
			continue
		}
		for _, path := range *signs {
			if !watched[path] {
				watched[path] = true
				w.Path(path)
			}
		}
		stamps[c] = git.Stamp(*signs)
	}
	return stamps
}

// noteProgress shows a rebase or a merge that has stopped without waiting
// for git, so that the turn which began it does not end as a success.
func (c *Checkout) noteProgress() {
	place, _ := git.Locate(c.Top)
	c.publish(func(status *Status) {
		if place.InProgress() != "" && status.work != nil {
			status.work = new(*status.work)
			status.work.InProgress = api.NullString(place.InProgress())
		}
	})
}
