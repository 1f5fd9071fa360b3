package words

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// maxLookups is how many of a term's words, the longest, are looked up.
const maxLookups = 5

// A Term is one or more words that must stand in a row.
type Term struct {
	words   []string
	letters []byte // all the words, joined
	prefix  bool
	// Every text with the term matches all the Lookups.
	Lookups []Lookup
	// Exact is set if every text that they pick does hold the term.
	Exact bool
}

// A Lookup picks the texts that match any of its probes.
type Lookup []Probe

// A Probe matches a token, or if Prefix, every token that begins with it.
type Probe struct {
	Token  string
	Prefix bool
}

// Rarity is the length of the tokens asked for: a long one is likely rare.
func (l Lookup) Rarity() (size int) {
	for _, probe := range l {
		size += len(probe.Token)
	}
	return size
}

// NewTerm returns the term for text, whose last word may be a prefix, or false
// if text has no word.
func NewTerm(text string, prefix bool) (Term, bool) {
	var cut []scanner
	for c := (scanner{text: text}); c.next(); {
		cut = append(cut, c)
		// The copy keeps the buffers, so the scanner needs new ones.
		c.word = nil
		c.parts = nil
	}
	if len(cut) == 0 {
		return Term{}, false
	}
	t := Term{prefix: prefix}
	// paired reports whether word i and the one before are adjacent unspaced characters.
	paired := func(i int) bool {
		return i > 0 && i < len(cut) && cut[i-1].unspaced && cut[i].unspaced && cut[i-1].end == cut[i].start
	}
	var lookups []Lookup
	for i, c := range cut {
		t.words = append(t.words, string(c.word))
		t.letters = append(t.letters, c.word...)
		switch {
		case paired(i):
			lookups = append(lookups, Lookup{{Token: t.words[i-1] + t.words[i]}})
		case !paired(i + 1):
			lookups = append(lookups, c.lookups(prefix && i == len(cut)-1 && !c.unspaced)...)
		}
	}
	slices.SortStableFunc(lookups, func(a, b Lookup) int { return b.Rarity() - a.Rarity() })
	t.Lookups = lookups[:min(len(lookups), maxLookups)]
	t.Exact = len(lookups) == 1 && len(cut[0].parts) == 0 && len(t.letters) < maxToken-utf8.UTFMax
	return t, true
}

// lookups pick the word, or all its parts, which a longer name may hold.
func (c *scanner) lookups(prefix bool) (list []Lookup) {
	whole := probes(string(c.word), prefix)
	left := len(c.parts)
	c.eachPart(func(part []byte) {
		if len(part) > 0 {
			list = append(list, slices.Concat(whole, probes(string(part), prefix && left == 0)))
		}
		left--
	})
	if list == nil {
		return []Lookup{whole}
	}
	return list
}

// probes returns the tokens under which the index may hold a word.
func probes(word string, prefix bool) Lookup {
	switch {
	case prefix && utf8.RuneCountInString(word) <= 2:
		return Lookup{{Token: string(prefixMark) + word}}
	case len(word) <= shortWord:
		return Lookup{{word, prefix}}
	}
	return Lookup{{clip(word), prefix}, {nameMark + clip(word), prefix}}
}

// Find visits the places in text that hold one of the terms, in order and
// without overlap, until visit returns false.
func Find(terms []Term, text string, visit func(start, end int) bool) {
	var ahead scanner
	covered := 0 // The last match ended here.
	for c := (scanner{text: text}); c.next(); {
		// A match may begin at the word itself, which is -1 here, or at any part.
		for i := -1; i < len(c.parts) && (i < 0 || len(c.word) <= maxName); i++ {
			from := part{0, c.start}
			if i >= 0 {
				from = c.parts[i]
			}
			for j := 0; j < len(terms) && from.inText >= covered && from.inWord < len(c.word); j++ {
				if c.word[from.inWord] != terms[j].letters[0] {
					continue
				}
				if end := terms[j].endFrom(&c, from.inWord, &ahead); end > 0 {
					covered = end
					if !visit(from.inText, end) {
						return
					}
				}
			}
		}
	}
}

// In reports whether text holds the term.
func (t Term) In(text string) (found bool) {
	Find([]Term{t}, text, func(int, int) bool {
		found = true
		return false
	})
	return found
}

// Letters returns the words of text, joined.
func Letters(text string) []byte {
	letters := make([]byte, 0, len(text))
	for c := (scanner{text: text}); c.next(); {
		letters = append(letters, c.word...)
	}
	return letters
}

// Among reports whether a text with those [Letters] may hold the term.
func (t Term) Among(letters []byte) bool { return bytes.Contains(letters, t.letters) }

// endFrom returns the end in the text of a match that begins at a part of c's word, or 0.
func (t *Term) endFrom(c *scanner, at int, ahead *scanner) (end int) {
	for i, want := range t.words {
		if at == len(c.word) {
			ahead.reset(c.text, c.end)
			c = ahead
			at = 0
			if !c.next() {
				return 0
			}
		}
		if len(c.word)-at < len(want) || string(c.word[at:at+len(want)]) != want {
			return 0
		}
		at += len(want)
		next := part{len(c.word), c.end}
		if j := slices.IndexFunc(c.parts, func(p part) bool { return p.inWord >= at }); j >= 0 {
			next = c.parts[j]
		}
		end = next.inText
		mayEndInsidePart := t.prefix && i == len(t.words)-1
		if next.inWord != at && !mayEndInsidePart {
			return 0
		}
	}
	return end
}

// A Sieve tells, much faster than parsing, which lines of JSON cannot hold a term.
type Sieve struct{ buf []byte }

// Likely reports whether the term's longest word is in raw as it is, but for
// ASCII case. It misses a word that has accents or is written in escapes.
func (s *Sieve) Likely(t Term, raw []byte) bool {
	longest := slices.MaxFunc(t.words, func(a, b string) int { return len(a) - len(b) })
	s.buf = append(s.buf[:0], longest...)
	s.buf = append(s.buf, raw...)
	// Setting bit 5 makes a letter lower case. What it does to other bytes, it does to both sides.
	rest := s.buf
	for ; len(rest) >= 8; rest = rest[8:] {
		binary.LittleEndian.PutUint64(rest, binary.LittleEndian.Uint64(rest)|0x2020202020202020)
	}
	for i := range rest {
		rest[i] |= 0x20
	}
	return bytes.Contains(s.buf[len(longest):], s.buf[:len(longest)])
}

// Possible reports whether the term's letters follow each other among those of raw.
func (s *Sieve) Possible(t Term, raw string) bool {
	letters := s.buf[:0]
	for rest := raw; rest != ""; {
		size := 0
		letters, rest = appendASCIILetters(letters, rest)
		if strings.HasPrefix(rest, `\`) {
			size, letters = foldEscape(letters, rest)
		} else if rest != "" {
			_, size, letters = fold(letters, rest)
		}
		rest = rest[min(size, len(rest)):]
	}
	s.buf = letters
	if t.Among(letters) {
		return true
	}
	// A tool's input can be JSON inside a string, where escapes are doubled.
	if strings.Contains(raw, `\\u`) {
		return true
	}
	return len(t.words) > 1 && strings.Contains(raw, `\\`) && hasEach(letters, t.words)
}

// appendASCIILetters appends the letters and digits of text, up to an escape or the end of
// ASCII. It does not branch on them: a processor cannot guess where words end.
func appendASCIILetters(letters []byte, text string) (_ []byte, rest string) {
	const keep = "000000000000000000000000000000000000000000000000" + "1111111111" + "0000000" +
		"11111111111111111111111111" + "000000" + "11111111111111111111111111" + "00000"
	i := 0
	n := len(letters)
	letters = slices.Grow(letters, len(text))[:n+len(text)]
	for ; i < len(text) && text[i] < utf8.RuneSelf && text[i] != '\\'; i++ {
		letters[n] = text[i] | 0x20
		n += int(keep[text[i]] & 1)
	}
	return letters[:n], text[i:]
}

func hasEach(letters []byte, words []string) bool {
	for _, word := range words {
		if !bytes.Contains(letters, []byte(word)) {
			return false
		}
	}
	return true
}

// foldEscape is fold for the JSON escape that starts text.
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
