package vt

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"github.com/hailmux/hailmux/engine/internal/grid"
)

// printASCII prints the run of printable ASCII that starts p, and returns its length.
func (e *Emulator) printASCII(p []byte) int {
	text := p[:printableRun(p)]
	switch charset := e.charsets[e.shift&1]; {
	case e.insert || charset != 0 || e.sides.narrowed:
		for _, b := range text {
			e.put(e.pen.WithRune(translate(charset, b), 1))
		}
	case e.x+len(text) <= e.cols:
		e.lines[e.y].Print(e.x, text, e.pen)
		e.x += len(text)
	default:
		for rest := text; len(rest) > 0; {
			if e.x == e.cols {
				e.overflow(1)
			}
			n := min(len(rest), e.cols-e.x)
			e.lines[e.y].Print(e.x, rest[:n], e.pen)
			e.x += n
			rest = rest[n:]
		}
	}
	e.graphemeOpen = true
	e.mayJoinNext = false
	return len(text)
}

// printableRun counts the leading bytes from ' ' to '~', eight at a time.
func printableRun(p []byte) int {
	const ones = 0x0101010101010101
	const highBits = 0x8080808080808080
	i := 0
	for ; i+8 <= len(p); i += 8 {
		word := binary.LittleEndian.Uint64(p[i:])
		// A byte gets its high bit if it is beyond ASCII, below ' ', or DEL.
		others := (word | (word - ' '*ones) | (word + ones)) & highBits
		if others != 0 {
			return i + bits.TrailingZeros64(others)/8
		}
	}
	for i < len(p) && isPrintable(p[i]) {
		i++
	}
	return i
}

// lineDrawing is DEC's special graphics set, from '_' to '~'.
var lineDrawing = [...]rune{
	' ', '◆', '▒', '␉', '␌', '␍', '␊', '°', '±', '␤', '␋', '┘', '┐', '┌', '└', '┼',
	'⎺', '⎻', '─', '⎼', '⎽', '├', '┤', '┴', '┬', '│', '≤', '≥', 'π', '≠', '£', '·',
}

func translate(charset, b byte) rune {
	switch {
	case charset == '0' && b >= '_':
		return lineDrawing[b-'_']
	case charset == 'A' && b == '#':
		return '£'
	default:
		return rune(b)
	}
}

// printUnicode prints the whole runes beyond ASCII that start p, and returns
// their length. Each byte that is not UTF-8 prints as U+FFFD.
func (e *Emulator) printUnicode(p []byte) int {
	i := 0
	for i < len(p) && p[i] >= utf8.RuneSelf {
		line := e.lines[e.y]
		takesThreeBytes := p[i]>>4 == 0xe
		if takesThreeBytes && !e.mayJoinNext && e.x == len(line.Cells) && !e.sides.narrowed {
			if n := line.AppendRunes(p[i:], e.pen, e.cols); n > 0 {
				i += n
				e.x = len(line.Cells)
				e.graphemeOpen = true
				continue
			}
		}
		r, size := utf8.DecodeRune(p[i:])
		if size == 1 && !utf8.FullRune(p[i:]) {
			break
		}
		i += size
		e.printRune(r)
	}
	return i
}

func (e *Emulator) printRune(r rune) {
	class := grid.ClassOf(r)
	if e.mayJoinNext || class&grid.MayJoinPrevious != 0 {
		if joined := e.join(r, class); joined {
			return
		}
	}
	if class.Width() == 0 {
		return
	}
	e.put(e.pen.WithRune(r, class.Width()))
	e.graphemeOpen = true
	e.mayJoinNext = class&grid.MayJoinNext != 0
}

// join adds r to the grapheme before the cursor, if it continues it. A grapheme
// grows in its cell, so it does not matter how its runes were split.
func (e *Emulator) join(r rune, class grid.Class) bool {
	if e.x == 0 || (!e.graphemeOpen && class.Width() > 0) {
		return false
	}
	if e.table.NeedsSweep() {
		e.sweep()
	}
	x, before := e.cellBeforeCursor()
	joined, ok := grid.Join(e.table, before, r)
	if !ok {
		return false
	}
	e.mayJoinNext = class&grid.MayJoinNext != 0 || (e.mayJoinNext && class.Width() == 0)
	line := e.lines[e.y]
	if joined.Width() == before.Width() {
		line.Replace(x, joined)
		return true
	}
	// The grapheme has become wide, so it is printed again and may wrap.
	e.x = x
	e.sides.wrapWaits = false
	if e.insert && !e.besideRegion() {
		line.Delete(x, 1, e.rightEdge(), grid.Cell{})
	}
	e.put(joined)
	return true
}

func (e *Emulator) cellBeforeCursor() (x int, c grid.Cell) {
	line := e.lines[e.y]
	x = e.x - 1
	if line.At(x).Width() == 0 {
		x--
	}
	return x, line.At(x)
}

// put writes one cell at the cursor, and moves on.
func (e *Emulator) put(c grid.Cell) {
	if e.sides.narrowed {
		e.putBetweenMargins(c)
		return
	}
	if e.x+c.Width() > e.cols {
		e.overflow(c.Width())
	}
	e.place(c, e.cols)
}

// place writes a cell that fits before the edge, and moves on.
func (e *Emulator) place(c grid.Cell, edge int) {
	width := c.Width()
	line := e.lines[e.y]
	if e.insert && !e.besideRegion() {
		line.Insert(e.x, width, edge, grid.Cell{})
	}
	cells := line.Open(e.x, e.x+width)
	cells[0] = c
	if width == 2 {
		cells[1] = c.Tail()
	}
	e.x += width
}

// overflow finds a place for a cell that the row has no room for.
func (e *Emulator) overflow(width int) {
	if !e.autowrap {
		e.x = e.cols - width
		return
	}
	line := e.lines[e.y]
	line.EraseFrom(e.x, e.cols, grid.Cell{})
	line.Extend(e.x)
	line.Wrapped = e.y == e.bottom || e.y < e.rows-1
	e.x = 0
	e.index(grid.Cell{})
}

// repeat is REP, for at most a row of copies.
func (e *Emulator) repeat(n int) {
	_, c := e.cellBeforeCursor()
	for range min(n, e.cols) {
		e.put(c)
	}
}
