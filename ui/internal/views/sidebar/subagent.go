package sidebar

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// The most subagents that are listed under one pane. With more, the last place counts the rest.
const (
	maxListed      = 3
	maxListedRoomy = 5
)

// A subagentLine is everything that one line under a pane shows.
type subagentLine struct {
	chrome.Subagent
	// continues marks the line with the tool of the subagent above.
	continues bool
	// more counts those that are left out, in place of a subagent.
	more int

	styles *widget.Styles
	width  int
	depth  int
}

// subagentLines lists the work behind a pane, with those that ask first.
func subagentLines(p *api.Pane, d density) (lines []subagentLine) {
	if p.StaleSince != nil {
		return nil
	}
	places := maxListed
	if d == roomy {
		places = maxListedRoomy
	}
	listed := p.Subagents
	if len(listed) > places {
		listed = slices.Clone(listed)
		slices.SortStableFunc(listed, func(a, b api.Subagent) int { return askingFirst(a) - askingFirst(b) })
		listed = listed[:places-1]
	}
	for _, sub := range listed {
		shown := chrome.SubagentOf(p, sub)
		// A subagent keeps its second line between tools, so that the rows below stay put.
		if d == roomy && sub.Kind == api.SubagentAgent {
			doing := chrome.Subagent{Doing: cmp.Or(shown.Doing, string(api.StateWorking))}
			shown.Doing = ""
			lines = append(lines, subagentLine{Subagent: shown}, subagentLine{Subagent: doing, continues: true})
		} else {
			lines = append(lines, subagentLine{Subagent: shown})
		}
	}
	if rest := len(p.Subagents) - len(listed); rest > 0 {
		lines = append(lines, subagentLine{more: rest})
	}
	return lines
}

func askingFirst(sub api.Subagent) int {
	if sub.State == api.StateQuestion {
		return 0
	}
	return 1
}

func (l subagentLine) draw() string {
	s := l.styles
	lead := widget.Spaces(2*min(l.depth, maxIndent)+2) + s.Muted.Render(s.Glyphs.Branch) + " "
	room := l.width - 2 - widget.Width(lead)
	var text string
	switch {
	case l.more > 0:
		text = s.Muted.Render(fmt.Sprint(l.more, " more"))
	case l.continues:
		lead = widget.Spaces(widget.Width(lead))
		text = "  " + s.Muted.Render(l.Doing)
	default:
		text = l.describe(room)
	}
	return s.Row(lead+s.Fit(text, max(room, 0)), l.width, false)
}

func (l subagentLine) describe(room int) string {
	s := l.styles
	style, glyph := s.State(l.State)
	name := style.Render(glyph) + " " + s.Text.Render(l.Name)
	if l.Doing != "" {
		return s.Cut(name, room/2) + " " + s.Muted.Render(l.Doing)
	}
	return s.Spread(name, widget.Paint(s.Muted, l.Note), room)
}
