package vt

import "github.com/hailmux/hailmux/engine/internal/grid"

// A frame is the screen as it was when synchronized output began. Readers see
// it until the output ends, while the emulator goes on with the real screen.
type frame struct {
	held   bool
	holds  int // counts the holds, which gives each its own number
	lines  []*grid.Line
	cursor Cursor
	alt    bool
	top    int // the number of the line in row 0
}

func (e *Emulator) hold() {
	f := &e.frame
	if f.held {
		return
	}
	if len(f.lines) != e.rows {
		f.lines = e.blankLines(e.rows)
	}
	for y, line := range e.lines {
		row := line.Stamped()
		kept := f.lines[y]
		if kept.Stamp != row.Stamp {
			row.Cells = append(kept.Cells[:0], row.Cells...)
			kept.Row = row
		}
	}
	f.cursor = e.Cursor()
	f.alt = e.main != nil
	_, f.top = e.history.Range()
	f.held = true
	f.holds++
}

// Hold identifies the frame that synchronized output is holding, or is 0.
func (e *Emulator) Hold() int {
	if !e.frame.held {
		return 0
	}
	return e.frame.holds
}

// Release ends synchronized output.
func (e *Emulator) Release() { e.frame.held = false }

// Size returns the number of columns and rows.
func (e *Emulator) Size() (cols, rows int) { return e.cols, e.rows }

// Title returns the window's title.
func (e *Emulator) Title() string { return e.title }

// Cursor returns the cursor as readers see it.
func (e *Emulator) Cursor() Cursor {
	if e.frame.held {
		return e.frame.cursor
	}
	return Cursor{X: e.column(), Y: e.y, Visible: e.showCursor, Shape: e.shape}
}

// Row returns row y as readers see it.
func (e *Emulator) Row(y int) grid.Row {
	switch {
	case y < 0 || y >= e.rows:
		return grid.Row{Table: e.table}
	case e.frame.held:
		return e.frame.lines[y].Row
	default:
		return e.lines[y].Stamped()
	}
}

// Lines returns the numbers of the oldest line and of row 0.
func (e *Emulator) Lines() (first, top int) {
	first, top = e.history.Range()
	if e.frame.held {
		top = e.frame.top
	}
	if e.showsAlt() {
		return top, top
	}
	return min(first, top), top
}

// Line returns a line of the scrollback or the screen by its number.
func (e *Emulator) Line(n int) grid.Row {
	first, top := e.Lines()
	if n >= first && n < top {
		return e.history.Line(n)
	}
	return e.Row(n - top)
}

// Epoch changes whenever the numbers come to mean other lines.
func (e *Emulator) Epoch() int {
	if e.showsAlt() {
		return e.epoch*2 + 1
	}
	return e.epoch * 2
}

func (e *Emulator) showsAlt() bool {
	if e.frame.held {
		return e.frame.alt
	}
	return e.main != nil
}
