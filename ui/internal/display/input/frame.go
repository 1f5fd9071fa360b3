package input

import (
	"bytes"
	"strings"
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
	switch rest := data[2:]; data[1] {
	case '[':
		return frameCSI(data)
	case 'O':
		return frameSS3(data)
	case ']':
		if len(rest) == 0 || isDigit(rest[0]) {
			return frameString(data)
		}
	case 'P':
		if len(rest) > 1 && strings.IndexByte("|$+", rest[1]) >= 0 {
			return frameString(data)
		}
	case '_':
		if bytes.HasPrefix(rest, []byte("Gi=")) {
			return frameString(data)
		}
	case esc:
		return frameDoubleEscape(data), true
	}
	if !utf8.FullRune(data[1:]) {
		return 0, true
	}
	_, size := utf8.DecodeRune(data[1:])
	return 1 + size, true
}

// frameDoubleEscape frames Alt with an arrow or an editing key, as some
// terminals send it. Before anything else the first Esc is a key of its own.
func frameDoubleEscape(data []byte) int {
	switch rest := data[2:]; {
	case len(rest) == 0, string(rest) == "[", len(rest) == 2 && rest[0] == '[' && isDigit(rest[1]):
		return 0
	case rest[0] == '[' && 'A' <= rest[1] && rest[1] <= 'D':
		return 4
	case rest[0] == '[' && isDigit(rest[1]) && rest[2] == '~':
		return 5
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
		if size == 1 || r < 0xa0 {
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
			return whole(data, 6), true
		case '[': // a function key of the Linux console
			return whole(data, 4), true
		}
	}
	for i := 2; i < len(data); i++ {
		switch b := data[i]; {
		case 0x40 <= b && b <= 0x7e, b == '$' && i <= 4 && isDigit(data[2]): // rxvt ends with $
			return i + 1, true
		case b < 0x20 || b > 0x7e || i > maxSequence || i == 2 && b < '0':
			return i, i == 2 // Alt+[, or a broken sequence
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
	case 0x40 <= data[i] && data[i] <= 0x7e:
		return i + 1, true
	}
	return 2, true
}

// frameString frames a reply that ends with BEL or ST. Any other control code
// is a key, and shows that the end was lost.
func frameString(data []byte) (n int, valid bool) {
	for i := 2; i < len(data); i++ {
		switch b := data[i]; {
		case b == bel:
			return i + 1, true
		case b == esc && i+1 == len(data):
			return 0, true
		case b == esc && data[i+1] == '\\':
			return i + 2, true
		case b < 0x20 || i > maxSequence:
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
		if data[0] == '[' {
			return strings.IndexByte("ABCDEFHIMOPQSZ<?0123456789", data[1]) >= 0
		}
		return data[0] == ']' && isLateRest("\x1b]", data[1:]) ||
			data[0] == 'O' && isLateRest("\x1bO", data[1:])
	case "\x1bO":
		return len(data) == 1 && strings.IndexByte("ABCDFHPQRS", data[0]) >= 0
	case "\x1b]":
		return len(data) > 2 && isDigit(data[0]) && bytes.IndexByte(data[:3], ';') > 0
	}
	return false
}

func whole(data []byte, n int) int {
	if len(data) < n {
		return 0
	}
	return n
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
