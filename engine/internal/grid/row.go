package grid

import (
	"encoding/binary"
	"sync/atomic"
)

// A Row is one row of a screen or of its scrollback.
type Row struct {
	// Cells may stop short of the screen's width: the rest is blank.
	Cells []Cell
	// Table holds the cells' long graphemes and links.
	Table *Table
	// Stamp names the content of a screen row: two rows with one stamp look
	// the same, wherever they stand. It is 0 in the scrollback.
	Stamp uint64
	// Wrapped says that the text goes on in the next row. Cells then fills the
	// width, less one column if a wide character did not fit there.
	Wrapped bool
}

// At returns the cell in column x.
func (r Row) At(x int) Cell {
	if x < 0 || x >= len(r.Cells) {
		return Cell{}
	}
	return r.Cells[x]
}

// String returns the row's text. Trailing blanks are cut unless it is wrapped.
func (r Row) String() string { return string(r.AppendText(nil)) }

// AppendText appends what String returns.
func (r Row) AppendText(dst []byte) []byte {
	cells := r.Cells
	for !r.Wrapped && len(cells) > 0 && cells[len(cells)-1].IsBlank() {
		cells = cells[:len(cells)-1]
	}
	for _, c := range cells {
		dst = r.Table.AppendText(dst, c)
	}
	return dst
}

// A Line is a Row that can be edited. Editing clears its stamp.
type Line struct{ Row }

var lastStamp atomic.Uint64

// Stamped returns the row, with a new stamp if it has changed.
func (l *Line) Stamped() Row {
	if l.Stamp == 0 {
		l.Stamp = lastStamp.Add(1)
	}
	return l.Row
}

// Content returns the cells that matter: all of a wrapped row's, and of any
// other's all but the trailing blanks in the default style.
func Content(r Row) []Cell {
	cells := r.Cells
	for !r.Wrapped && len(cells) > 0 && cells[len(cells)-1] == (Cell{}) {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// Open returns the cells from column from up to column to, which the caller
// must overwrite. Wide characters that the ends cut in half are erased.
func (l *Line) Open(from, to int) []Cell {
	l.Stamp = 0
	l.eraseWideAcross(from)
	l.eraseWideAcross(to)
	if to > len(l.Cells) {
		l.grow(from, to)
	}
	return l.Cells[from:to]
}

func (l *Line) grow(from, to int) {
	used := len(l.Cells)
	if to > cap(l.Cells) {
		const step = 32 // Rows grow as they are written, so that an idle pane is small.
		l.Cells = append(make([]Cell, 0, (to+step-1)/step*step), l.Cells...)
	}
	l.Cells = l.Cells[:to]
	if used < from {
		clear(l.Cells[used:from])
	}
}

// eraseWideAcross erases a wide character that lies across the left edge of column x.
func (l *Line) eraseWideAcross(x int) {
	if x < len(l.Cells) && l.Cells[x].isTail() {
		blank := l.Cells[x].Erased()
		l.Cells[x-1] = blank
		l.Cells[x] = blank
	}
}

// Print writes printable ASCII from column x, in the look of pen.
func (l *Line) Print(x int, text []byte, pen Cell) {
	if end := x + len(text); x == len(l.Cells) && end <= cap(l.Cells) {
		l.Cells = l.Cells[:end]
		l.Stamp = 0
	} else {
		l.Open(x, end)
	}
	cells := l.Cells[x:][:len(text)]
	lo := pen.lo | ' ' // A glyph is stored xor ' '.
	hi := pen.hi
	for i, b := range text {
		cells[i] = Cell{lo ^ uint64(b), hi}
	}
}

// AppendRunes prints at the row's end the leading runes of p that take three
// bytes, stand alone and fit, and returns their length. That is most of CJK
// text and of frames, so the loop makes no calls.
func (l *Line) AppendRunes(p []byte, pen Cell, width int) int {
	cells := l.Cells[:min(cap(l.Cells), width)]
	x := len(l.Cells)
	i := 0
	for ; i+4 <= len(p) && x+2 <= len(cells); i += 3 {
		word := binary.LittleEndian.Uint32(p[i:])
		// UTF-8 has it as 1110xxxx 10xxxxxx 10xxxxxx, and word has the first byte lowest.
		r := (word&0x0f)<<12 | (word>>2)&0xfc0 | (word>>16)&0x3f
		page := classes[r/pageSize].Load() // It stays nil for surrogates.
		if word&0xc0c0f0 != 0x8080e0 || r < 0x800 || page == nil {
			break
		}
		class := page[r%pageSize]
		if class != 1 && class != 2 { // A class with no flags is a width.
			break
		}
		cells[x] = pen.WithRune(rune(r), int(class))
		cells[x+1] = pen.Tail() // After a narrow rune it is overwritten or cut off.
		x += int(class)
	}
	if i > 0 {
		l.Cells = l.Cells[:x]
		l.Stamp = 0
	}
	return i
}

// Fill sets the columns from up to to.
func (l *Line) Fill(from, to int, c Cell) {
	cells := l.Open(from, to)
	for i := range cells {
		cells[i] = c
	}
}

// CopyFrom takes the columns from up to to from another row of the same table.
// Half a wide character becomes a blank.
func (l *Line) CopyFrom(source Row, from, to int) {
	cells := l.Open(from, to)
	for i := range cells {
		cells[i] = source.At(from + i)
	}
	if first := cells[0]; first.isTail() {
		cells[0] = first.Erased()
	}
	if last := cells[len(cells)-1]; last.Width() == 2 {
		cells[len(cells)-1] = last.Erased()
	}
}

// EraseFrom blanks the row from column x to the width, and ends its wrap.
func (l *Line) EraseFrom(x, width int, blank Cell) {
	if blank != (Cell{}) {
		l.Fill(x, width, blank)
	} else if x < len(l.Cells) {
		l.eraseWideAcross(x)
		l.Cells = l.Cells[:x]
	}
	l.Stamp = 0
	l.Wrapped = false
}

// Extend pads the row with blanks to at least width cells.
func (l *Line) Extend(width int) {
	if used := len(l.Cells); used < width {
		clear(l.Open(used, width))
	}
}

// Insert opens n blanks at column x; what passes the width is lost.
func (l *Line) Insert(x, n, width int, blank Cell) {
	n = min(n, width-x)
	l.Extend(width)
	l.eraseWideAcross(x)
	l.eraseWideAcross(width - n)
	l.eraseWideAcross(width)
	copy(l.Cells[x+n:width], l.Cells[x:])
	l.overwrite(x, x+n, blank)
}

// Delete closes n columns at column x; blanks come in from the right.
func (l *Line) Delete(x, n, width int, blank Cell) {
	n = min(n, width-x)
	l.Extend(width)
	l.eraseWideAcross(x)
	l.eraseWideAcross(x + n)
	l.eraseWideAcross(width)
	copy(l.Cells[x:], l.Cells[x+n:width])
	l.overwrite(width-n, width, blank)
}

// overwrite is Fill for cells that a move has left behind, where half of a
// wide character says nothing about its neighbour.
func (l *Line) overwrite(from, to int, c Cell) {
	l.Stamp = 0
	for x := from; x < to; x++ {
		l.Cells[x] = c
	}
}

// Replace puts c in place of a cell of the same width.
func (l *Line) Replace(x int, c Cell) {
	l.Extend(x + 1)
	l.Stamp = 0
	l.Cells[x] = c
}
