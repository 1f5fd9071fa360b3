package checkout

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
)

// maxOverlaps is how many other panes a pane's description names.
const maxOverlaps = 20

// Author is what overlaps need to know of a pane.
type Author struct {
	IsAgent bool
	Attempt string // as in [api.Pane]
}

// SetAuthor says what a pane here is now. It never waits.
func (c *Checkout) SetAuthor(pane string, author Author) {
	c.set.mu.Lock()
	defer c.set.mu.Unlock()
	if c.authorOf[pane] != author {
		c.authorOf[pane] = author
		c.announceOverlaps()
	}
}

// findOverlaps compares this checkout's changed files with those of the project's others. It needs set.mu.
func (c *Checkout) findOverlaps() {
	for _, other := range c.set.byTop {
		if other == c || other.Project != c.Project {
			continue
		}
		// A look may end after its checkout has closed.
		files := git.FirstFiles(git.Common(c.paths, other.paths))
		if len(files) == 0 || c.active.Err() != nil {
			delete(c.shared, other)
			delete(other.shared, c)
		} else {
			c.shared[other] = files
			other.shared[c] = files
		}
		other.publishOverlaps()
	}
	c.publishOverlaps()
}

// announceOverlaps tells this checkout, and those that share files with it, who works here now. It needs set.mu.
func (c *Checkout) announceOverlaps() {
	c.publishOverlaps()
	for other := range c.shared {
		other.publishOverlaps()
	}
}

// publishOverlaps needs set.mu.
func (c *Checkout) publishOverlaps() {
	var overlaps []api.Overlap
	for other, files := range c.shared {
		if c.isRivalOf(other) {
			continue
		}
		for _, pane := range other.authors() {
			overlaps = append(overlaps, api.Overlap{Pane: pane, Files: files})
		}
	}
	slices.SortFunc(overlaps, func(a, b api.Overlap) int { return byAge(a.Pane, b.Pane) })
	c.update(func(status *Status) { status.overlaps = overlaps })
}

// isRivalOf reports whether two checkouts hold attempts at one prompt. Those are meant
// to change the same files, and only one of them is kept. It needs set.mu.
func (c *Checkout) isRivalOf(other *Checkout) bool {
	for _, ours := range c.authorOf {
		for _, theirs := range other.authorOf {
			if ours.Attempt != "" && ours.Attempt == theirs.Attempt {
				return true
			}
		}
	}
	return false
}

// innerOverlaps finds the changed files that several agents in this one checkout
// have had a turn at since the last commit. It is nil if git cannot tell.
func (l *looker) innerOverlaps(ctx context.Context, changed []string) map[string][]api.Overlap {
	l.set.mu.Lock()
	agents := l.authors()
	l.set.mu.Unlock()
	if len(agents) < 2 || len(changed) == 0 {
		return nil
	}
	since, err := l.standing.CommittedAt(ctx)
	if err != nil {
		return nil
	}
	var writers []string
	paths := map[string][]string{}
	for _, pane := range agents {
		own, err := l.Timeline.ChangedBy(ctx, pane, since)
		if err == nil && len(own) > 0 {
			writers = append(writers, pane)
			paths[pane] = git.Common(own, changed)
		}
	}
	overlaps := map[string][]api.Overlap{}
	for i, first := range writers {
		for _, second := range writers[i+1:] {
			if files := git.FirstFiles(git.Common(paths[first], paths[second])); len(files) > 0 {
				overlaps[first] = append(overlaps[first], api.Overlap{Pane: second, Files: files})
				overlaps[second] = append(overlaps[second], api.Overlap{Pane: first, Files: files})
			}
		}
	}
	return overlaps
}

// authors are the panes that a checkout's changes are put down to: its agents. A worktree
// without one has its first pane, which may run an agent that hailmux does not know.
func (c *Checkout) authors() []string {
	panes := slices.SortedFunc(maps.Keys(c.panes), byAge)
	agents := slices.DeleteFunc(slices.Clone(panes), func(pane string) bool { return !c.authorOf[pane].IsAgent })
	if len(agents) == 0 && len(panes) > 0 && c.Status().place.IsLinked() {
		return panes[:1]
	}
	return agents
}

// byAge orders the ids of panes, so that p9 comes before p10.
func byAge(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }

// IsLeftTo reports whether no agent works here, and this is the oldest of the panes that do.
func (c *Checkout) IsLeftTo(pane string) bool {
	c.set.mu.Lock()
	defer c.set.mu.Unlock()
	for other := range c.panes {
		if c.authorOf[other].IsAgent || byAge(other, pane) < 0 {
			return false
		}
	}
	return true
}
