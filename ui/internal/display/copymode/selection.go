package copymode

import (
	"math"
	"strings"
)

// unit is what a selection is made of.
type unit int

const (
	none unit = iota
	chars
	words
	lines
	block
)

const lineEnd = math.MaxInt32 // a column past any text

// Selection is a range of cells, both ends included.
type Selection struct {
	from, to Pos
	unit     unit
}

// Selection returns what is selected, which may be nothing.
func (m *Mode) Selection(src Source) Selection {
	s := Selection{from: m.anchor, to: m.cursor, unit: m.unit}
	if s.to.before(s.from) {
		s.from, s.to = s.to, s.from
	}
	switch s.unit {
	case words:
		s.from = runEnd(src, s.from, -1, clickClass)
		s.to = runEnd(src, s.to, +1, clickClass)
	case lines:
		s.from = Pos{logicalStart(src, s.from.Line), 0}
		s.to = Pos{logicalEnd(src, s.to.Line), lineEnd}
	case block:
		if s.to.Col < s.from.Col {
			s.from.Col, s.to.Col = s.to.Col, s.from.Col
		}
	case none, chars:
	}
	// The cursor of Emacs stands between characters, so the one under it is left out.
	if m.style == Emacs && (s.unit == chars || s.unit == block) {
		s.to.Col--
	}
	return s
}

// Span is the columns from From up to, but without, To.
type Span struct{ From, To int }

// On returns the selected columns of a line.
func (s Selection) On(line int) Span {
	if s.unit == none || line < s.from.Line || line > s.to.Line {
		return Span{}
	}
	span := Span{0, lineEnd}
	if line == s.from.Line || s.unit == block {
		span.From = s.from.Col
	}
	if line == s.to.Line || s.unit == block {
		span.To = min(s.to.Col, lineEnd-1) + 1
	}
	return span
}

// text joins wrapped rows and drops the blanks at the ends of lines.
func (s Selection) text(src Source) string {
	if s.unit == none {
		return ""
	}
	var all, current strings.Builder
	first, _, end := src.Bounds()
	last := min(s.to.Line, end-1)
	for n := max(s.from.Line, first); n <= last; n++ {
		line := src.Line(n)
		span := s.On(n)
		if line.at(span.From) == "" && span.From > 0 {
			span.From-- // The selection starts in the second half of a wide character.
		}
		from := min(span.From, len(line.Cells))
		to := min(span.To, len(line.Cells))
		for _, cell := range line.Cells[from:to] {
			current.WriteString(cell)
		}
		if !line.Wrapped || s.unit == block || n == last {
			all.WriteString(strings.TrimRight(current.String(), " ") + "\n")
			current.Reset()
		}
	}
	return strings.TrimRight(all.String(), "\n")
}
