// Package words cuts text and queries into the same words.
//
//	words.go       a word is a run of letters and digits, folded for case and
//	               accents; its parts are those of a camelCase name; a character
//	               of a script without spaces is a word by itself
//	dictionary.go  the tokens that the index holds for a text; sorted.go keeps them in order
//	term.go        a query's terms: how to look them up, and find them in a text
//	forms.go       the other forms of an English word
//	spelling.go    what a mistyped word may have been
//	sieve.go       passing over the lines of JSON that lack a term
package words

import (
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
	classGap class = iota
	classLower
	classUpper
	classDigit
	classAccent
	classUnspaced
)

// A scanner steps through the words of a text.
type scanner struct {
	text       string
	start, end int    // the word's place in text
	word       []byte // folded
	parts      []part // those after the first
	unspaced   bool
}

// part is where a part begins, in the folded word and in the text.
type part struct{ inWord, inText int }

func (c *scanner) reset(text string, at int) {
	c.text = text
	c.end = at
}

// next moves to the next word, if there is one. Lower-case ASCII takes a fast path.
func (c *scanner) next() bool {
	text := c.text
	i := c.end
	c.word = c.word[:0]
	c.parts = c.parts[:0]
	c.unspaced = false
	for i < len(text) && text[i] < utf8.RuneSelf && asciiClass(text[i]) == classGap {
		i++
	}
	c.start = i
	for i < len(text) && isLowerOrDigit(text[i]) {
		i++
	}
	c.word = append(c.word, text[c.start:i]...)
	c.end = i
	if i < len(text) && mayContinueWord(text[i]) {
		c.finish()
	}
	return len(c.word) > 0
}

// finish continues a word that is more than lower-case ASCII.
func (c *scanner) finish() {
	last := classLower
	previous := part{}
	for c.end < len(c.text) {
		here := part{len(c.word), c.end}
		size := 1
		var kind class
		if b := c.text[c.end]; b < utf8.RuneSelf {
			kind = asciiClass(b)
			c.word = append(c.word, b|0x20)
		} else {
			kind, size, c.word = fold(c.word, c.text[c.end:])
		}
		switch begun := here.inWord > 0; {
		case kind == classAccent:
			c.end += size
			continue
		case begun && (kind == classGap || kind == classUnspaced || c.unspaced):
			c.word = c.word[:here.inWord]
			return
		case kind == classGap:
			c.word = c.word[:0]
		case !begun:
			c.start = c.end
			c.unspaced = kind == classUnspaced
		case kind == classUpper && last != classUpper:
			c.parts = append(c.parts, here)
		case kind == classLower && last == classUpper && previous.inWord > c.lastPart(): // A part began at the S of HTTPServer.
			c.parts = append(c.parts, previous)
		}
		last = kind
		previous = here
		c.end += size
	}
}

func (c *scanner) lastPart() int {
	if len(c.parts) == 0 {
		return 0
	}
	return c.parts[len(c.parts)-1].inWord
}

// eachPart visits the parts of a name that has several.
func (c *scanner) eachPart(visit func([]byte)) {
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

// These compare unsigned bytes, so that one comparison tests a whole range.

func isLowerOrDigit(b byte) bool { return b-'a' < 26 || b-'0' < 10 }

// mayContinueWord reports whether b, after lower-case ASCII, needs the slow path: it is a capital or not ASCII.
func mayContinueWord(b byte) bool { return b >= utf8.RuneSelf || b-'A' < 26 }

func asciiClass(b byte) class {
	switch {
	case b-'a' < 26:
		return classLower
	case b-'A' < 26:
		return classUpper
	case b-'0' < 10:
		return classDigit
	}
	return classGap
}

// fold classes the first character of text and appends its plain lower-case form to word.
func fold(word []byte, text string) (kind class, size int, folded []byte) {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case r >= 0x4e00 && r <= 0x9fff, isHangul(r): // The first is most of Han.
		return classUnspaced, size, append(word, text[:size]...)
	case r >= 0x2000 && r <= 0x2bff: // punctuation, symbols and box drawing
		return classGap, size, word
	case unicode.Is(unicode.Mn, r), r == 0xff9e, r == 0xff9f: // half-width voicing marks too
		return classAccent, size, word
	case unicode.IsUpper(r):
		kind = classUpper
	case unicode.IsDigit(r):
		kind = classDigit
	case isUnspacedLetter(r):
		kind = classUnspaced
	case unicode.IsLetter(r), unicode.IsMark(r):
		kind = classLower
	default:
		return classGap, size, word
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

func isHangul(r rune) bool { return r >= 0xac00 && r <= 0xd7a3 }

// isUnspacedLetter reports whether r belongs to a script that puts no spaces between words.
func isUnspacedLetter(r rune) bool {
	const firstThai = 0xe00
	if r < firstThai {
		return false
	}
	if r == 'ー' || r == 'ｰ' { // Unicode gives these long vowel marks no script.
		return true
	}
	return unicode.IsLetter(r) && unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Han, unicode.Thai, unicode.Lao, unicode.Khmer)
}

// appendLower also folds the letters whose marks Unicode does not take apart.
func appendLower(word []byte, r rune) []byte {
	r = unicode.ToLower(r)
	switch r {
	case 'ß':
		return append(word, "ss"...)
	case 'æ':
		return append(word, "ae"...)
	case 'œ':
		return append(word, "oe"...)
	case 'ł':
		r = 'l'
	case 'ø':
		r = 'o'
	case 'đ':
		r = 'd'
	case 'ħ':
		r = 'h'
	case 'ı':
		r = 'i'
	case 'ς':
		r = 'σ'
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
