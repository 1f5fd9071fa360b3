package vt

import (
	"slices"

	"github.com/hailmux/hailmux/engine/internal/grid"
)

// scrollUp scrolls the region. Rows that leave the top of the main screen go
// to the scrollback, also from a region that ends above the last row.
func (e *Emulator) scrollUp(n int, blank grid.Cell) {
	if e.sides.narrowed {
		e.shiftBetweenMargins(e.top, n, blank)
		return
	}
	region := e.lines[e.top : e.bottom+1]
	n = min(n, len(region))
	if e.top == 0 && e.main == nil {
		for _, line := range region[:n] {
			e.history.Push(line.Row)
		}
	} else {
		e.unwrap(e.top - 1)
	}
	rotate(region, n)
	e.eraseLines(region[len(region)-n:], blank)
}

// deleteLines removes n rows at y; blank ones come in at the bottom margin.
func (e *Emulator) deleteLines(y, n int) {
	if e.sides.narrowed {
		e.shiftBetweenMargins(y, n, e.pen.Erased())
		return
	}
	region := e.lines[y : e.bottom+1]
	n = min(n, len(region))
	e.unwrap(y - 1)
	e.unwrap(e.bottom)
	rotate(region, n)
	e.eraseLines(region[len(region)-n:], e.pen.Erased())
}

// insertLines opens n rows at y; those that pass the bottom margin are lost.
func (e *Emulator) insertLines(y, n int) {
	if e.sides.narrowed {
		e.shiftBetweenMargins(y, -n, e.pen.Erased())
		return
	}
	region := e.lines[y : e.bottom+1]
	n = min(n, len(region))
	rotate(region, len(region)-n)
	e.eraseLines(region[:n], e.pen.Erased())
	e.unwrap(y - 1)
	e.unwrap(e.bottom)
}

// rotate moves the first n lines to the end.
func rotate(lines []*grid.Line, n int) {
	if n == 1 {
		first := lines[0]
		last := copy(lines, lines[1:])
		lines[last] = first
		return
	}
	slices.Reverse(lines[:n])
	slices.Reverse(lines[n:])
	slices.Reverse(lines)
}

// unwrap notes that row y no longer continues in the next. Row -1 is the
// newest line of the scrollback.
func (e *Emulator) unwrap(y int) {
	switch {
	case y >= 0 && e.lines[y].Wrapped:
		e.lines[y].Wrapped = false
		e.lines[y].Stamp = 0
	case y < 0 && e.main == nil:
		e.history.Unwrap()
	}
}

func (e *Emulator) eraseLines(lines []*grid.Line, blank grid.Cell) {
	for _, line := range lines {
		line.EraseFrom(0, e.cols, blank)
	}
}

// The parameters of EL and ED.
const (
	eraseToEnd = iota
	eraseToStart
	eraseAll
	eraseScrollback
)

// eraseInLine is EL. It spares a last column whose wrap is waiting, since
// programs that colour their output end a full row with it.
func (e *Emulator) eraseInLine(part int) {
	line := e.lines[e.y]
	blank := e.pen.Erased()
	if part != eraseToEnd || !e.autowrap {
		e.cancelWrap()
	}
	switch part {
	case eraseToEnd:
		line.EraseFrom(e.x, e.cols, blank)
	case eraseToStart:
		line.Fill(0, e.x+1, blank)
	case eraseAll:
		line.EraseFrom(0, e.cols, blank)
	}
}

func (e *Emulator) eraseInDisplay(part int) {
	blank := e.pen.Erased()
	switch part {
	case eraseToEnd:
		e.eraseInLine(eraseToEnd)
		e.eraseLines(e.lines[e.y+1:], blank)
		if e.x == 0 {
			e.unwrap(e.y - 1)
		}
	case eraseToStart:
		e.eraseInLine(eraseToStart)
		e.eraseLines(e.lines[:e.y], blank)
		e.unwrap(-1)
	case eraseAll:
		e.cancelWrap()
		e.eraseLines(e.lines, blank)
		e.unwrap(-1)
	case eraseScrollback:
		e.history.Clear()
	}
}

// editCells is ICH, DCH and ECH.
func (e *Emulator) editCells(final byte, n int) {
	e.cancelWrap()
	if final != 'X' && e.besideRegion() {
		return
	}
	line := e.lines[e.y]
	blank := e.pen.Erased()
	switch final {
	case '@':
		line.Insert(e.x, n, e.rightEdge(), blank)
	case 'P':
		line.Delete(e.x, n, e.rightEdge(), blank)
	case 'X':
		line.Fill(e.x, min(e.x+n, e.cols), blank)
	}
}

// editLines is IL and DL, which work only inside the scroll region.
func (e *Emulator) editLines(final byte, n int) {
	if e.y < e.top || e.y > e.bottom || e.besideRegion() {
		return
	}
	e.carriageReturn()
	if final == 'L' {
		e.insertLines(e.y, n)
	} else {
		e.deleteLines(e.y, n)
	}
}

// fillWithE is DECALN, the alignment test.
func (e *Emulator) fillWithE() {
	e.eraseLines(e.lines, grid.Cell{}.WithRune('E', 1))
	e.sides = sideMargins{allowed: e.sides.allowed}
	e.top = 0
	e.bottom = e.rows - 1
	e.moveTo(0, 0)
}
