package app

import (
	"testing"

	"github.com/hailmux/hailmux/internal/api"
)

func TestHowWorkStandsIsSpeltOut(t *testing.T) {
	for want, work := range map[string]api.WorkStatus{
		"+84 -12 ↑2 ↓1":              {Ahead: new(2), Behind: new(1)},
		"+84 -12 merged":             {Ahead: new(2), Merged: new(true)},
		"conflicts with main":        {Base: "main", Conflicts: []string{"a"}},
		"up.go also in task-2":       {Overlaps: []api.Overlap{{Pane: "p2", Files: []string{"src/up.go"}}}},
		"same files as task-2":       {Overlaps: []api.Overlap{{Pane: "p2", Files: []string{"a", "b"}}}},
		"same files as another pane": {Overlaps: []api.Overlap{{Pane: "p9", Files: []string{"a", "b"}}}},
		"rebase unfinished":          {InProgress: "rebase"},
		"conflicts unresolved":       {Unresolved: []string{"a"}},
	} {
		panes := agents(done, working)
		panes[0].Added = new(84)
		panes[0].Removed = new(12)
		panes[0].Work = &work
		r := newRig(t, 80, 24, panes...)
		r.shows(t, want) // on the frame
		if work.Unfinished() != "" {
			r.hides(t, "✓")
		}

		// With the other pane zoomed in, only the sidebar can say it.
		r = newRig(t, 200, 24, panes...)
		r.do("o", "z")
		r.isOn(t, "p2")
		r.shows(t, want)
	}
}
