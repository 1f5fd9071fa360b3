package sidebar

import (
	"fmt"
	"image"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// A Picture is the sidebar as drawn.
type Picture struct {
	Text   string
	Cursor *image.Point // in the filter, while browsing
	Clocks []*api.Pane  // the panes whose clocks it shows
}

// density is how much each row says.
type density int

const (
	strip   density = iota // a glyph
	compact                // two lines
	roomy                  // also an agent's mode and tokens, and space between projects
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
	lines, clocks := b.drawRows(width, height-len(footer), now)
	b.drawn.EndPicture()
	for i, line := range lines {
		if line == "" {
			lines[i] = widget.Spaces(width)
		}
	}
	picture.Text = strings.Join(append(lines, footer...), "\n")
	picture.Clocks = clocks
	return picture
}

// drawRows returns height lines, and the panes whose clocks show on them.
func (b *Sidebar) drawRows(width, height int, now time.Time) (lines []string, clocks []*api.Pane) {
	s := b.ctx.Styles
	rows := b.rows()
	lines = make([]string, height)
	b.shown = make([]row, height)
	if len(rows) == 0 {
		lines[0] = s.Fit(s.Muted.Render(" No pane matches."), width)
		return lines, nil
	}
	d := densityFor(rows, width, height)
	starts := rowStarts(rows, d)
	overflows := starts[len(rows)] > height
	if overflows {
		height-- // The last line says what is out of sight.
	}
	selected := b.cursorIn(rows)
	b.follow(rows[selected].key(), starts, selected, height)

	var above, below []*api.Pane
	for i, r := range rows {
		top := starts[i] - b.top
		if top+r.height(d) <= 0 {
			above = append(above, b.panesOf(r)...)
			continue
		}
		if top >= height {
			below = append(below, b.panesOf(r)...)
			continue
		}
		for j, line := range b.drawRow(r, d, width, i == selected, now) {
			if y := top + j; y >= 0 && y < height {
				lines[y] = line
				b.shown[y] = r
			}
		}
		if r.pane != nil && d != strip && chrome.HasClock(r.pane) {
			clocks = append(clocks, r.pane)
		}
	}
	if overflows {
		lines[height] = outOfSight(s, above, below, width)
	}
	return lines, clocks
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

// ownBranch reports whether a pane is on another branch than its project, and
// so needs a line to name it.
func (r row) ownBranch() bool {
	return r.pane.Worktree != "" || r.pane.Branch != "" && r.pane.Branch != r.project.branch
}

func (r row) height(d density) int {
	if d == strip || r.pane == nil {
		return 1
	}
	lines := 2
	if r.ownBranch() {
		lines++
	}
	if r.detailed(d) {
		lines++
	}
	if chrome.CheckMark(r.pane).State != "" {
		lines++
	}
	if r.pane.Work != nil && r.pane.Work.PR != nil {
		lines++
	}
	if chrome.HasHazard(r.pane) {
		lines++
	}
	return lines
}

func (r row) detailed(d density) bool { return d == roomy && r.pane.Agent != "" }

func densityFor(rows []row, width, height int) density {
	switch {
	case width <= StripWidth:
		return strip
	case rowStarts(rows, roomy)[len(rows)] <= height:
		return roomy
	}
	return compact
}

// rowStarts returns each row's first line, and then the number of lines in all.
func rowStarts(rows []row, d density) (starts []int) {
	line := 0
	for i, r := range rows {
		if d == roomy && i > 0 && r.pane == nil {
			line++
		}
		starts = append(starts, line)
		line += r.height(d)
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
		return s.Fit(" "+s.Muted.Render(s.Glyphs.Ellipsis)+chrome.UrgentGlyph(s, append(above, below...)), width)
	}
	side := func(arrow string, panes []*api.Pane) string {
		if len(panes) == 0 {
			return ""
		}
		return s.Muted.Render(fmt.Sprintf(" %s %d more ", arrow, len(panes))) + chrome.UrgentGlyph(s, panes) + " "
	}
	return s.Fit(side(s.Glyphs.Up, above)+side(s.Glyphs.Down, below), width)
}

func (b *Sidebar) drawRow(r row, d density, width int, selected bool, now time.Time) []string {
	if r.pane == nil {
		return []string{b.ctx.Styles.Row(b.heading(r.project, width-2), width, selected)}
	}
	look := paneLook{
		Summary:   chrome.Summarize(b.ctx, r.pane, now),
		styles:    b.ctx.Styles,
		width:     width,
		selected:  selected,
		ownBranch: r.ownBranch(),
		detailed:  r.detailed(d),
	}
	if d == strip {
		// With only what the strip shows, the row stays drawn while its clock runs.
		look.Summary = chrome.Summary{State: look.State, Unseen: look.Unseen}
	}
	return b.drawn.Get(look, look.draw)
}

func (b *Sidebar) heading(p *project, width int) string {
	s := b.ctx.Styles
	inStrip := width < StripWidth
	name := s.Heading.Render(chrome.Project(p.panes[0]))
	if !b.isFolded(p) {
		if inStrip {
			return s.Rule(1)
		}
		return s.Cut(name+"  "+s.Muted.Render(plain.Line(string(p.branch))), width)
	}
	// A folded project speaks for its panes.
	arrow := s.Muted.Render(s.Glyphs.Folded)
	urgent := chrome.UrgentGlyph(s, p.panes)
	if inStrip {
		return arrow + urgent
	}
	count := strings.TrimSpace(urgent + " " + s.Muted.Render(fmt.Sprint(len(p.panes))))
	return s.Spread(arrow+" "+name, count, width)
}
