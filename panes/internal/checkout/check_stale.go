package checkout

import (
	"context"
	"time"

	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/project"
	"github.com/hailmux/hailmux/internal/sys/watch"
)

const (
	// checkSettle lets an editor finish saving before the files are compared.
	checkSettle = 200 * time.Millisecond
	// maxFolderWatches leaves most of the system's watches to other programs.
	maxFolderWatches = 10_000
	// maxOpenWatches is for a system where each file needs a watch, and each watch a descriptor.
	maxOpenWatches = 1000
)

// followCheckedFiles keeps a result's Stale true to the files. They are watched only
// while it is fresh. A stale one is compared again whenever git is asked anyway,
// since an undo can bring its files back.
func (c *Checkout) followCheckedFiles() {
	watch.Follow(c.active, checkSettle, c.checker.hints.Add, func(w *watch.Watcher) {
		if last := c.Status().check; last.HasVerdict() && !last.Stale {
			c.watchCheckedFiles(w)
		} else {
			w.Close() // A user has only so many.
		}
		c.compareCheck(c.active)
	})
}

// watchCheckedFiles does what it can. A change that goes unheard is still found
// at the agent's next step, and before the result is used.
func (c *Checkout) watchCheckedFiles(w *watch.Watcher) {
	w.Path(project.File(c.Project))
	w.Content(project.File(c.Project))
	left := maxFolderWatches
	if !watch.NamesEntries {
		left = maxOpenWatches
	}
	ctx, cancel := context.WithTimeout(c.active, refreshTimeout)
	defer cancel()
	_ = git.WalkUnignored(ctx, c.Top, func(path string, isFolder bool) bool {
		if isFolder || !watch.NamesEntries {
			w.Content(path)
			left--
		}
		return left > 0
	})
}

// compareCheck finds out whether the last result still holds.
func (c *Checkout) compareCheck(ctx context.Context) {
	c.checker.mu.Lock()
	last := c.checker.last
	c.checker.mu.Unlock()
	if last == nil || !last.Result.HasVerdict() {
		return
	}
	stale := !c.isCurrent(ctx, last.Subject)

	c.checker.mu.Lock()
	defer c.checker.mu.Unlock()
	// Whatever has replaced the record meanwhile has seen later files.
	if c.checker.last == last && stale != last.Result.Stale && ctx.Err() == nil {
		record := *last
		record.Result.Stale = stale
		c.showCheck(record)
	}
}

// isCurrent is false too if git cannot tell.
func (c *Checkout) isCurrent(ctx context.Context, subject checkSubject) bool {
	now, err := c.checkSubject(ctx)
	return err == nil && now == subject
}
