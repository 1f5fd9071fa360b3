package checkout

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/project"
	"github.com/hailmux/hailmux/internal/sys/notice"
	"github.com/hailmux/hailmux/internal/sys/truepath"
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
	stopWatching := func() {}
	_ = notice.Each(c.active, c.checker.hints.Add, func() error {
		stopWatching()
		select {
		case <-time.After(checkSettle):
		case <-c.active.Done():
			return c.active.Err()
		}
		if last := c.Status().check; last.HasVerdict() && !last.Stale {
			stopWatching = c.watchCheckedFiles().Close
		}
		c.compareCheck(c.active)
		return nil
	})
	stopWatching()
}

// watchCheckedFiles does what it can. A change that goes unheard is still found
// at the agent's next step, and before the result is used.
func (c *Checkout) watchCheckedFiles() *watch.Watcher {
	ctx, cancel := context.WithTimeout(c.active, refreshTimeout)
	defer cancel()
	ignored, err := git.IgnoredPaths(ctx, c.Top)
	// The state folder may be inside the checkout, and each comparison writes to it.
	skipped := map[string]bool{filepath.Join(c.Top, ".git"): true, truepath.Of(c.set.Dirs.State): true}
	for _, path := range ignored {
		skipped[path] = true
	}
	w := watch.New(func(change watch.Change) {
		if !skipped[change.Path] { // A server's log must not keep git busy.
			c.checker.hints.Notify()
		}
	})
	w.Path(project.File(c.Project))
	w.Content(project.File(c.Project))
	if err == nil {
		watchTree(w, c.Top, skipped)
	}
	return w
}

// watchTree watches empty folders too, and does not enter another repository.
func watchTree(w *watch.Watcher, top string, skipped map[string]bool) {
	left := maxFolderWatches
	if !watch.NamesEntries {
		left = maxOpenWatches
	}
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case left == 0:
			return fs.SkipAll
		case err != nil: // It has gone, or is not ours to read.
		case entry.IsDir() && path != top && (skipped[path] || isRepository(path)):
			return fs.SkipDir
		case entry.IsDir(), !watch.NamesEntries && entry.Type().IsRegular() && !skipped[path]:
			w.Content(path)
			left--
		}
		return nil
	})
}

func isRepository(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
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
