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
	Text    string
	Cursor  *image.Point // in the filter, while browsing
	Ticking []*api.Pane  // those whose clocks it shows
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
		footer = []string{" " + s.Rule(width-2) + " ", ""}
		footer[1], picture.Cursor = b.filter.Line(s, "", 0, height-1, width)
	}
	lines := b.drawRows(&picture, width, height-len(footer), now)
	b.drawn.Turn()
	for i, line := range lines {
		if line == "" {
			lines[i] = widget.Spaces(width)
		}
	}
	picture.Text = strings.Join(append(lines, footer...), "\n")
	return picture
}

func (b *Sidebar) drawRows(picture *Picture, width, height int, now time.Time) []string {
	s, rows := b.ctx.Styles, b.rows()
	lines := make([]string, height)
	b.shown = make([]row, height)
	if len(rows) == 0 {
		lines[0] = s.Fit(s.Muted.Render(" No pane matches."), width)
		return lines
	}
	d := densityFor(rows, width, height)
	starts := place(rows, d)
	if starts[len(rows)] > height {
		height-- // the last line says what is out of sight
	}
	selected := b.cursorIn(rows)
	b.follow(rows[selected].key(), starts, selected, height)

	var above, below []*api.Pane
	for i, r := range rows {
		switch at := starts[i] - b.top; {
		case at+r.height(d) <= 0:
			above = append(above, b.covers(r)...)
		case at >= height:
			below = append(below, b.covers(r)...)
		default:
			for j, line := range b.drawRow(r, d, width, i == selected, now) {
				if at+j >= 0 && at+j < height {
					lines[at+j], b.shown[at+j] = line, r
				}
			}
			if r.pane != nil && d != strip && chrome.Ticking(r.pane) {
				picture.Ticking = append(picture.Ticking, r.pane)
			}
		}
	}
	if height < len(lines) {
		lines[height] = outOfSight(s, above, below, width)
	}
	return lines
}

// covers lists the panes that a row stands for.
func (b *Sidebar) covers(r row) []*api.Pane {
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
	return lines
}

func (r row) detailed(d density) bool { return d == roomy && r.pane.Agent != "" }

func densityFor(rows []row, width, height int) density {
	switch {
	case width <= StripWidth:
		return strip
	case place(rows, roomy)[len(rows)] <= height:
		return roomy
	}
	return compact
}

// place returns each row's first line, and then the number of lines in all.
func place(rows []row, d density) (starts []int) {
	line := 0
	for i, r := range rows {
		if d == roomy && i > 0 && r.pane == nil {
			line++
		}
		starts, line = append(starts, line), line+r.height(d)
	}
	return append(starts, line)
}

// follow scrolls to the selected row when that changes, and otherwise leaves
// the list where the wheel put it.
func (b *Sidebar) follow(key string, starts []int, selected, height int) {
	if key != b.followed {
		b.followed = key
		b.top = max(min(b.top, starts[selected]-1), starts[selected+1]-height)
	}
	b.top = max(min(b.top, starts[len(starts)-1]-height), 0)
}

// outOfSight counts the panes beyond each end, with the most urgent state there.
func outOfSight(s *widget.Styles, above, below []*api.Pane, width int) string {
	if width <= StripWidth {
		return s.Fit(" "+s.Muted.Render(s.Glyphs.Ellipsis)+chrome.Urgent(s, append(above, below...)), width)
	}
	side := func(arrow string, panes []*api.Pane) string {
		if len(panes) == 0 {
			return ""
		}
		return s.Muted.Render(fmt.Sprintf(" %s %d more ", arrow, len(panes))) + chrome.Urgent(s, panes) + " "
	}
	return s.Fit(side(s.Glyphs.Up, above)+side(s.Glyphs.Down, below), width)
}

func (b *Sidebar) drawRow(r row, d density, width int, selected bool, now time.Time) []string {
	if r.pane == nil {
		return []string{b.ctx.Styles.Row(b.heading(r.project, width-2), width, selected)}
	}
	look := paneLook{chrome.Summarize(b.ctx, r.pane, now), b.ctx.Styles, width, selected, r.ownBranch(), r.detailed(d)}
	if d == strip {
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
