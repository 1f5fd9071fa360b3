package views

import (
	"fmt"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/truepath"
)

// Progress changes when a pane may have changed its files.
func Progress(p api.Pane) string {
	if p.Added == nil || p.Removed == nil {
		return fmt.Sprint(p.State, p.Since)
	}
	return fmt.Sprint(p.State, p.Since, *p.Added, *p.Removed)
}

// Neighbours returns the other panes in a pane's worktree.
func Neighbours(pane api.Pane, all []api.Pane) (others []api.Pane) {
	for _, p := range all {
		isThere := pane.Worktree != "" && truepath.Within(p.Cwd, string(pane.Worktree))
		if p.ID != pane.ID && p.Host == pane.Host && isThere {
			others = append(others, p)
		}
	}
	return others
}
