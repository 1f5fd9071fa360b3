package chrome

import (
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/layout"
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

// Draw returns the four sides.
func (f *Frame) Draw() []display.Layer {
	s, r := f.Styles, f.Rect
	pieces := s.Glyphs.Frame
	border, _ := s.State(f.State)
	if f.Focused {
		pieces = s.Glyphs.FocusFrame
	} else if f.State != api.StateWorking && !f.State.WantsAttention() {
		border = s.Border
	}
	note := paint(s.Heading, f.Note)
	title := f.title(r.W - 6 - labelWidth(note))
	top := s.Edge(border, pieces.TopLeft, pieces.Horizontal, pieces.TopRight, title, note, r.W)
	left := f.footer()
	setup := paint(s.Muted, s.Dots(f.Model, f.Usage))
	if labelWidth(left)+labelWidth(setup) > r.W-4 {
		setup = paint(s.Muted, f.Usage)
	}
	bottom := s.Edge(border, pieces.BottomLeft, pieces.Horizontal, pieces.BottomRight, left, setup, r.W)
	side := strings.TrimSuffix(strings.Repeat(border.Render(pieces.Vertical)+"\n", max(r.H-2, 0)), "\n")
	return []display.Layer{
		{X: r.X, Y: r.Y + 1, Text: side},
		{X: r.X + r.W - 1, Y: r.Y + 1, Text: side},
		{X: r.X, Y: r.Y, Text: top},
		{X: r.X, Y: r.Y + r.H - 1, Text: bottom},
	}
}

// title gives up its parts one by one until it fits: the state goes last.
func (f *Frame) title(width int) string {
	s := f.Styles
	look, glyph := f.Look(s)
	state := look.Render(strings.TrimSpace(glyph + " " + f.Word))
	name := s.Text.Bold(f.Focused || f.Unseen).Render(f.Name)
	program, topic, when := paint(s.Muted, f.Program), paint(s.Muted, f.Title), paint(s.Muted, f.Clock+f.Ended)
	if f.Word == "" {
		return state + " " + dots(s, name, program)
	}
	for _, parts := range [][]string{{program, name, topic, when}, {program, name, when}, {name, when}} {
		if title := dots(s, append([]string{state}, parts...)...); widget.Width(title) <= width {
			return title
		}
	}
	return dots(s, state, name)
}

func (f *Frame) footer() string {
	s := f.Styles
	if f.Advice != "" {
		return f.Advice
	}
	return dots(s, f.Marked(s), paint(s.Muted, strings.TrimSpace(f.Project+" "+f.Branch)), f.Lines(s))
}

// dots joins styled parts with a muted dot.
func dots(s *widget.Styles, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, s.Muted.Render(" "+s.Glyphs.Dot+" "))
}

// paint styles text, and leaves no text as none.
func paint(style lipgloss.Style, text string) string {
	if text == "" {
		return ""
	}
	return style.Render(text)
}

// labelWidth is what a label takes of an edge, with the space around it.
func labelWidth(label string) int {
	if label == "" {
		return 0
	}
	return widget.Width(label) + 2
}

// Box frames the lines of a view or a message. Width is that of the inside.
func Box(s *widget.Styles, border lipgloss.Style, title, note string, lines []string, width int) string {
	pieces := s.Glyphs.Frame
	side, rule := border.Render(pieces.Vertical), s.Rule(width)
	var b strings.Builder
	b.WriteString(s.Edge(border, pieces.TopLeft, pieces.Horizontal, pieces.TopRight, paint(border.Bold(true), title), "", width+2))
	for _, line := range lines {
		if line == rule {
			b.WriteString("\n" + border.Render(pieces.TeeLeft+strings.Repeat(pieces.Horizontal, width)+pieces.TeeRight))
		} else {
			b.WriteString("\n" + side + s.Fit(line, width) + side)
		}
	}
	b.WriteString("\n" + s.Edge(border, pieces.BottomLeft, pieces.Horizontal, pieces.BottomRight, "", paint(s.Muted, note), width+2))
	return b.String()
}
