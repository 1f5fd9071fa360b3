package vt

import "github.com/hailmux/hailmux/engine/internal/grid"

// gapMark ends with the cursor on a new line, so that what follows joins nothing.
const gapMark = "\x1b[2m[hailmux: output may be missing here]\x1b[m\r\n"

// MarkGap says that output was lost, in a line below all that the main screen
// shows. The alternate screen is left for its program to repaint.
func (e *Emulator) MarkGap() {
	e.parser = parser{}
	e.Release()
	if e.main == nil {
		e.writeGapMark()
		return
	}
	altCursor := e.cursor
	altSettings := e.settings
	e.screen, *e.main = *e.main, e.screen
	e.cursor = e.saved
	alt := e.main
	e.main = nil // Only then does what scrolls reach the scrollback.
	e.writeGapMark()
	e.saved = e.cursor
	e.screen, *alt = *alt, e.screen
	e.main = alt
	e.cursor = altCursor
	e.settings = altSettings
}

// writeGapMark also resets the pen and the scroll region, which the lost output may have changed.
func (e *Emulator) writeGapMark() {
	last := e.rows - 1
	for last > e.y && e.isBlank(last) {
		last--
	}
	e.cursor = cursor{y: last}
	e.graphemeOpen = false
	e.sides = sideMargins{allowed: e.sides.allowed}
	e.top = 0
	e.bottom = e.rows - 1
	e.autowrap = true
	if !e.isBlank(last) {
		e.parse([]byte("\n"))
	}
	e.parse([]byte(gapMark))
}

func (e *Emulator) isBlank(y int) bool { return len(grid.Content(e.lines[y].Row)) == 0 }
