package vt

import "github.com/hailmux/hailmux/engine/internal/grid"

// sideMargins are the left and right edges of the scroll region, which the
// terminfo entry of xterm-256color promises. Few programs set them, so the rest
// of the emulator comes here only while they are set.
type sideMargins struct {
	allowed     bool // DECLRMM: CSI s sets them, and no longer saves the cursor
	narrowed    bool // they are not the screen's own edges
	left, right int  // the first column, and the one after the last
	// wrapWaits says that a print has left the cursor just past the right margin.
	wrapWaits bool
}

func (e *Emulator) allowSideMargins(on bool) {
	if !on {
		e.cancelWrap()
		e.sides = sideMargins{}
	}
	e.sides.allowed = on
}

// setSideMargins is DECSLRM.
func (e *Emulator) setSideMargins(left, right int) {
	if right == 0 || right > e.cols {
		right = e.cols
	}
	if left < right {
		e.sides = sideMargins{allowed: true, narrowed: left > 1 || right < e.cols, left: left - 1, right: right}
		e.moveTo(0, 0)
	}
}

// column is the column that the cursor is in. It differs from x while a wrap waits.
func (e *Emulator) column() int {
	if e.x == e.cols || e.sides.wrapWaits {
		return e.x - 1
	}
	return e.x
}

// leftEdge is where the cursor stops on its way left. Margins stop it only from inside.
func (e *Emulator) leftEdge() int {
	if e.x >= e.sides.left {
		return e.sides.left
	}
	return 0
}

// rightEdge is the column after the last one that the cursor reaches on its way right.
func (e *Emulator) rightEdge() int {
	if e.sides.narrowed && e.column() < e.sides.right {
		return e.sides.right
	}
	return e.cols
}

// besideRegion reports whether the cursor is outside the side margins, where nothing scrolls.
func (e *Emulator) besideRegion() bool {
	return e.sides.narrowed && (e.x < e.sides.left || e.column() >= e.sides.right)
}

// putBetweenMargins is put for a narrowed region. A row that wraps there is
// not marked as wrapped, since its text does not go on at the screen's edge.
func (e *Emulator) putBetweenMargins(c grid.Cell) {
	edge := e.rightEdge()
	if e.x+c.Width() > edge {
		e.sides.wrapWaits = false
		e.x = edge - c.Width()
		if e.autowrap {
			e.x = e.sides.left
			e.index(grid.Cell{})
		}
		// The cursor may have come between the margins, where the edge is another.
		e.putBetweenMargins(c)
		return
	}
	e.place(c, edge)
	e.sides.wrapWaits = e.x == edge
}

// shiftBetweenMargins moves the cells between the side margins up by n rows, or
// down if n is negative, from row y to the bottom margin. None go to the scrollback.
func (e *Emulator) shiftBetweenMargins(y, n int, blank grid.Cell) {
	region := e.lines[y : e.bottom+1]
	for step := range region {
		to := step
		if n < 0 {
			to = len(region) - 1 - step
		}
		if from := to + n; 0 <= from && from < len(region) {
			region[to].CopyFrom(region[from].Row, e.sides.left, e.sides.right)
		} else {
			region[to].Fill(e.sides.left, e.sides.right, blank)
		}
	}
}
