package sidebar

import (
	"fmt"
	"image"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/plain"
	"github.com/hailmux/hailmux/internal/wire"
	"github.com/hailmux/hailmux/ui/internal/chrome"
	"github.com/hailmux/hailmux/ui/internal/view"
)

// A Picture is the sidebar as drawn.
type Picture struct {
	Text    string
	Cursor  *image.Point // in the filter, while browsing
	Ticking []*wire.Pane // those whose clocks it shows
}

// Draw returns the sidebar in full, or the strip at StripWidth.
func (b *Sidebar) Draw(width, height int, now time.Time) Picture {
	s, strip := b.ctx.Styles, width <= StripWidth
	var picture Picture
	var footer []string
	if b.browsing {
		b.filter.Placeholder = "type to filter"
		field, column := b.filter.Draw(s, width-4)
		footer = []string{" " + s.Rule(width-2) + " ", " " + s.Heading.Render(s.Glyphs.Prompt) + " " + field + " "}
		picture.Cursor = &image.Point{X: 3 + column, Y: height - 1}
		height = max(height-len(footer), 1)
	}

	rows := b.rows()
	selected := b.cursorIn(rows)
	starts, total := place(rows, strip, height)
	if total > height {
		height-- // for the line that says what is out of sight
	}
	b.follow(rows, starts, selected, total, height)

	lines := make([]string, height)
	b.shown = make([]row, height)
	var above, below []*wire.Pane
	for i, r := range rows {
		at := starts[i] - b.top
		switch {
		case at+r.height(strip) <= 0:
			above = append(above, b.covers(r)...)
		case at >= height:
			below = append(below, b.covers(r)...)
		default:
			for j, line := range b.drawRow(r, width, i == selected, now) {
				if at+j >= 0 && at+j < height {
					lines[at+j], b.shown[at+j] = line, r
				}
			}
			if r.pane != nil && !strip && chrome.Ticking(r.pane) {
				picture.Ticking = append(picture.Ticking, r.pane)
			}
		}
	}
	b.drawn.Turn()
	if len(rows) == 0 && b.browsing {
		lines[0] = s.Fit(s.Muted.Render(" No pane matches."), width)
	}
	if total > height {
		lines = append(lines, outOfSight(s, above, below, width))
	}
	for i, line := range lines {
		if line == "" {
			lines[i] = view.Spaces(width)
		}
	}
	picture.Text = strings.Join(append(lines, footer...), "\n")
	return picture
}

// covers lists the panes that a row stands for.
func (b *Sidebar) covers(r row) []*wire.Pane {
	switch {
	case r.pane != nil:
		return []*wire.Pane{r.pane}
	case b.isFolded(r.project):
		return r.project.panes
	}
	return nil
}

// ownBranch reports whether a pane is on another branch than its project, and
// so needs a line to name it.
func (r row) ownBranch() bool {
	return r.pane.Worktree != "" || r.pane.Branch != "" && r.pane.Branch != r.project.branch
}

func (r row) height(strip bool) int {
	switch {
	case strip || r.pane == nil:
		return 1
	case r.ownBranch():
		return 3
	}
	return 2
}

// place returns each row's first line. Projects get a blank line between them
// if everything still fits.
func place(rows []row, strip bool, height int) (starts []int, total int) {
	for _, spaced := range []bool{!strip, false} {
		starts, total = starts[:0], 0
		for i, r := range rows {
			if spaced && i > 0 && r.pane == nil {
				total++
			}
			starts, total = append(starts, total), total+r.height(strip)
		}
		if total <= height {
			break
		}
	}
	return starts, total
}

// follow scrolls to the selected row when that changes, and otherwise leaves
// the list where the wheel put it.
func (b *Sidebar) follow(rows []row, starts []int, selected, total, height int) {
	if len(rows) > 0 && rows[selected].key() != b.followed {
		b.followed = rows[selected].key()
		end := append(starts, total)[selected+1]
		b.top = max(min(b.top, starts[selected]-1), end-height)
	}
	b.top = max(min(b.top, total-height), 0)
}

// outOfSight counts the panes beyond each end, with the most urgent state there.
func outOfSight(s *view.Styles, above, below []*wire.Pane, width int) string {
	if width <= StripWidth {
		return s.Fit(" "+s.Muted.Render(s.Glyphs.Ellipsis)+chrome.Urgent(s, append(above, below...)), width)
	}
	side := func(arrow string, panes []*wire.Pane) string {
		if len(panes) == 0 {
			return ""
		}
		return s.Muted.Render(fmt.Sprintf(" %s %d more ", arrow, len(panes))) + chrome.Urgent(s, panes) + " "
	}
	return s.Fit(side(s.Glyphs.Up, above)+side(s.Glyphs.Down, below), width)
}

func (b *Sidebar) drawRow(r row, width int, selected bool, now time.Time) []string {
	if r.pane == nil {
		return []string{b.ctx.Styles.Row(b.heading(r.project, width-2), width, selected)}
	}
	look := paneLook{chrome.Summarize(b.ctx, r.pane, now), b.ctx.Styles, width, selected, r.ownBranch()}
	if width <= StripWidth {
		look.Summary = chrome.Summary{State: look.State, Unseen: look.Unseen}
	}
	return b.drawn.Get(look, look.draw)
}

func (b *Sidebar) heading(p *project, width int) string {
	s := b.ctx.Styles
	name := chrome.Project(p.panes[0])
	urgent := ""
	if b.isFolded(p) {
		urgent = chrome.Urgent(s, p.panes)
	}
	switch {
	case width < StripWidth && urgent != "":
		return s.Muted.Render(s.Glyphs.Folded) + urgent
	case width < StripWidth && b.isFolded(p):
		return s.Muted.Render(s.Glyphs.Folded)
	case width < StripWidth:
		return s.Rule(1)
	case b.isFolded(p):
		count := strings.TrimSpace(urgent + " " + s.Muted.Render(fmt.Sprint(len(p.panes))))
		return s.Spread(s.Muted.Render(s.Glyphs.Folded)+" "+s.Heading.Render(name), count, width)
	}
	return s.Cut(s.Heading.Render(name)+"  "+s.Muted.Render(plain.Line(string(p.branch))), width)
}

// A paneLook is everything that a pane's row shows.
type paneLook struct {
	chrome.Summary
	styles              *view.Styles
	width               int
	selected, ownBranch bool
}

func (l paneLook) draw() []string {
	s, room := l.styles, l.width-2
	style, glyph := l.Look(s)
	if l.width <= StripWidth {
		return []string{s.Row(style.Render(glyph), l.width, l.selected)}
	}

	program := ""
	if l.Program != l.Name {
		program = s.Muted.Render(s.Cut(l.Program, room/3+1))
	}
	doing := s.Muted.Render(l.Doing)
	if l.State == wire.StateQuestion || l.State == wire.StateError {
		doing = style.Bold(false).Render(l.Doing)
	}
	if l.Marks != "" {
		doing = s.Warning.Render(l.Marks) + " " + doing
	}
	aside := l.Lines(s)
	if l.Clock != "" {
		aside = s.Muted.Render(l.Clock)
	} else if l.ownBranch {
		aside = ""
	}

	lines := []string{
		s.Spread(style.Render(glyph)+" "+s.Text.Bold(l.Unseen).Render(l.Name), program, room),
		s.Spread("  "+doing, aside, room),
	}
	if l.ownBranch {
		lines = append(lines, s.Spread("  "+s.Accent.Render(l.Branch), l.Lines(s), room))
	}
	for i, line := range lines {
		lines[i] = s.Row(line, l.width, l.selected)
	}
	return lines
}
