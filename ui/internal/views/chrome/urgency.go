package chrome

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// urgency ranks a pane by how soon a person should look at it.
func urgency(p *api.Pane) int {
	const news = 3 // lifts an unseen result above a working agent
	rank := slices.Index([]api.State{api.StateDone, api.StateError, api.StateWorking}, Shown(p)) + 1
	switch {
	case Shown(p) == api.StateQuestion:
		return 2 * news
	case waits(p):
		return rank + news
	}
	return rank
}

func waits(p *api.Pane) bool {
	return Shown(p) == api.StateQuestion || p.Unseen && Shown(p).WantsAttention()
}

// Urgent returns the glyph of the most urgent of some panes, styled, or "" if
// none has anything to report.
func Urgent(s *widget.Styles, panes []*api.Pane) string {
	if len(panes) == 0 {
		return ""
	}
	most := slices.MaxFunc(panes, func(a, b *api.Pane) int { return urgency(a) - urgency(b) })
	if urgency(most) == 0 {
		return ""
	}
	style, glyph := s.State(most.State)
	return style.Bold(most.Unseen).Render(glyph)
}

// Waiting lists the ids of the panes that wait for a person: questions before
// unseen results, and the oldest of each first.
func Waiting(panes []api.Pane) []string {
	var waiting []*api.Pane
	for i := range panes {
		if waits(&panes[i]) {
			waiting = append(waiting, &panes[i])
		}
	}
	kind := func(p *api.Pane) int {
		if p.State == api.StateQuestion {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(waiting, func(a, b *api.Pane) int { return cmp.Or(kind(a)-kind(b), a.Since.Compare(b.Since)) })
	ids := make([]string, len(waiting))
	for i, p := range waiting {
		ids[i] = p.ID
	}
	return ids
}

// A tally is how many panes are in one state.
type tally struct {
	state  api.State
	count  int
	unseen bool
}

func (t tally) String() string {
	if t.state == api.StateQuestion || t.state == api.StateError {
		return widget.Count(t.count, string(t.state))
	}
	return fmt.Sprint(t.count, " ", t.state)
}

// tallies counts the states worth counting, and leaves out the empty ones.
func tallies(panes []api.Pane) []tally {
	all := []tally{{state: api.StateQuestion}, {state: api.StateError}, {state: api.StateWorking}, {state: api.StateDone}}
	for i := range all {
		for j := range panes {
			if Shown(&panes[j]) == all[i].state {
				all[i].count++
				all[i].unseen = all[i].unseen || panes[j].Unseen
			}
		}
	}
	return slices.DeleteFunc(all, func(t tally) bool { return t.count == 0 })
}

// WindowTitle puts the counts first, where a narrow window's tab still shows them.
func WindowTitle(s *widget.Styles, panes []api.Pane) string {
	var parts []string
	for _, t := range tallies(panes) {
		parts = append(parts, t.String())
	}
	return s.Dots(append(parts, "hailmux")...)
}
