package chrome

import (
	"cmp"
	"strings"
	"time"

	"charm.land/lipgloss/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/themes"
	"github.com/hailmux/hailmux/ui/internal/display"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// A Frame is everything that a pane's border shows. Its colour is the state's,
// and focus is its weight.
type Frame struct {
	Summary
	Styles  *widget.Styles
	Rect    layout.Rect
	Focused bool
	Note    string // top right: what the terminal hides of the tab
	Advice  string // bottom left, in place of the details: what to press
}

// A Border is a frame as drawn.
type Border struct {
	Sides []display.Layer
	// ChangesAt is when time alone will change it. It is zero for never.
	ChangesAt time.Time
}

// Draw returns the four sides.
func (f *Frame) Draw() Border {
	r := f.Rect
	border := f.borderStyle()
	pieces := f.Styles.Glyphs.Frame
	if f.Focused {
		pieces = f.Styles.Glyphs.FocusFrame
	}
	side := strings.Repeat(border.Render(pieces.Vertical)+"\n", max(r.H-2, 0))
	side = strings.TrimSuffix(side, "\n")
	top, changesAt := f.top(border, pieces)
	return Border{ChangesAt: changesAt, Sides: []display.Layer{
		{X: r.X, Y: r.Y + 1, Text: side},
		{X: r.X + r.W - 1, Y: r.Y + 1, Text: side},
		{X: r.X, Y: r.Y, Text: top},
		{X: r.X, Y: r.Y + r.H - 1, Text: f.bottom(border, pieces)},
	}}
}

// borderStyle has the state's colour, unless the pane is quiet and out of focus.
func (f *Frame) borderStyle() lipgloss.Style {
	if !f.Focused && f.State != api.StateWorking && !f.State.WantsAttention() {
		return f.Styles.Border
	}
	style, _ := f.Styles.State(f.State)
	return style
}

func (f *Frame) top(border lipgloss.Style, pieces themes.Frame) (line string, changesAt time.Time) {
	const titleSpaces = 2
	note := widget.Paint(f.Styles.Heading, f.Note)
	title, hasAge := f.title(f.Rect.W - widget.EdgeEnds - titleSpaces - widget.LabelWidth(note))
	if hasAge || f.Age == "" {
		changesAt = f.ChangesAt
	}
	return f.Styles.Edge(widget.Edge{Style: border, Pieces: pieces, Left: title, Right: note}, f.Rect.W), changesAt
}

func (f *Frame) bottom(border lipgloss.Style, pieces themes.Frame) string {
	s := f.Styles
	left := f.Advice
	if left == "" {
		left = f.details()
	}
	var right string
	room := f.Rect.W - widget.EdgeEnds
	for _, right = range f.Usage.forms(s) {
		if widget.LabelWidth(left)+widget.LabelWidth(right) <= room {
			break
		}
	}
	if f.Usage.NearlyFull && f.Advice == "" { // The warning counts for more than the details.
		const labelSpaces = 2
		left = s.Cut(left, max(room-widget.LabelWidth(right)-labelSpaces, 0))
	}
	return s.Edge(widget.Edge{Style: border, Pieces: pieces, Bottom: true, Left: left, Right: right}, f.Rect.W)
}

// details gives up the project and then the branch until it fits.
func (f *Frame) details() string {
	const labelSpaces = 2
	s := f.Styles
	marks := s.MutedDots(f.styledMarks(s), f.Work.Check.Draw(s), f.Work.PR.Draw(s), f.Work.StyledHazard(s))
	counts := f.Work.Counts(s)
	for _, place := range []string{strings.TrimSpace(f.Project + " " + f.Branch), f.Branch} {
		details := s.MutedDots(marks, widget.Paint(s.Muted, place), counts)
		if widget.Width(details) <= f.Rect.W-widget.EdgeEnds-labelSpaces || marks+counts == "" {
			return details
		}
	}
	return s.MutedDots(marks, counts)
}

// title gives up its parts one by one until it fits. The state and the name stay.
func (f *Frame) title(width int) (title string, hasAge bool) {
	s := f.Styles
	look, glyph := f.Look(s)
	state := look.Render(strings.TrimSpace(glyph + " " + f.Word))
	name := s.Text.Bold(f.Focused || f.Unseen).Render(f.Name)
	program := widget.Paint(s.Muted, f.Program)
	if f.Word == "" {
		return state + " " + s.MutedDots(name, cmp.Or(widget.Paint(s.Muted, f.Command), program)), false
	}
	topic := widget.Paint(s.Muted, f.Title)
	if f.Pressing && f.Plain && f.Doing != f.Word {
		topic = look.Render(s.Cut(f.Doing, width/2))
	}
	when := widget.Paint(s.Muted, f.Age)
	for _, parts := range [][]string{
		{state, program, name, topic, when},
		{state, program, name, when},
		{state, name, when},
	} {
		if title := s.MutedDots(parts...); widget.Width(title) <= width {
			return title, true
		}
	}
	return s.MutedDots(state, name), false
}
