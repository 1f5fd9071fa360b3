package vt

import "github.com/hailmux/hailmux/engine/internal/grid"

// control runs a C0 control code.
func (e *Emulator) control(b byte) {
	e.graphemeOpen = false
	switch b {
	case bel:
		e.emit(Event{Kind: Bell})
	case '\b':
		e.moveRight(-1)
	case '\t':
		e.tab(1, 1)
	case '\n', '\v', '\f':
		e.index(e.pen.Erased())
		if e.modes.NewLine {
			e.carriageReturn()
		}
	case '\r':
		e.carriageReturn()
	case shiftOut:
		e.shift = 1
	case shiftIn:
		e.shift = 0
	}
}

// escape runs the escape sequence whose bytes after ESC are seq.
func (e *Emulator) escape(seq string) {
	e.graphemeOpen = false
	switch seq {
	case "7":
		e.saveCursor()
	case "8":
		e.restoreCursor()
	case "D": // IND
		e.index(e.pen.Erased())
	case "E": // NEL
		e.index(e.pen.Erased())
		e.carriageReturn()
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
	case c.final == 'm' && c.n == 1 && c.params[0] == 0: // Half of all sequences are this reset.
		e.pen = e.pen.WithStyle(grid.Style{})
	case c.final == 'm':
		e.pen = e.pen.WithStyle(c.applySGR(e.pen.Style()))
	default:
		e.plainSequence(c)
	}
	e.graphemeOpen = false
}

// plainSequence runs a sequence that has no prefix and no middle byte.
func (e *Emulator) plainSequence(c *csi) {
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
		e.carriageReturn()
	case 'F': // CPL
		e.moveDown(-n)
		e.carriageReturn()
	case 'G', '`': // CHA, HPA
		e.moveToColumn(n - 1)
	case 'H', 'f': // CUP, HVP
		e.moveTo(c.count(1)-1, n-1)
	case 'd': // VPA
		e.moveTo(e.addressedColumn(), n-1)
	case 'I': // CHT
		e.tab(n, 1)
	case 'Z': // CBT
		e.tab(n, -1)
	case 'J': // ED
		e.eraseInDisplay(c.param(0))
	case 'K': // EL
		e.eraseInLine(c.param(0))
	case '@', 'P', 'X': // ICH, DCH, ECH
		e.editCells(c.final, n)
	case 'L', 'M': // IL, DL
		e.editLines(c.final, n)
	case 'S': // SU
		e.cancelWrap()
		e.unwrap(e.bottom)
		e.scrollUp(n, e.pen.Erased())
	case 'T': // SD
		e.cancelWrap()
		e.insertLines(e.top, n)
	case 'b': // REP
		if e.graphemeOpen {
			e.repeat(n)
		}
	case 'g': // TBC
		e.clearTabStops(c.param(0))
	case 'h', 'l': // SM, RM
		e.setModes(c)
	case 'r': // DECSTBM
		e.setRegion(n, c.param(1))
	case 's': // DECSLRM or SCOSC
		if e.sides.allowed {
			e.setSideMargins(n, c.param(1))
		} else {
			e.saveCursor()
		}
	case 'u': // SCORC
		e.restoreCursor()
	case 't': // XTWINOPS
		e.windowOperation(c.param(0))
	default:
		e.report(c)
	}
}

// A sequenceName tells control sequences apart: the prefix, middle and final bytes.
type sequenceName [3]byte

func (c *csi) name() sequenceName { return sequenceName{c.prefix, c.middle, c.final} }

func (e *Emulator) privateSequence(c *csi) {
	switch c.name() {
	case sequenceName{'?', 0, 'h'}, sequenceName{'?', 0, 'l'}:
		e.setModes(c)
	case sequenceName{'?', 0, 'J'}: // DECSED; no cell is protected
		e.eraseInDisplay(c.param(0))
	case sequenceName{'?', 0, 'K'}: // DECSEL
		e.eraseInLine(c.param(0))
	case sequenceName{0, ' ', 'q'}: // DECSCUSR
		if c.param(0) <= 6 {
			e.shape = uint8(c.param(0))
		}
	case sequenceName{0, '!', 'p'}:
		e.softReset()
	case sequenceName{'>', 0, 'm'}, sequenceName{'>', 0, 'n'}: // XTMODKEYS
		resetsAll := c.param(0) == 0 && c.n == 1
		if resetsAll || c.param(0) == 4 {
			e.modes.ModifyOtherKeys = uint8(min(c.param(1), 2))
		}
	case sequenceName{'>', 0, 'u'}:
		e.keys.push(c.param(0))
	case sequenceName{'<', 0, 'u'}:
		e.keys.pop(c.count(0))
	case sequenceName{'=', 0, 'u'}:
		e.keys.change(c.param(0), c.count(1))
	default:
		e.report(c)
	}
}
