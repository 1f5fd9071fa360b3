package copymode

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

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

// logicalStart returns the first row of the wrapped line that row n is part of.
func logicalStart(src Source, n int) int {
	first, _, _ := src.Bounds()
	for n > first && src.Line(n-1).Wrapped {
		n--
	}
	return n
}

// logicalEnd returns the last row of the wrapped line that row n is part of.
func logicalEnd(src Source, n int) int {
	_, _, end := src.Bounds()
	for n < end-1 && src.Line(n).Wrapped {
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

// walkFrom starts on the grapheme that is nearest to p in its row.
func walkFrom(src Source, p Pos) walker {
	w := walker{src: src, pos: p, line: src.Line(p.Line)}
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
	col := w.pos.Col + dir
	line := w.pos.Line + dir
	switch {
	case col >= 0 && col <= w.lastCol():
		w.pos.Col = col
	case line < first || line >= end:
		return false
	case dir > 0:
		*w = walkFrom(w.src, Pos{line, 0})
	default:
		*w = walkFrom(w.src, Pos{line, lineEnd})
	}
	if w.cell() == "" {
		return w.step(dir) // This was the second half of a wide character.
	}
	return true
}

// leftOf returns the grapheme before p in its row, or the first.
func leftOf(src Source, p Pos) Pos {
	here := walkFrom(src, p).pos
	return walkFrom(src, Pos{p.Line, max(here.Col-1, 0)}).pos
}

// rightOf returns the grapheme after p. It goes on into the next row only
// where the line wraps.
func rightOf(src Source, p Pos) Pos {
	w := walkFrom(src, p)
	wrapped := w.line.Wrapped
	moved := w.step(+1)
	if moved && (w.pos.Line == p.Line || wrapped) {
		return w.pos
	}
	return p
}

// A classifier sorts graphemes; a word is a run of one class.
type classifier func(grapheme string) int

const (
	blank = iota
	letter
	other
)

func wordClass(g string) int {
	r, _ := utf8.DecodeRuneInString(g)
	switch {
	case unicode.IsSpace(r):
		return blank
	case r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
		return letter
	}
	return other
}

// bigWordClass lets only blanks end a word, as vi's W does.
func bigWordClass(g string) int {
	if wordClass(g) == blank {
		return blank
	}
	return letter
}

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
	kind := class(w.cell())
	last := w.pos
	if kind == blank {
		return last
	}
	for w.step(dir) {
		if class(w.cell()) != kind {
			break
		}
		last = w.pos
	}
	return last
}

// nextWord returns the nearest cell after p, in direction dir, that is not blank.
func nextWord(src Source, p Pos, dir int) Pos {
	w := walkFrom(src, p)
	for w.step(dir) {
		if wordClass(w.cell()) != blank {
			return w.pos
		}
	}
	return p
}

// paragraph returns the next blank line past some text, in direction dir.
func paragraph(src Source, n, dir int) int {
	first, _, end := src.Bounds()
	inText := false
	for ; n >= first && n < end; n += dir {
		empty := src.Line(n).width() == 0
		if empty && inText {
			break
		}
		inText = !empty
	}
	return n
}
