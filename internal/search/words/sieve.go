package words

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A Sieve tells, much faster than parsing, which lines of JSON cannot hold a term.
type Sieve struct {
	// folded is the line with its words folded. Setting bit 5 has made its ASCII
	// letters lower case, and left its other bytes no letters.
	folded []byte
	// opaque is set if the line may hold anything. A tool's input can be JSON
	// inside a string, where escapes are doubled.
	opaque bool
}

const foldedBackslash = '\\' | 0x20

// Load takes the line that the other methods are about.
func (s *Sieve) Load(raw string) {
	s.opaque = false
	folded := s.folded[:0]
	for raw != "" {
		folded, raw = appendPlain(folded, raw)
		size := 1
		switch {
		case raw == "":
			size = 0
		case raw[0] >= utf8.RuneSelf:
			_, size, folded = fold(folded, raw)
		case !strings.HasPrefix(raw, `\u`):
			folded = append(folded, raw[0]|0x20)
		case len(folded) > 0 && folded[len(folded)-1] == foldedBackslash:
			s.opaque = true
			raw, size = "", 0
		default:
			size, folded = foldEscape(folded, raw)
		}
		raw = raw[size:]
	}
	s.folded = folded
}

// appendPlain folds eight bytes at a time, up to a \u, the end of ASCII, or the last few bytes.
func appendPlain(folded []byte, raw string) (_ []byte, rest string) {
	n := len(folded)
	folded = slices.Grow(folded, len(raw))[:n+len(raw)]
	for len(raw) > 8 {
		here := load(raw)
		binary.LittleEndian.PutUint64(folded[n:], here|0x20*eachByte)
		escapes := zeroBytes((here ^ '\\'*eachByte) | (load(raw[1:]) ^ 'u'*eachByte))
		if stops := here&(0x80*eachByte) | escapes; stops != 0 {
			plain := bits.TrailingZeros64(stops) / 8
			return folded[:n+plain], raw[plain:]
		}
		n += 8
		raw = raw[8:]
	}
	return folded[:n], raw
}

// eachByte, times a byte, has that in all eight of its own.
const eachByte = 0x0101010101010101

// zeroBytes has the top bit of each byte that is zero in x, and perhaps of some after the first.
func zeroBytes(x uint64) uint64 { return (x - eachByte) &^ x & (0x80 * eachByte) }

func load(text string) uint64 { return binary.LittleEndian.Uint64([]byte(text[:8])) }

// foldEscape is fold for the \u escape that starts text.
func foldEscape(letters []byte, text string) (size int, folded []byte) {
	code := func(at int) rune {
		if len(text) < at+6 || text[at:at+2] != `\u` {
			return -1
		}
		n, _ := strconv.ParseUint(text[at+2:at+6], 16, 16)
		return rune(n)
	}
	r := code(0)
	size = 6
	switch {
	case r < 0:
		return 2, letters
	case r < utf8.RuneSelf && asciiClass(byte(r)) == classGap:
		return size, letters
	case utf16.IsSurrogate(r) && code(6) >= 0:
		r = utf16.DecodeRune(r, code(6))
		size = 12
	}
	_, _, letters = fold(letters, string(r))
	return size, letters
}

// Has reports whether the line may hold the term.
func (s *Sieve) Has(t *Term) bool { return s.opaque || s.next(t, 0) >= 0 }

// HasNear reports whether the line may hold count of the terms within reach bytes. The rarest should come first.
func (s *Sieve) HasNear(terms []Term, count, reach int) bool {
	if s.opaque {
		return true
	}
	type place struct{ term, at int }
	places := make([]place, 0, 16) // where each term comes next
	for i := range terms {
		if len(places)+len(terms)-i < count {
			return false
		}
		if at := s.next(&terms[i], 0); at >= 0 {
			places = append(places, place{i, at})
		}
	}
	for len(places) >= count {
		slices.SortFunc(places, func(a, b place) int { return a.at - b.at })
		from := places[count-1].at - reach
		if places[0].at >= from {
			return true
		}
		if places[0].at = s.next(&terms[places[0].term], from); places[0].at < 0 {
			places = places[1:]
		}
	}
	return false
}

// next returns the first place from an offset on where the term may begin, or -1.
//
// It tries eight places at a time by the first and the last letter of the
// term's start. bytes.Index goes by the first alone, and prose has too many of each.
func (s *Sieve) next(t *Term, from int) int {
	text := s.folded
	start := t.start()
	isAt := func(at int) bool {
		end := at + len(start)
		return string(text[at:end]) == start && follows(text[end:], t.words[1:])
	}
	span := len(start) - 1
	first, last := uint64(start[0])*eachByte, uint64(start[span])*eachByte
	for ; from+span+8 <= len(text); from += 8 {
		here, there := binary.LittleEndian.Uint64(text[from:]), binary.LittleEndian.Uint64(text[from+span:])
		for hits := zeroBytes((here ^ first) | (there ^ last)); hits != 0; hits &= hits - 1 {
			if at := from + bits.TrailingZeros64(hits)/8; isAt(at) {
				return at
			}
		}
	}
	for ; from+span < len(text); from++ {
		if isAt(from) {
			return from
		}
	}
	return -1
}

// follows reports whether folded text may begin with the words.
func follows(text []byte, words []string) bool {
	if len(words) == 0 {
		return true
	}
	word := words[0]
	inEscape := false
	for i, b := range text {
		if len(text)-i >= len(word) && string(text[i:i+len(word)]) == word && follows(text[i+len(word):], words[1:]) {
			return true
		}
		if runBytes[b] == '1' && !inEscape {
			return false
		}
		inEscape = b == foldedBackslash
	}
	return false
}
