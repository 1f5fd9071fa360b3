package vt

import (
	"bytes"
	"unicode/utf8"
)

const (
	bel        = 0x07
	shiftOut   = 0x0e
	shiftIn    = 0x0f
	cancel     = 0x18
	substitute = 0x1a
	esc        = 0x1b
	del        = 0x7f
)

// A sequence past its limit is read to its end and ignored.
const (
	maxSequence  = 256
	maxString    = 64 << 10
	maxClipboard = 8 << 20
	maxParams    = 32
	maxParam     = 1<<16 - 1
)

// The parser follows DEC's state machine, with three departures: it is UTF-8
// throughout, so C1 codes do not exist; a byte that is not ASCII ends an escape
// or control sequence; and its whole state is seq, the bytes of the unfinished
// sequence, which a snapshot can simply repeat.
type parser struct {
	seq  []byte
	csi  csi
	rune [utf8.UTFMax]byte
}

// Write takes output, split anywhere.
func (e *Emulator) Write(p []byte) {
	e.parse(p)
	if modes := e.Modes(); modes != e.lastModes {
		e.lastModes = modes
		e.emit(Event{Kind: ModesChanged})
	}
}

func (e *Emulator) parse(p []byte) {
	for len(p) > 0 {
		var n int
		switch {
		case len(e.seq) == 0:
			n = e.ground(p)
		case e.seq[0] != esc:
			n = e.continueRune(p[0])
		case len(e.seq) > 1 && startsString(e.seq[1]):
			n = e.continueString(p)
		default:
			n = e.continueSequence(p[0])
		}
		p = p[n:]
	}
}

// ground takes text, control codes and whole control sequences, which is
// nearly everything, until it meets something that needs state.
func (e *Emulator) ground(p []byte) int {
	i := 0
	for i < len(p) {
		switch b := p[i]; {
		case isPrintable(b):
			i += e.printASCII(p[i:])
		case b == esc:
			n := e.csi.parse(p[i:])
			if n == 0 {
				e.seq = append(e.seq, esc)
				return i + 1
			}
			e.controlSequence(&e.csi)
			i += n
		case b < utf8.RuneSelf:
			e.control(b)
			i++
		case utf8.FullRune(p[i:]):
			i += e.printUnicode(p[i:])
		default:
			e.seq = append(e.seq, p[i:]...)
			return len(p)
		}
	}
	return i
}

// isPrintable reports whether b is from ' ' to '~'. Bytes below ' ' wrap around, so one comparison does.
func isPrintable(b byte) bool { return b-' ' < del-' ' }

// The continue functions add to the unfinished sequence, and return how many bytes they used.

func (e *Emulator) continueRune(b byte) int {
	e.seq = append(e.seq, b)
	if utf8.FullRune(e.seq) {
		n := copy(e.rune[:], e.seq)
		e.seq = e.seq[:0]
		e.parse(e.rune[:n])
	}
	return 1
}

func (e *Emulator) continueSequence(b byte) int {
	isCSI := len(e.seq) > 1 && e.seq[1] == '['
	switch {
	case b == esc, b == cancel, b == substitute, b >= utf8.RuneSelf:
		e.seq = e.seq[:0]
		return 0
	case b < ' ', b == del:
		e.control(b)
	case len(e.seq) == 1 && (b == '[' || startsString(b)):
		e.seq = append(e.seq, b)
	case b < '0', isCSI && b < '@':
		e.seq = append(e.seq, b)
		if len(e.seq) == maxSequence {
			e.seq = append(e.seq[:2], "!!"...) // No known sequence starts so, and it will be ignored.
		}
	default:
		e.seq = append(e.seq, b)
		seq := e.seq
		e.seq = seq[:0]
		if !isCSI {
			e.escape(string(seq[1:]))
		} else if e.csi.parse(seq) > 0 {
			e.controlSequence(&e.csi)
		}
	}
	return 1
}

// startsString reports whether ESC and b start OSC, DCS, SOS, PM or APC.
func startsString(b byte) bool { return b == ']' || b == 'P' || b == 'X' || b == '^' || b == '_' }

func (e *Emulator) continueString(p []byte) int {
	kind := e.seq[1]
	for i, b := range p {
		if b >= ' ' {
			continue
		}
		e.collect(p[:i])
		ends := b == esc || b == cancel || b == substitute || (b == bel && kind == ']')
		if !ends {
			return i + 1 // Any other control code in a string is dropped.
		}
		body := e.seq[2:]
		e.seq = e.seq[:0]
		e.graphemeOpen = false
		if cap(e.seq) > maxString {
			e.seq = nil
		}
		switch {
		case b == bel:
			e.command(string(body), "\a")
			return i + 1
		case b == esc && kind == ']':
			e.command(string(body), stringTerminator)
		case b == esc && kind == 'P':
			e.deviceControl(string(body))
		}
		return i // The terminator's ESC starts a sequence that does nothing.
	}
	e.collect(p)
	return len(p)
}

func (e *Emulator) collect(p []byte) {
	e.seq = append(e.seq, p...)
	limit := maxString
	if bytes.HasPrefix(e.seq, []byte("\x1b]52;")) {
		limit = maxClipboard
	}
	if len(e.seq) > limit {
		e.seq = []byte{esc, e.seq[1], '!'} // No known string starts so, and it will be ignored.
	}
}

// A csi is a control sequence. A parameter that was left out is 0.
type csi struct {
	prefix byte // a private marker such as '?', or 0
	middle byte // the intermediate byte, or 0
	final  byte

	n      int // how many parameters there are
	params [maxParams]uint16
	colons uint32 // bit i: a colon came before parameter i
}

// parse reads a whole, well-formed control sequence from the start of p and
// returns its length, or 0 if there is none.
func (c *csi) parse(p []byte) int {
	if len(p) < 3 || p[1] != '[' {
		return 0
	}
	p = p[:min(len(p), maxSequence)]
	c.prefix = 0
	c.middle = 0
	c.colons = 0
	i := len("\x1b[")
	var n, value uint // the parameter being read: its index, and its digits so far
	if p[i] >= '<' && p[i] <= '?' {
		c.prefix = p[i]
		i++
	}
	for ; i < len(p); i++ {
		b := p[i]
		if digit := uint(b - '0'); digit <= 9 {
			value = min(value*10+digit, maxParam)
			continue
		}
		if n >= maxParams {
			return 0
		}
		c.params[n] = uint16(value)
		n++
		value = 0
		switch {
		case b == ';':
			continue
		case b == ':':
			c.colons |= 1 << n
			continue
		case b >= ' ' && b < '0' && i+1 < len(p):
			i++
			c.middle = b
			b = p[i]
		}
		if b < '@' || b >= del {
			return 0
		}
		c.n = int(n)
		c.final = b
		return i + 1
	}
	return 0
}

// param returns parameter i, or 0.
func (c *csi) param(i int) int {
	if i >= c.n {
		return 0
	}
	return int(c.params[i])
}

// count returns parameter i as a count, for which 0 means 1.
func (c *csi) count(i int) int { return max(c.param(i), 1) }
