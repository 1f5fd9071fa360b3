package vt

import "github.com/hailmux/hailmux/engine/internal/grid"

// Resize changes the size. The main screen and the scrollback are wrapped
// anew; the alternate screen is only cut, since its program will repaint.
func (e *Emulator) Resize(cols, rows int) {
	cols, rows = clampSize(cols, rows)
	if cols == e.cols && rows == e.rows {
		return
	}
	e.frame = frame{holds: e.frame.holds}
	e.sides = sideMargins{allowed: e.sides.allowed}
	if e.main == nil {
		e.reflow(&e.screen, &e.cursor, cols, rows)
	} else {
		e.reflow(e.main, &e.main.saved, cols, rows)
		e.crop(cols, rows)
	}
	if cols != e.cols {
		e.tabs = nil
		e.epoch++
	}
	e.cols = cols
	e.rows = rows
	e.top = 0
	e.bottom = rows - 1
	e.graphemeOpen = false
}

// reflow moves the main screen into the scrollback, has that wrapped, and
// takes a screenful back.
func (e *Emulator) reflow(s *screen, cur *cursor, cols, rows int) {
	used := len(s.lines)
	for used > cur.y+1 && len(grid.Content(s.lines[used-1].Row)) == 0 {
		used--
	}
	_, start := e.history.Range()
	top := grid.Place{Line: start}
	cursorPlace := grid.Place{Line: start + cur.y, X: cur.x, KeepsBlanks: true}
	saved := grid.Place{Line: start + min(s.saved.y, used-1), X: s.saved.x}
	for _, line := range s.lines[:used] {
		e.history.Append(line.Row)
	}
	e.history.Unwrap()
	if cols != e.cols {
		e.history.Rewrap(cols, &top, &cursorPlace, &saved)
	}

	// A full screen stays full, and any other keeps its first row if it can.
	first, end := e.history.Range()
	if used == len(s.lines) {
		top.Line = first
	}
	start = max(top.Line, end-rows)
	s.lines = e.takeBack(start, rows)
	cur.x = cursorPlace.X
	cur.y = max(cursorPlace.Line-start, 0)
	if cursorPlace.Line < start {
		cur.x = 0
	}
	s.saved.x = min(saved.X, cols-1)
	s.saved.y = max(saved.Line-start, 0)
}

// takeBack makes a screen of the scrollback's lines from start on.
func (e *Emulator) takeBack(start, rows int) []*grid.Line {
	lines := e.blankLines(rows)
	for y, line := range lines {
		row := e.history.Line(start + y)
		copy(line.Open(0, len(row.Cells)), row.Cells)
		e.table.Adopt(line.Cells, row.Table)
		line.Wrapped = row.Wrapped
	}
	e.history.Truncate(start)
	e.history.RestoreLimit()
	return lines
}

// crop cuts or extends the alternate screen, keeping the cursor's row.
func (e *Emulator) crop(cols, rows int) {
	above := max(e.y-rows+1, 0)
	lines := e.blankLines(rows)
	copy(lines, e.lines[above:])
	for y, line := range lines {
		if cols != e.cols || y == rows-1 {
			line.EraseFrom(cols, cols, grid.Cell{})
		}
	}
	e.lines = lines
	e.x = min(e.x, cols-1)
	e.y -= above
	e.saved.x = min(e.saved.x, cols-1)
	e.saved.y = min(e.saved.y, rows-1)
}
