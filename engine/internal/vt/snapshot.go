package vt

import (
	"fmt"

	"github.com/hailmux/hailmux/engine/internal/grid"
)

// Snapshot returns the sequences that bring a new emulator of the same size to
// this one's state. Their order matters: setting a mode or the region moves the
// cursor, and only printing can leave a wrap waiting or a grapheme open.
func (e *Emulator) Snapshot() []byte {
	w := &snapshotWriter{table: e.table, cols: e.cols}
	for _, title := range e.titles {
		w.printf("\x1b]2;%s\a\x1b[22t", title)
	}
	w.printf("\x1b]2;%s\a", e.title)
	if e.frame.held {
		e.writeFrame(w)
	}
	first, end := e.history.Range()
	for n := first; n < end; n++ {
		w.row(e.history.Line(n))
	}
	w.screen(e.mainScreen())
	if e.main != nil {
		w.printf("\x1b8\x1b[?1049h")
		w.plainCursor()
		w.screen(&e.screen)
	}
	e.writeInputModes(w)
	e.writeSettings(w)
	e.writeCursor(w)
	return append(w.out, e.seq...)
}

// ModesSnapshot returns the sequences that bring any emulator to this one's Modes.
func (e *Emulator) ModesSnapshot() []byte {
	w := &snapshotWriter{out: []byte{cancel}}
	w.mode(modeSync, false)
	if e.main != nil {
		w.keys(e.main.keys) // This takes effect only in an emulator that is still on the main screen.
	}
	w.mode(modeAltScreen, e.main != nil)
	w.keys(e.keys)
	e.writeInputModes(w)
	return w.out
}

// writeFrame draws the frame that readers see and holds it, so that a copy
// does not show the torn one that is rebuilt behind it.
func (e *Emulator) writeFrame(w *snapshotWriter) {
	f := &e.frame
	w.mode(modeBareAltScreen, f.alt)
	for _, line := range f.lines {
		w.row(line.Row)
	}
	w.started = false
	w.printf("\x1b[%d;%dH\x1b[%d q", f.cursor.Y+1, f.cursor.X+1, f.cursor.Shape)
	w.mode(modeShowCursor, f.cursor.Visible)
	w.mode(modeSync, true)
	w.mode(modeBareAltScreen, false)
	w.printf("\x1b[H\x1b[J")
}

func (e *Emulator) writeInputModes(w *snapshotWriter) {
	for _, m := range inputFlags {
		w.mode(m, *e.flag(m))
	}
	w.mode(private+mode(MouseClicks), false)
	if e.modes.Mouse != MouseOff {
		w.mode(private+mode(e.modes.Mouse), true)
	}
	w.printf("\x1b[>4;%dm", e.modes.ModifyOtherKeys)
}

func (e *Emulator) writeSettings(w *snapshotWriter) {
	if e.tabs != nil {
		w.printf("\x1b[3g")
		for x, stop := range e.tabs {
			if stop {
				w.printf("\x1b[%dG\x1bH", x+1)
			}
		}
	}
	w.printf("\x1b[%d;%dr\x1b[%d q", e.top+1, e.bottom+1, e.shape)
	if e.sides.allowed {
		w.mode(modeSideMargins, true)
	}
	if e.sides.narrowed {
		w.printf("\x1b[%d;%ds", e.sides.left+1, e.sides.right)
	}
	w.mode(modeAutowrap, e.autowrap)
	w.mode(modeShowCursor, e.showCursor)
}

func (e *Emulator) writeCursor(w *snapshotWriter) {
	w.mode(modeOrigin, e.origin)
	w.printf("\x1b[%d;%dH", e.addressedRow()+1, e.addressedColumn()+1)
	x, last := e.cellBeforeCursor()
	if e.origin {
		x = max(x-e.sides.left, 0)
	}
	if e.x != e.column() { // Printing the last cell again leaves the wrap waiting.
		w.printf("\x1b[%dG", x+1)
		w.cells(last)
	}
	w.pen(e.cursor)
	w.mode(modeInsert, e.insert)
	if e.graphemeOpen { // Printing the grapheme again leaves it open.
		w.printf("\x1b[%dG", x+1)
		if e.insert {
			w.printf("\x1b[%dP", last.Width())
		}
		w.out = e.table.AppendText(w.out, last)
	}
}

// A snapshotWriter gathers the sequences of a snapshot.
type snapshotWriter struct {
	out   []byte
	enc   grid.Encoder
	table *grid.Table
	cols  int

	// The row before, if there is one.
	started, wrapped bool
	length           int
}

func (w *snapshotWriter) printf(format string, args ...any) {
	w.out = fmt.Appendf(w.out, format, args...)
}

func (w *snapshotWriter) mode(m mode, on bool) {
	final := 'l'
	if on {
		final = 'h'
	}
	if m >= private {
		w.printf("\x1b[?%d%c", m-private, final)
	} else {
		w.printf("\x1b[%d%c", m, final)
	}
}

func (w *snapshotWriter) cells(cells ...grid.Cell) { w.out = w.enc.AppendCells(w.out, cells, w.table) }

// row prints a row below the one before, and leaves the default pen.
func (w *snapshotWriter) row(r grid.Row) {
	cells := grid.Content(r)
	switch {
	case !w.started: // The first row needs no line break.
	case !w.wrapped:
		w.out = append(w.out, "\r\n"...)
	case len(cells) > 0 && w.length+cells[0].Width() > w.cols:
		w.out = append(w.out, "\x1b[m"...) // This ends the last grapheme, and the first cell then wraps.
	default:
		w.out = append(w.out, "\x1b[m\u3000\r\x1b[K"...) // A wide blank always wraps, and is then erased.
	}
	w.out = w.enc.AppendCells(w.out, cells, r.Table)
	w.out = w.enc.AppendReset(w.out)
	w.started = true
	w.wrapped = r.Wrapped
	w.length = len(cells)
}

func (w *snapshotWriter) screen(s *screen) {
	for _, line := range s.lines {
		w.row(line.Row)
	}
	w.started = false
	w.keys(s.keys)
	w.mode(modeOrigin, s.saved.origin)
	w.printf("\x1b[%d;%dH", s.saved.y+1, s.saved.x+1)
	w.pen(s.saved)
	w.printf("\x1b7")
	w.plainCursor()
}

// plainCursor puts the cursor at home, as a new terminal has it.
func (w *snapshotWriter) plainCursor() {
	w.enc = grid.Encoder{}
	w.printf("\x1b[m")
	w.pen(cursor{})
	w.mode(modeOrigin, false)
}

func (w *snapshotWriter) pen(c cursor) {
	w.out = w.enc.AppendPen(w.out, c.pen, w.table)
	for g, charset := range c.charsets {
		if charset == 0 {
			charset = 'B'
		}
		w.out = append(w.out, esc, '('+byte(g), charset)
	}
	w.out = append(w.out, shiftIn-c.shift) // SO is one less than SI.
}

func (w *snapshotWriter) keys(s keyStack) {
	w.printf("\x1b[<%du\x1b[=%du", len(s.flags), s.flags[0])
	for _, flags := range s.flags[1 : s.depth+1] {
		w.printf("\x1b[>%du", flags)
	}
}
