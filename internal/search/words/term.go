package words

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxLookups is how many of a term's words, the longest, are looked up.
const maxLookups = 5

// A Term is one or more words that must stand in a row.
type Term struct {
	words   []string
	letters []byte // all the words, joined
	prefix  bool
	forms   *forms // the other forms of its one word, or nil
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
	// Picks, if set, says which of those tokens count.
	Picks func(token []byte) bool
}

// Matches reports whether the probe picks a token.
func (p Probe) Matches(token []byte) bool {
	if len(token) < len(p.Token) || len(token) > len(p.Token) && !p.Prefix || string(token[:len(p.Token)]) != p.Token {
		return false
	}
	return p.Picks == nil || p.Picks(token)
}

// rarity is the length of the tokens asked for: a long one is likely rare.
func (l Lookup) rarity() (size int) {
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
	slices.SortStableFunc(lookups, func(a, b Lookup) int { return b.rarity() - a.rarity() })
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
		return Lookup{{Token: PrefixToken(word)}}
	case len(word) <= shortWord:
		return Lookup{{Token: word, Prefix: prefix}}
	}
	return Lookup{{Token: clip(word), Prefix: prefix}, {Token: nameMark + clip(word), Prefix: prefix}}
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
				end := terms[j].endFrom(&c, from.inWord, &ahead)
				if end == 0 {
					end = terms[j].formEnd(&c, i, from)
				}
				if end > 0 {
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
func (t *Term) In(text string) (found bool) {
	Find([]Term{*t}, text, func(int, int) bool {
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
func (t *Term) Among(letters []byte) bool {
	if t.forms != nil {
		return bytes.Contains(letters, []byte(t.forms.root))
	}
	return bytes.Contains(letters, t.letters)
}

// IsShortPrefix reports whether the term is a prefix of so few characters that the index knows only its chunks.
func (t *Term) IsShortPrefix() bool {
	return t.Exact && strings.HasSuffix(t.Lookups[0][0].Token, prefixMark)
}

// RarestFirst orders terms by their length, since a long one is likely rare.
func RarestFirst(a, b Term) int { return len(b.letters) - len(a.letters) }

// Text is the term's words, folded and joined.
func (t *Term) Text() string { return string(t.letters) }

// start is what every match begins with, when it is folded.
func (t *Term) start() string {
	if t.forms != nil {
		return t.forms.root
	}
	return t.words[0]
}

// formEnd returns the end in the text of a form that is all of c's word, or its part i, or 0.
func (t *Term) formEnd(c *scanner, i int, from part) (end int) {
	if t.forms == nil {
		return 0
	}
	if i < 0 && t.forms.has(c.word) {
		return c.end
	}
	next := part{len(c.word), c.end}
	if i+1 < len(c.parts) {
		next = c.parts[i+1]
	}
	if len(c.parts) > 0 && t.forms.has(c.word[from.inWord:next.inWord]) {
		return next.inText
	}
	return 0
}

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
