package vt

import "github.com/hailmux/hailmux/engine/internal/grid"

const tabWidth = 8

// A cursor is what DECSC saves.
type cursor struct {
	// x is the width itself after a print in the last column, where the wrap
	// waits for the next character.
	x, y     int
	pen      grid.Cell // a blank in the current style and link
	origin   bool      // rows count from the scroll region
	charsets [2]byte   // the final byte that chose G0 and G1; 0 for ASCII
	shift    uint8     // which of them is in use
}

// cancelWrap gives up a waiting wrap.
func (e *Emulator) cancelWrap() {
	e.x = e.column()
	e.sides.wrapWaits = false
}

// moveToColumn takes a column as programs give it, which origin mode shifts.
func (e *Emulator) moveToColumn(x int) {
	e.sides.wrapWaits = false
	if e.origin && e.sides.narrowed {
		e.x = min(e.sides.left+x, e.sides.right-1)
	} else {
		e.x = min(x, e.cols-1)
	}
}

// addressedColumn is the inverse of moveToColumn.
func (e *Emulator) addressedColumn() int {
	if e.origin {
		return max(e.column()-e.sides.left, 0)
	}
	return e.column()
}

func (e *Emulator) carriageReturn() {
	e.x = e.leftEdge()
	e.sides.wrapWaits = false
}

// moveRight moves left too.
func (e *Emulator) moveRight(n int) {
	e.cancelWrap()
	e.x = min(max(e.x+n, e.leftEdge()), e.rightEdge()-1)
}

// moveTo takes a position as programs give it, which origin mode shifts.
func (e *Emulator) moveTo(x, y int) {
	e.moveToColumn(x)
	if e.origin {
		e.y = min(e.top+y, e.bottom)
	} else {
		e.y = min(y, e.rows-1)
	}
}

// addressedRow is the inverse of moveTo.
func (e *Emulator) addressedRow() int {
	if e.origin {
		return e.y - e.top
	}
	return e.y
}

// moveDown moves up too, and stops at a margin that it meets from inside.
func (e *Emulator) moveDown(n int) {
	e.cancelWrap()
	top := 0
	bottom := e.rows - 1
	if e.y >= e.top {
		top = e.top
	}
	if e.y <= e.bottom {
		bottom = e.bottom
	}
	e.y = min(max(e.y+n, top), bottom)
}

// index moves down a row, and scrolls at the bottom margin.
func (e *Emulator) index(blank grid.Cell) {
	e.cancelWrap()
	if e.y == e.bottom && !e.besideRegion() {
		e.scrollUp(1, blank)
	} else if e.y != e.bottom && e.y < e.rows-1 {
		e.y++
	}
}

func (e *Emulator) reverseIndex() {
	e.cancelWrap()
	if e.y == e.top && !e.besideRegion() {
		e.insertLines(e.top, 1)
	} else if e.y != e.top && e.y > 0 {
		e.y--
	}
}

func (e *Emulator) setRegion(top, bottom int) {
	if bottom == 0 || bottom > e.rows {
		bottom = e.rows
	}
	if top < bottom {
		e.top = top - 1
		e.bottom = bottom - 1
		e.moveTo(0, 0)
	}
}

// saveCursor leaves out the link, which is no attribute, and a waiting wrap.
func (e *Emulator) saveCursor() {
	e.saved = e.cursor
	e.saved.x = e.column()
	e.saved.pen = e.table.WithLink(e.pen, "")
}

func (e *Emulator) restoreCursor() {
	pen := e.pen.WithStyle(e.saved.pen.Style())
	e.cursor = e.saved
	e.pen = pen
	e.sides.wrapWaits = false
	if e.origin {
		e.y = min(max(e.y, e.top), e.bottom)
		e.moveToColumn(e.addressedColumn())
	}
}

func (e *Emulator) isTabStop(x int) bool {
	if e.tabs == nil {
		return x%tabWidth == 0
	}
	return e.tabs[x]
}

// tab moves n stops in a direction, 1 or -1. At the edge a waiting wrap stays.
func (e *Emulator) tab(n, direction int) {
	if direction < 0 {
		e.cancelWrap()
	}
	left := e.leftEdge()
	right := e.rightEdge()
	for x := e.x + direction; n > 0 && x >= left && x < right; x += direction {
		e.x = x
		if e.isTabStop(x) {
			n--
		}
	}
}

func (e *Emulator) setTabStop(on bool) {
	if e.tabs == nil {
		e.tabs = make([]bool, e.cols)
		for x := 0; x < e.cols; x += tabWidth {
			e.tabs[x] = true
		}
	}
	e.tabs[e.column()] = on
}

func (e *Emulator) clearTabStops(which int) {
	const atCursor = 0
	const all = 3
	switch which {
	case atCursor:
		e.setTabStop(false)
	case all:
		e.tabs = make([]bool, e.cols)
	}
}
