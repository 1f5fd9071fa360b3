package checkout

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
)

// maxOverlaps is how many other panes a pane's description names.
const maxOverlaps = 20

// SetAgent says whether a pane here runs an agent. It never waits.
func (c *Checkout) SetAgent(pane string, isAgent bool) {
	c.set.mu.Lock()
	defer c.set.mu.Unlock()
	if c.agents[pane] != isAgent {
		c.agents[pane] = isAgent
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

// announceOverlaps tells the checkouts that share files with this one who works here now. It needs set.mu.
func (c *Checkout) announceOverlaps() {
	for other := range c.shared {
		other.publishOverlaps()
	}
}

// publishOverlaps needs set.mu.
func (c *Checkout) publishOverlaps() {
	var overlaps []api.Overlap
	for other, files := range c.shared {
		for _, pane := range other.authors() {
			overlaps = append(overlaps, api.Overlap{Pane: pane, Files: files})
		}
	}
	slices.SortFunc(overlaps, func(a, b api.Overlap) int { return byAge(a.Pane, b.Pane) })
	c.update(func(status *Status) { status.overlaps = overlaps[:min(len(overlaps), maxOverlaps)] })
}

// authors are the panes that a checkout's changes are put down to: its agents. A worktree
// without one has its first pane, which may run an agent that hailmux does not know.
func (c *Checkout) authors() []string {
	panes := slices.SortedFunc(maps.Keys(c.panes), byAge)
	agents := slices.DeleteFunc(slices.Clone(panes), func(pane string) bool { return !c.agents[pane] })
	if len(agents) == 0 && len(panes) > 0 && c.Status().place.IsLinked() {
		return panes[:1]
	}
	return agents
}

// byAge orders the ids of panes, so that p9 comes before p10.
func byAge(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }
