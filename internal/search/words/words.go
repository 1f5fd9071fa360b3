// Package words cuts text and queries into the same words.
//
//	words.go  a word is a run of letters and digits, folded for case and
//	          accents; its parts are those of a camelCase name; a character of
//	          a script without spaces is a word by itself
//	set.go    the tokens that the index holds for a text
//	term.go   a query's terms: how to look them up, and find them in a text
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	// maxToken is the length at which a token is cut: that of a commit's hash.
	maxToken = 40
	// maxName is the length beyond which a word is data, and has no parts.
	maxName = 128
)

// class is what a character is to a word.
type class uint8

const (
	gap class = iota
	lower
	upper
	digit
	accent
	unspaced
)

// A cutter steps through the words of a text.
type cutter struct {
	text       string
	start, end int    // the word's place in text
	word       []byte // folded
	parts      []part // those after the first
	unspaced   bool
}

// part is where a part begins, in the folded word and in the text.
type part struct{ inWord, inText int }

func (c *cutter) reset(text string, at int) { c.text, c.end = text, at }

func (c *cutter) next() bool {
	text, i := c.text, c.end
	c.word, c.parts, c.unspaced = c.word[:0], c.parts[:0], false
	for i < len(text) && text[i] < utf8.RuneSelf && asciiClass(text[i]) == gap {
		i++
	}
	c.start = i
	for i < len(text) && (text[i]-'a' < 26 || text[i]-'0' < 10) {
		i++
	}
	c.word, c.end = append(c.word, text[c.start:i]...), i
	if i < len(text) && (text[i] >= utf8.RuneSelf || text[i]-'A' < 26) {
		c.finish()
	}
	return len(c.word) > 0
}

// finish continues a word that is more than lower-case ASCII.
func (c *cutter) finish() {
	last, previous := lower, part{}
	for c.end < len(c.text) {
		here, size := part{len(c.word), c.end}, 1
		var kind class
		if b := c.text[c.end]; b < utf8.RuneSelf {
			kind, c.word = asciiClass(b), append(c.word, b|0x20)
		} else {
			kind, size, c.word = fold(c.word, c.text[c.end:])
		}
		switch begun := here.inWord > 0; {
		case kind == accent:
			c.end += size
			continue
		case begun && (kind == gap || kind == unspaced || c.unspaced):
			c.word = c.word[:here.inWord]
			return
		case kind == gap:
			c.word = c.word[:0]
		case !begun:
			c.start, c.unspaced = c.end, kind == unspaced
		case kind == upper && last != upper:
			c.parts = append(c.parts, here)
		case kind == lower && last == upper && previous.inWord > c.lastPart(): // the S of HTTPServer
			c.parts = append(c.parts, previous)
		}
		last, previous, c.end = kind, here, c.end+size
	}
}

func (c *cutter) lastPart() int {
	if len(c.parts) == 0 {
		return 0
	}
	return c.parts[len(c.parts)-1].inWord
}

// eachPart visits the parts of a name that has several.
func (c *cutter) eachPart(visit func([]byte)) {
	if len(c.parts) == 0 || len(c.word) > maxName {
		return
	}
	from := 0
	for _, p := range c.parts {
		visit(c.word[from:p.inWord])
		from = p.inWord
	}
	visit(c.word[from:])
}

func asciiClass(b byte) class {
	switch {
	case b-'a' < 26:
		return lower
	case b-'A' < 26:
		return upper
	case b-'0' < 10:
		return digit
	}
	return gap
}

// fold classes the first character of text and appends its plain lower-case form to word.
func fold(word []byte, text string) (kind class, size int, folded []byte) {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case r >= 0x4e00 && r <= 0x9fff, r >= 0xac00 && r <= 0xd7a3: // Han and Hangul
		return unspaced, size, append(word, text[:size]...)
	case r >= 0x2000 && r <= 0x2bff: // punctuation, symbols and box drawing
		return gap, size, word
	case unicode.Is(unicode.Mn, r), r == 0xff9e, r == 0xff9f: // half-width voicing marks too
		return accent, size, word
	case unicode.IsUpper(r):
		kind = upper
	case unicode.IsDigit(r):
		kind = digit
	case r >= 0xe00 && (r == 'ー' || r == 'ｰ' || unicode.IsLetter(r) &&
		unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Han, unicode.Thai, unicode.Lao, unicode.Khmer)):
		kind = unspaced
	case unicode.IsLetter(r), unicode.IsMark(r):
		kind = lower
	default:
		return gap, size, word
	}
	bare := norm.NFKD.PropertiesString(text).Decomposition()
	if bare == nil {
		return kind, size, appendLower(word, r)
	}
	for _, r := range string(bare) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			word = appendLower(word, r)
		}
	}
	return kind, size, word
}

// appendLower also folds the letters whose marks Unicode does not take apart.
func appendLower(word []byte, r rune) []byte {
	const special, spelled = "ßæœłøđħıς", "ssaeoel o d h i σ" // two bytes each
	r = unicode.ToLower(r)
	if i := strings.IndexRune(special, r); i >= 0 {
		return append(word, strings.TrimSpace(spelled[i:i+2])...)
	}
	return utf8.AppendRune(word, r)
}

// clip cuts a word to the length of a token.
func clip[T string | []byte](word T) T {
	if len(word) <= maxToken {
		return word
	}
	n := maxToken
	for !utf8.RuneStart(word[n]) {
		n--
	}
	return word[:n]
}
