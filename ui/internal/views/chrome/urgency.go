package chrome

import (
	"fmt"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// How soon a person should look at a pane, from never to at once.
const (
	nothingToReport = iota
	seenResult
	seenError
	working
	unseenResult
	unseenError
	asking
)

func urgency(p *api.Pane) int {
	state := ShownState(p)
	switch {
	case state == api.StateQuestion:
		return asking
	// A pane can work on after an interrupt that it did not confirm.
	case p.Unseen && (state == api.StateError || state == api.StateWorking && p.Error != nil):
		return unseenError
	case state == api.StateDone && p.Unseen:
		return unseenResult
	case state == api.StateWorking:
		return working
	case state == api.StateError:
		return seenError
	case state == api.StateDone:
		return seenResult
	}
	return nothingToReport
}

// UrgentGlyph returns the glyph of the most urgent of some panes, styled, or "" if
// none has anything to report.
func UrgentGlyph(s *widget.Styles, panes []*api.Pane) string {
	if len(panes) == 0 {
		return ""
	}
	most := slices.MaxFunc(panes, func(a, b *api.Pane) int { return urgency(a) - urgency(b) })
	if urgency(most) == nothingToReport {
		return ""
	}
	style, glyph := s.State(ShownState(most))
	return style.Bold(most.Unseen).Render(glyph)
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

// draw writes the state's glyph and a text, in the state's style.
func (t tally) draw(s *widget.Styles, text string) string {
	style, glyph := s.State(t.state)
	return style.Bold(t.unseen).Render(glyph + " " + text)
}

// tallies counts the states worth counting, and leaves out the empty ones.
func tallies(panes []api.Pane) []tally {
	all := []tally{{state: api.StateQuestion}, {state: api.StateError}, {state: api.StateWorking}, {state: api.StateDone}}
	for i := range all {
		for j := range panes {
			if ShownState(&panes[j]) == all[i].state {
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
