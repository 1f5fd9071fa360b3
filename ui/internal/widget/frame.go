package widget

import (
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/hailmux/hailmux/themes"
)

// EdgeEnds is what an edge keeps for itself: two corners, and a stroke beside each.
const EdgeEnds = 4

// An Edge is the top or the bottom of a frame.
type Edge struct {
	Style       lipgloss.Style
	Pieces      themes.Frame
	Bottom      bool
	Left, Right string // styled labels, let into the two ends
}

// Edge draws an edge. The right label is left out when both do not fit.
func (s *Styles) Edge(e Edge, width int) string {
	stroke := e.Pieces.Horizontal
	leftCorner := e.Pieces.TopLeft
	rightCorner := e.Pieces.TopRight
	if e.Bottom {
		leftCorner = e.Pieces.BottomLeft
		rightCorner = e.Pieces.BottomRight
	}
	room := width - EdgeEnds
	if room < 0 {
		return e.Style.Render(leftCorner + strings.Repeat(stroke, max(width-2, 0)) + rightCorner)
	}
	left := s.edgeLabel(e.Left, room)
	right := s.edgeLabel(e.Right, room)
	if Width(left)+Width(right) > room {
		right = ""
	}
	fill := strings.Repeat(stroke, room-Width(left)-Width(right))
	return e.Style.Render(leftCorner+stroke) + left + e.Style.Render(fill) + right + e.Style.Render(stroke+rightCorner)
}

func (s *Styles) edgeLabel(text string, room int) string {
	if text == "" || room < 3 {
		return ""
	}
	return " " + s.Cut(text, room-2) + " "
}

// LabelWidth is what a label takes of an edge, with the space around it.
func LabelWidth(label string) int {
	if label == "" {
		return 0
	}
	return Width(label) + 2
}

// Box frames the lines of a view or a message. Width is that of the inside. A
// line that is a whole rule is joined to the sides.
func (s *Styles) Box(border lipgloss.Style, title, note string, lines []string, width int) string {
	pieces := s.Glyphs.Frame
	side := border.Render(pieces.Vertical)
	rule := s.Rule(width)
	top := Edge{Style: border, Pieces: pieces, Left: Paint(border.Bold(true), title)}
	bottom := Edge{Style: border, Pieces: pieces, Bottom: true, Right: Paint(s.Muted, note)}

	rows := make([]string, 0, len(lines)+2)
	rows = append(rows, s.Edge(top, width+2))
	for _, line := range lines {
		if line == rule {
			rows = append(rows, border.Render(pieces.TeeLeft+strings.Repeat(pieces.Horizontal, width)+pieces.TeeRight))
		} else {
			rows = append(rows, side+s.Fit(line, width)+side)
		}
	}
	rows = append(rows, s.Edge(bottom, width+2))
	return strings.Join(rows, "\n")
}
