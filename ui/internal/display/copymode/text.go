package copymode

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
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
	s := Selection{m.anchor, m.cursor, m.unit}
	if s.to.before(s.from) {
		s.from, s.to = s.to, s.from
	}
	switch s.unit {
	case words:
		s.from, s.to = runEnd(src, s.from, -1, clickClass), runEnd(src, s.to, +1, clickClass)
	case lines:
		s.from, s.to = Pos{logicalStart(src, s.from.Line), 0}, Pos{logicalEnd(src, s.to.Line), lineEnd}
	case block:
		s.from.Col, s.to.Col = min(s.from.Col, s.to.Col), max(s.from.Col, s.to.Col)
	case none, chars:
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
		line, span := src.Line(n), s.On(n)
		if line.at(span.From) == "" && span.From > 0 {
			span.From--
		}
		for _, cell := range line.Cells[min(span.From, len(line.Cells)):min(span.To, len(line.Cells))] {
			current.WriteString(cell)
		}
		if !line.Wrapped || s.unit == block || n == last {
			all.WriteString(strings.TrimRight(current.String(), " ") + "\n")
			current.Reset()
		}
	}
	return strings.TrimRight(all.String(), "\n")
}

func (l Line) at(col int) string {
	if col >= len(l.Cells) {
		return " "
	}
	return l.Cells[col]
}

// width is the number of columns up to the last that is not blank.
func (l Line) width() int {
	n := len(l.Cells)
	for n > 0 && l.Cells[n-1] == " " {
		n--
	}
	return n
}

func (l Line) indent() int {
	for col, cell := range l.Cells {
		if cell != " " {
			return col
		}
	}
	return 0
}

func logicalStart(src Source, n int) int {
	for first, _, _ := src.Bounds(); n > first && src.Line(n-1).Wrapped; {
		n--
	}
	return n
}

func logicalEnd(src Source, n int) int {
	for _, _, end := src.Bounds(); n < end-1 && src.Line(n).Wrapped; {
		n++
	}
	return n
}

// walker steps from grapheme to grapheme. The end of a line counts as a blank.
type walker struct {
	src  Source
	pos  Pos
	line Line
}

func walkFrom(src Source, p Pos) walker {
	w := walker{src, p, src.Line(p.Line)}
	w.pos.Col = min(p.Col, w.lastCol())
	if w.cell() == "" && w.pos.Col > 0 {
		w.pos.Col--
	}
	return w
}

func (w *walker) cell() string { return w.line.at(w.pos.Col) }

func (w *walker) lastCol() int {
	if w.line.Wrapped {
		return max(len(w.line.Cells)-1, 0)
	}
	return w.line.width()
}

// step moves one grapheme in direction dir, unless the text ends there.
func (w *walker) step(dir int) bool {
	first, _, end := w.src.Bounds()
	switch next := w.pos.Line + dir; {
	case w.pos.Col+dir >= 0 && w.pos.Col+dir <= w.lastCol():
		w.pos.Col += dir
	case next < first || next >= end:
		return false
	case dir > 0:
		*w = walkFrom(w.src, Pos{next, 0})
	default:
		*w = walkFrom(w.src, Pos{next, lineEnd})
	}
	return w.cell() != "" || w.step(dir)
}

// A classifier sorts graphemes; a word is a run of one class.
type classifier func(grapheme string) int

const (
	blank = iota
	letter
	other
)

func wordClass(g string) int {
	switch r, _ := utf8.DecodeRuneInString(g); {
	case unicode.IsSpace(r):
		return blank
	case r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
		return letter
	}
	return other
}

func bigWordClass(g string) int { return min(wordClass(g), letter) }

// clickClass keeps paths and addresses in one piece.
func clickClass(g string) int {
	if strings.ContainsAny(g, "-./~:@%+=?&#") {
		return letter
	}
	return wordClass(g)
}

// runEnd returns the last cell, in direction dir, of the word at p.
func runEnd(src Source, p Pos, dir int, class classifier) Pos {
	w := walkFrom(src, p)
	kind, last := class(w.cell()), w.pos
	for kind != blank && w.step(dir) && class(w.cell()) == kind {
		last = w.pos
	}
	return last
}

// nextWord returns the nearest cell after p, in direction dir, that is not blank.
func nextWord(src Source, p Pos, dir int) Pos {
	for w := walkFrom(src, p); w.step(dir); {
		if wordClass(w.cell()) != blank {
			return w.pos
		}
	}
	return p
}

// paragraph returns the next blank line past some text, in direction dir.
func paragraph(src Source, n, dir int) int {
	first, _, end := src.Bounds()
	for inText := false; n >= first && n < end; n += dir {
		empty := src.Line(n).width() == 0
		if empty && inText {
			break
		}
		inText = !empty
	}
	return n
}
