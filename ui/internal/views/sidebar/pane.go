package sidebar

import (
	"cmp"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// A paneLook is everything that a pane's row shows.
type paneLook struct {
	chrome.Summary
	styles    *widget.Styles
	width     int
	selected  bool
	ownBranch bool
	detailed  bool
}

func (l paneLook) draw() []string {
	s := l.styles
	room := l.width - 2
	if l.width <= StripWidth {
		style, glyph := l.Look(s)
		return []string{s.Row(style.Render(glyph), l.width, l.selected)}
	}

	// Each line has an aside at its right end. The counts of its work take
	// that of the last line, unless a running clock is there.
	lines := []string{l.headline(room), "  " + l.activity()}
	asides := []string{"", s.Muted.Render(l.Clock)}
	if l.detailed {
		lines = append(lines, "  "+s.Muted.Render(cmp.Or(l.Usage, l.Model, l.Project)))
		asides = append(asides, s.Muted.Render(l.Ended))
	}
	if l.ownBranch {
		lines = append(lines, "  "+s.Accent.Render(l.Branch))
		asides = append(asides, "")
	}
	if changed := l.Work.Counts(s); changed != "" && (len(lines) > 2 || l.Clock == "") {
		asides[len(lines)-1] = changed
	}
	if check := l.Work.Check.Draw(s); check != "" {
		lines = append(lines, "  "+check)
		asides = append(asides, "")
	}
	if pr := l.Work.PR.Draw(s); pr != "" {
		lines = append(lines, "  "+pr)
		asides = append(asides, "")
	}
	if l.Work.Hazard != "" {
		lines = append(lines, "  "+l.Work.StyledHazard(s))
		asides = append(asides, "")
	}
	for i, line := range lines {
		lines[i] = s.Row(s.Spread(line, asides[i], room), l.width, l.selected)
	}
	return lines
}

// headline is the name and the program. Where the name already tells the
// program, the session's title tells the pane from its like.
func (l paneLook) headline(room int) string {
	s := l.styles
	style, glyph := l.Look(s)
	name := style.Render(glyph) + " " + s.Text.Bold(l.Unseen).Render(l.Name)
	if l.Program == "" {
		return name + "  " + s.Muted.Render(l.Title)
	}
	return s.Spread(name, s.Muted.Render(s.Cut(l.Program, room/3+1)), room)
}

func (l paneLook) activity() string {
	s := l.styles
	doing := l.Doing
	if l.Program == "" && doing == l.Title {
		doing = l.Word // The headline has the title already.
	}
	style := s.Muted
	if l.State == api.StateQuestion || l.State == api.StateError {
		style, _ = s.State(l.State)
	}
	if l.Marks == "" {
		return style.Render(doing)
	}
	return l.StyledMarks(s) + s.Muted.Render(" "+s.Glyphs.Dot+" ") + style.Render(doing)
}
