package vt

import "github.com/hailmux/hailmux/engine/internal/grid"

func (e *Emulator) control(b byte) {
	e.fresh = false
	switch b {
	case bel:
		e.emit(Event{Kind: Bell})
	case '\b':
		e.moveRight(-1)
	case '\t':
		e.tab(1, 1)
	case '\n', '\v', '\f':
		if e.index(e.pen.Erased()); e.modes.NewLine {
			e.x = 0
		}
	case '\r':
		e.x = 0
	case 0x0e: // SO
		e.shift = 1
	case 0x0f: // SI
		e.shift = 0
	}
}

// escape runs the escape sequence whose bytes after ESC are seq.
func (e *Emulator) escape(seq string) {
	e.fresh = false
	switch seq {
	case "7":
		e.saveCursor()
	case "8":
		e.restoreCursor()
	case "D": // IND
		e.index(e.pen.Erased())
	case "E": // NEL
		e.index(e.pen.Erased())
		e.x = 0
	case "H": // HTS
		e.setTabStop(true)
	case "M":
		e.reverseIndex()
	case "c":
		e.reset()
	case "=", ">":
		e.modes.AppKeypad = seq == "="
	case "#8":
		e.fillWithE()
	case "(0", "(A", ")0", ")A":
		e.charsets[seq[0]-'('] = seq[1]
	default:
		if seq[0] == '(' || seq[0] == ')' {
			e.charsets[seq[0]-'('] = 0
		}
	}
}

func (e *Emulator) controlSequence(c *csi) {
	switch {
	case c.prefix != 0 || c.middle != 0:
		e.privateSequence(c)
	case c.final == 'm' && c.n == 1 && c.params[0] == 0: // half of all sequences
		e.pen = e.pen.WithStyle(grid.Style{})
	case c.final == 'm':
		e.pen = e.pen.WithStyle(c.applySGR(e.pen.Style()))
	case !e.movement(c):
		e.plainSequence(c)
	}
	e.fresh = false
}

// movement runs c if it is one of the sequences that only move the cursor.
func (e *Emulator) movement(c *csi) bool {
	switch n := c.count(0); c.final {
	case 'A': // CUU
		e.moveDown(-n)
	case 'B', 'e': // CUD, VPR
		e.moveDown(n)
	case 'C', 'a': // CUF, HPR
		e.moveRight(n)
	case 'D': // CUB
		e.moveRight(-n)
	case 'E': // CNL
		e.moveDown(n)
		e.x = 0
	case 'F': // CPL
		e.moveDown(-n)
		e.x = 0
	case 'G', '`': // CHA, HPA
		e.moveToColumn(n - 1)
	case 'H', 'f': // CUP, HVP
		e.moveTo(c.count(1)-1, n-1)
	case 'd': // VPA
		e.moveTo(e.x, n-1)
	case 'I': // CHT
		e.tab(n, 1)
	case 'Z': // CBT
		e.tab(n, -1)
	default:
		return false
	}
	return true
}

func (e *Emulator) plainSequence(c *csi) {
	switch n := c.count(0); c.final {
	case 'J':
		e.eraseInDisplay(c.param(0))
	case 'K':
		e.eraseInLine(c.param(0))
	case '@', 'P', 'X':
		e.editCells(c.final, n)
	case 'L', 'M':
		e.editLines(c.final, n)
	case 'S': // SU
		e.settle()
		e.unwrap(e.bottom)
		e.scrollUp(n, e.pen.Erased())
	case 'T': // SD
		e.settle()
		e.insertLines(e.top, n)
	case 'b':
		if e.fresh {
			e.repeat(n)
		}
	case 'g':
		e.clearTabStops(c.param(0))
	case 'h', 'l':
		e.setModes(c)
	case 'r':
		e.setRegion(n, c.param(1))
	case 's':
		e.saveCursor()
	case 'u':
		e.restoreCursor()
	case 't':
		e.windowOperation(c.param(0))
	default:
		e.report(c)
	}
}

// A name tells control sequences apart: the prefix, middle and final bytes.
type name [3]byte

func (c *csi) name() name { return name{c.prefix, c.middle, c.final} }

func (e *Emulator) privateSequence(c *csi) {
	switch c.name() {
	case name{'?', 0, 'h'}, name{'?', 0, 'l'}:
		e.setModes(c)
	case name{'?', 0, 'J'}: // DECSED; no cell is protected
		e.eraseInDisplay(c.param(0))
	case name{'?', 0, 'K'}: // DECSEL
		e.eraseInLine(c.param(0))
	case name{0, ' ', 'q'}: // DECSCUSR
		if c.param(0) <= 6 {
			e.shape = uint8(c.param(0))
		}
	case name{0, '!', 'p'}:
		e.softReset()
	case name{'>', 0, 'm'}, name{'>', 0, 'n'}: // XTMODKEYS
		if c.param(0) == 4 || c.param(0) == 0 && c.n == 1 {
			e.modes.ModifyOtherKeys = uint8(min(c.param(1), 2))
		}
	case name{'>', 0, 'u'}:
		e.keys.push(c.param(0))
	case name{'<', 0, 'u'}:
		e.keys.pop(c.count(0))
	case name{'=', 0, 'u'}:
		e.keys.change(c.param(0), c.count(1))
	default:
		e.report(c)
	}
}
