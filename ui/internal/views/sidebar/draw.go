package sidebar

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/clock"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// A Picture is the sidebar as drawn.
type Picture struct {
	Text   string
	Cursor *image.Point // in the filter, while browsing
	// ChangesAt is when time alone will change it. It is zero for never.
	ChangesAt time.Time
}

// density is how much each row says.
type density int

const (
	strip   density = iota // a glyph and a few letters
	tight                  // two lines, and subagents only under the selected pane
	compact                // also a line for each subagent
	roomy                  // also a line for its tool, and space between projects
)

// Draw returns the sidebar in full, or the strip at StripWidth.
func (b *Sidebar) Draw(width, height int, now time.Time) Picture {
	s := b.ctx.Styles
	var picture Picture
	var footer []string
	if b.browsing {
		filter, cursor := b.filter.Line(s, "", 0, height-1, width)
		footer = []string{" " + s.Rule(width-2) + " ", filter}
		picture.Cursor = cursor
	}
	lines, changesAt := b.drawRows(width, height-len(footer), now)
	b.drawn.EndPicture()
	b.drawnUnder.EndPicture()
	for i, line := range lines {
		if line == "" {
			lines[i] = widget.Spaces(width)
		}
	}
	picture.Text = strings.Join(append(lines, footer...), "\n")
	picture.ChangesAt = changesAt
	return picture
}

// drawRows returns height lines, and when time alone will change them.
func (b *Sidebar) drawRows(width, height int, now time.Time) (lines []string, changesAt time.Time) {
	s := b.ctx.Styles
	rows := b.rows()
	lines = make([]string, height)
	b.shown = make([]row, height)
	if len(rows) == 0 {
		lines[0] = s.Fit(s.Muted.Render(" No pane matches."), width)
		return lines, time.Time{}
	}
	d := densityFor(rows, width, height)
	selected := b.cursorIn(rows)
	starts := rowStarts(rows, d, selected)
	overflows := starts[len(rows)] > height
	if overflows {
		height-- // The last line says what is out of sight.
	}
	b.follow(rows[selected].key(), starts, selected, height)

	var above, below []*api.Pane
	for i, r := range rows {
		top := starts[i] - b.top
		if top+r.height(d, i == selected) <= 0 {
			above = append(above, b.panesOf(r)...)
			continue
		}
		if top >= height {
			below = append(below, b.panesOf(r)...)
			continue
		}
		drawn, agesAt := b.drawRow(r, d, width, i == selected, now)
		for j, line := range drawn {
			if y := top + j; y >= 0 && y < height {
				lines[y] = line
				b.shown[y] = r
			}
		}
		if top >= 0 { // Only a row's first line has an age.
			changesAt = clock.Earliest(changesAt, agesAt)
		}
	}
	if overflows {
		lines[height] = outOfSight(s, above, below, width)
	}
	return lines, changesAt
}

// panesOf lists the panes that a row stands for.
func (b *Sidebar) panesOf(r row) []*api.Pane {
	switch {
	case r.pane != nil:
		return []*api.Pane{r.pane}
	case b.isFolded(r.project):
		return r.project.panes
	}
	return nil
}

// subagentLines returns the lines under a row.
func (r row) subagentLines(d density, selected bool) []subagentLine {
	if r.pane == nil || d == strip || d == tight && !selected {
		return nil
	}
	return subagentLines(r.pane, d)
}

func (r row) height(d density, selected bool) int {
	if d == strip || r.pane == nil {
		return 1
	}
	return 2 + len(r.subagentLines(d, selected))
}

// densityFor picks the most that can be said with every row in sight.
func densityFor(rows []row, width, height int) density {
	if width <= StripWidth {
		return strip
	}
	for _, d := range []density{roomy, compact} {
		if rowStarts(rows, d, -1)[len(rows)] <= height {
			return d
		}
	}
	return tight
}

// rowStarts returns each row's first line, and then the number of lines in all.
func rowStarts(rows []row, d density, selected int) (starts []int) {
	line := 0
	for i, r := range rows {
		if d == roomy && i > 0 && r.pane == nil {
			line++
		}
		starts = append(starts, line)
		line += r.height(d, i == selected)
	}
	return append(starts, line)
}

// follow scrolls to the selected row when that changes, and otherwise leaves
// the list where the wheel put it.
func (b *Sidebar) follow(key string, starts []int, selected, height int) {
	if key != b.followed {
		b.followed = key
		b.top = widget.Clamp(b.top, starts[selected+1]-height, starts[selected]-1)
	}
	total := starts[len(starts)-1]
	b.top = widget.Clamp(b.top, 0, total-height)
}

// outOfSight counts the panes beyond each end, with the most urgent state there.
func outOfSight(s *widget.Styles, above, below []*api.Pane, width int) string {
	if width <= StripWidth {
		hidden := slices.Concat(above, below)
		return s.Fit(s.Muted.Render(fmt.Sprintf(" +%d ", len(hidden)))+chrome.UrgentGlyph(s, hidden), width)
	}
	side := func(arrow string, panes []*api.Pane) string {
		if len(panes) == 0 {
			return ""
		}
		return s.Muted.Render(fmt.Sprintf(" %s %d more ", arrow, len(panes))) + chrome.UrgentGlyph(s, panes) + " "
	}
	return s.Fit(side(s.Glyphs.Up, above)+side(s.Glyphs.Down, below), width)
}

// drawRow returns a row's lines, and when time alone will change them.
func (b *Sidebar) drawRow(r row, d density, width int, selected bool, now time.Time) (lines []string, changesAt time.Time) {
	s := b.ctx.Styles
	if r.pane == nil {
		return []string{s.Row(b.heading(r.project, width-2), width, selected)}, time.Time{}
	}
	look := paneLook{Summary: chrome.Summarize(b.ctx, r.pane, now), styles: s, width: width, selected: selected, depth: r.depth}
	if d == strip {
		// With only what the strip shows, the row stays drawn as the pane ages.
		look.Summary = chrome.Summary{Name: look.Name, State: look.State, Unseen: look.Unseen}
	}
	if d == tight && !selected {
		look.unlisted = len(r.pane.Subagents)
	}
	lines = slices.Clip(b.drawn.Get(look, look.draw))
	for _, line := range r.subagentLines(d, selected) {
		line.styles = s
		line.width = width
		line.depth = r.depth
		lines = append(lines, b.drawnUnder.Get(line, line.draw))
	}
	return lines, look.ChangesAt
}

func (b *Sidebar) heading(p *project, width int) string {
	s := b.ctx.Styles
	inStrip := width < StripWidth
	name := s.Heading.Render(chrome.Project(p.panes[0]))
	if !b.isFolded(p) {
		if inStrip {
			return s.Cut(name, width)
		}
		return s.Spread(name, widget.Paint(s.Muted, s.Cut(plain.Line(string(p.branch)), width/2)), width)
	}
	// A folded project speaks for its panes.
	arrow := s.Muted.Render(s.Glyphs.Folded)
	urgent := chrome.UrgentGlyph(s, p.panes)
	if inStrip {
		return s.Fit(arrow+s.Heading.Render(initials(chrome.Project(p.panes[0]))), width-1) + urgent
	}
	count := strings.TrimSpace(urgent + " " + s.Muted.Render(fmt.Sprint(len(p.panes))))
	return s.Spread(arrow+" "+name, count, width)
}
