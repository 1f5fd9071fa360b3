// Package vt is the emulator: bytes in; a screen, replies and events out. It
// has no locks, no clock and no I/O.
//
// parser.go cuts the bytes into text and sequences. print.go places text;
// control.go, sgr.go, modes.go and osc.go give sequences their meaning, with
// the help of cursor.go, edit.go and margins.go; report.go answers queries,
// and notify.go reads notifications.
// view.go is what readers see, resize.go reflows, gap.go marks lost output, and
// snapshot.go writes the whole state back out as sequences.
package vt

import (
	"slices"

	"github.com/hailmux/hailmux/engine/internal/grid"
)

// The limits of the size. A wide character needs two columns.
const (
	minCols, maxCols = 2, 2000
	minRows, maxRows = 1, 1000
)

// An Emulator is the state of one terminal.
type Emulator struct {
	// These gather until TakeOutput.
	replies []byte
	events  []Event

	parser
	cursor
	settings

	cols, rows int
	screen             // the one in use
	main       *screen // set aside while the alternate screen is in use
	history    *grid.History
	table      *grid.Table
	epoch      int

	graphemeOpen bool // the cell before the cursor was printed last, and may still grow
	mayJoinNext  bool // even an ordinary rune may be the one to join that cell

	title     string
	titles    []string // the stack of XTWINOPS
	colors    Colors
	lastModes Modes // as of the last ModesChanged
	frame     frame

	notification partialNotification
}

// settings are what a reset restores, besides the cursor.
type settings struct {
	modes       Modes // but for AltScreen and KittyKeys, which the screen has
	top, bottom int   // the first and last row of the scroll region
	sides       sideMargins
	insert      bool
	autowrap    bool
	showCursor  bool
	shape       uint8
	tabs        []bool // nil for every eighth column
}

// A screen is what the main and the alternate screen each have of their own.
type screen struct {
	lines []*grid.Line
	saved cursor
	keys  keyStack
}

// New returns a blank emulator that keeps scrollback lines.
func New(cols, rows, scrollback int) *Emulator {
	e := &Emulator{history: grid.NewHistory(max(scrollback, 0)), table: new(grid.Table)}
	e.cols, e.rows = clampSize(cols, rows)
	e.reset()
	e.lastModes = e.Modes()
	return e
}

// TakeOutput returns the replies and events that have gathered, and forgets them.
func (e *Emulator) TakeOutput() (replies []byte, events []Event) {
	replies = e.replies
	events = e.events
	e.replies = nil
	e.events = nil
	return replies, events
}

func clampSize(cols, rows int) (int, int) {
	return min(max(cols, minCols), maxCols), min(max(rows, minRows), maxRows)
}

// reset is RIS: everything but the scrollback and the title starts over.
func (e *Emulator) reset() {
	e.Release()
	e.history.Unwrap()
	e.cursor = cursor{}
	e.graphemeOpen = false
	e.settings = settings{modes: Modes{AltScroll: true}, bottom: e.rows - 1, autowrap: true, showCursor: true}
	e.screen = screen{lines: e.blankLines(e.rows)}
	e.main = nil
}

// softReset is DECSTR.
func (e *Emulator) softReset() {
	e.allowSideMargins(false)
	e.cursor = cursor{x: e.x, y: e.y}
	e.saved = cursor{}
	e.top = 0
	e.bottom = e.rows - 1
	e.insert = false
	e.showCursor = true
	e.modes.AppCursor = false
	e.modes.AppKeypad = false
	e.setAutowrap(true)
}

// Restore replaces everything but the colours with a snapshot.
func (e *Emulator) Restore(cols, rows int, snapshot []byte) {
	e.parser = parser{}
	e.title = ""
	e.titles = nil
	e.history.Clear()
	e.epoch++
	e.cols, e.rows = clampSize(cols, rows)
	e.frame = frame{holds: e.frame.holds}
	e.reset()
	e.history.LiftLimit()
	defer e.history.RestoreLimit()
	e.Write(snapshot)
}

// Salvage mends the emulator after a panic: the modes stay, and the screen is
// blank but for the mark of a gap. The scrollback stays too, if it can still be
// read. The cause becomes a Crash event.
func (e *Emulator) Salvage(cause string) {
	modes := e.ModesSnapshot()
	if !readable(e.history) {
		e.history.Clear()
	}
	e.parser = parser{}
	e.frame = frame{holds: e.frame.holds}
	e.table = new(grid.Table)
	e.reset()
	e.MarkGap()
	e.Write(modes)
	e.emit(Event{Kind: Crash, Text: cause})
}

// readable reports whether every line can be unpacked without a panic.
func readable(h *grid.History) (ok bool) {
	defer func() { ok = recover() == nil }()
	first, end := h.Range()
	for n := first; n < end; n++ {
		h.Line(n)
	}
	return true
}

func (e *Emulator) blankLines(n int) []*grid.Line {
	lines := make([]*grid.Line, n)
	store := make([]grid.Line, n)
	for y := range lines {
		store[y].Table = e.table
		lines[y] = &store[y]
	}
	return lines
}

// useAltScreen switches screens. The alternate one is blank each time.
func (e *Emulator) useAltScreen(alt bool) {
	e.cancelWrap()
	if alt {
		main := e.screen
		e.screen = screen{lines: e.blankLines(e.rows)}
		e.main = &main
	} else {
		e.screen = *e.main
		e.main = nil
	}
}

func (e *Emulator) mainScreen() *screen {
	if e.main != nil {
		return e.main
	}
	return &e.screen
}

// sweep frees the table of graphemes and links that no cell uses any more.
func (e *Emulator) sweep() {
	pen := []grid.Cell{e.pen}
	live := [][]grid.Cell{pen}
	for _, line := range e.allLines() {
		live = append(live, line.Cells)
	}
	e.table.Sweep(live...)
	e.pen = pen[0]
}

func (e *Emulator) allLines() []*grid.Line {
	if e.main != nil {
		return slices.Concat(e.lines, e.frame.lines, e.main.lines)
	}
	return slices.Concat(e.lines, e.frame.lines)
}

// Clone returns a copy to read at leisure. It costs a small part of what
// reading the whole scrollback does.
func (e *Emulator) Clone() *Emulator {
	c := *e
	table := *e.table
	c.replies = nil
	c.events = nil
	c.table = &table
	c.history = e.history.Clone()
	c.seq = slices.Clone(e.seq)
	c.tabs = slices.Clone(e.tabs)
	c.titles = slices.Clone(e.titles)
	c.lines = c.copyLines(e.lines)
	c.frame.lines = c.copyLines(e.frame.lines)
	if e.main != nil {
		c.main = &screen{lines: c.copyLines(e.main.lines), saved: e.main.saved, keys: e.main.keys}
	}
	c.sweep() // This gives the copy a table of its own.
	return &c
}

func (e *Emulator) copyLines(lines []*grid.Line) []*grid.Line {
	copies := e.blankLines(len(lines))
	for y, line := range lines {
		copies[y].Cells = slices.Clone(line.Cells)
		copies[y].Wrapped = line.Wrapped
	}
	return copies
}

// emit drops an event that repeats the last, so that a flood of bells is one bell.
func (e *Emulator) emit(event Event) {
	if last := len(e.events) - 1; last < 0 || e.events[last] != event {
		e.events = append(e.events, event)
	}
}
