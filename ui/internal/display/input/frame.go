package input

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	esc = 0x1b
	bel = 0x07

	maxSequence = 1 << 20 // a longer one is cut off and dropped
	longestKey  = 32
	maxCluster  = 128 // text is looked at in runs of this many bytes
)

// frame returns the length of the sequence or run of text that begins data, or
// 0 if it is unfinished. Bytes that are not valid are to be dropped.
func frame(data []byte) (n int, valid bool) {
	if data[0] != esc {
		return frameText(data)
	}
	if len(data) == 1 {
		return 0, true
	}
	rest := data[2:]
	switch data[1] {
	case '[':
		return frameCSI(data)
	case 'O':
		return frameSS3(data)
	case ']': // OSC
		if len(rest) == 0 || isDigit(rest[0]) {
			return frameString(data)
		}
	case 'P': // DCS
		if len(rest) > 1 && isOneOf(rest[1], "|$+") {
			return frameString(data)
		}
	case '_': // APC, as in a reply about graphics
		if bytes.HasPrefix(rest, []byte("Gi=")) {
			return frameString(data)
		}
	case esc:
		return frameDoubleEscape(data), true
	}
	// Anything else is Alt with one character.
	if !utf8.FullRune(data[1:]) {
		return 0, true
	}
	_, size := utf8.DecodeRune(data[1:])
	return 1 + size, true
}

// frameDoubleEscape frames Alt with an arrow or an editing key, as some
// terminals send it. Before anything else the first Esc is a key of its own.
func frameDoubleEscape(data []byte) int {
	if len(data) == 2 {
		return 0
	}
	key, isCSI := bytes.CutPrefix(data[2:], []byte("["))
	switch {
	case !isCSI:
		return 1
	case len(key) == 0, len(key) == 1 && isDigit(key[0]):
		return 0
	case 'A' <= key[0] && key[0] <= 'D':
		return len("\x1b\x1b[A")
	case isDigit(key[0]) && key[1] == '~':
		return len("\x1b\x1b[3~")
	}
	return 1
}

// frameText frames characters beyond ASCII that may form one grapheme.
func frameText(data []byte) (n int, valid bool) {
	if !utf8.FullRune(data) {
		return 0, true
	}
	for n < min(len(data), maxCluster) {
		r, size := utf8.DecodeRune(data[n:])
		if size == 1 || unicode.IsControl(r) {
			break
		}
		n += size
	}
	return max(n, 1), n > 0
}

func frameCSI(data []byte) (n int, valid bool) {
	if len(data) > 2 {
		switch data[2] {
		case 'M': // a legacy mouse report
			return fixedLength(data, 6), true
		case '[': // a function key of the Linux console
			return fixedLength(data, 4), true
		}
	}
	for i := 2; i < len(data); i++ {
		b := data[i]
		endsRxvtKey := b == '$' && i <= 4 && isDigit(data[2])
		switch {
		case isFinalByte(b) || endsRxvtKey:
			return i + 1, true
		case i == 2 && (b < '0' || b > '~'):
			return 2, true // No sequence starts so, which leaves Alt+[.
		case b < ' ' || b > '~' || i > maxSequence:
			return i, false
		}
	}
	return 0, true
}

func frameSS3(data []byte) (n int, valid bool) {
	i := 2
	if i < len(data) && isDigit(data[i]) {
		i++
	}
	switch {
	case i == len(data):
		return 0, true
	case isFinalByte(data[i]):
		return i + 1, true
	}
	return 2, true
}

// frameString frames a reply that ends with BEL or ST. Any other control code
// is a key, and shows that the end was lost.
func frameString(data []byte) (n int, valid bool) {
	for i := 2; i < len(data); i++ {
		b := data[i]
		switch {
		case b == bel:
			return i + 1, true
		case b == esc && i+1 == len(data):
			return 0, true
		case b == esc && data[i+1] == '\\':
			return i + 2, true
		case b < ' ' || i > maxSequence:
			return i, false
		}
	}
	return 0, true
}

// isLateRest reports whether data continues a start that was already taken as
// a key. Nobody types such bytes within one read.
func isLateRest(start string, data []byte) bool {
	switch start {
	case "\x1b":
		if len(data) < 2 {
			return false
		}
		switch data[0] {
		case '[':
			return isOneOf(data[1], "ABCDEFHIMOPQSZ<?0123456789")
		case ']':
			return isLateRest("\x1b]", data[1:])
		case 'O':
			return isLateRest("\x1bO", data[1:])
		}
	case "\x1bO":
		return len(data) == 1 && isOneOf(data[0], "ABCDFHPQRS")
	case "\x1b]":
		return len(data) > 2 && isDigit(data[0]) && bytes.IndexByte(data[:3], ';') > 0
	}
	return false
}

// fixedLength frames a sequence of n bytes.
func fixedLength(data []byte, n int) int {
	if len(data) < n {
		return 0
	}
	return n
}

func isFinalByte(b byte) bool { return '@' <= b && b <= '~' }

func isOneOf(b byte, set string) bool { return strings.IndexByte(set, b) >= 0 }

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
