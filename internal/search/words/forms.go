package words

import (
	"slices"
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// maxEnding is more letters than any form has after its root.
const maxEnding = 14

// forms is the forms of one English word: those with the same Snowball stem.
// The index holds words as they were written, so that quotes and prefixes stay
// exact and a build stems nothing. A search picks the forms from among the
// tokens that begin with their root.
type forms struct{ stem, root string }

func stemOf(word string) string {
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

func isEnglish(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
}

// formsOf returns nil for a word that has no others.
func formsOf(word string) *forms {
	if !isEnglish(word) || isFiller(word) || len(word) > maxToken-maxEnding {
		return nil
	}
	stem := stemOf(word)
	// Some forms lack a stem's last letter: that of retri in retry, use in using, and possibl in possibility.
	root := stem
	if strings.HasSuffix(stem, "i") || strings.HasSuffix(stem, "e") || strings.HasSuffix(stem, "bl") {
		root = stem[:len(stem)-1]
	}
	if len(root) < 2 || !strings.HasPrefix(word, root) {
		return nil
	}
	return &forms{stem, root}
}

func (f *forms) has(word []byte) bool {
	if len(word) < len(f.root) || len(word) > len(f.root)+maxEnding || string(word[:len(f.root)]) != f.root {
		return false
	}
	text := string(word)
	return isEnglish(text) && !isFiller(text) && stemOf(text) == f.stem
}

// AllowForms makes the term also match the other forms of its word, if it is one English word.
func (t *Term) AllowForms() {
	if !t.Exact || len(t.words) > 1 {
		return
	}
	f := formsOf(t.words[0])
	if f == nil || t.prefix && f.root == t.words[0] { // The prefix has them all.
		return
	}
	t.forms = f
	lookup := append(slices.Clone(t.Lookups[0]), Probe{Token: f.root, Prefix: true, Picks: f.has})
	if len(f.root) > shortWord {
		isForm := func(token []byte) bool { return f.has(token[len(nameMark):]) }
		lookup = append(lookup, Probe{Token: nameMark + f.root, Prefix: true, Picks: isForm})
	}
	t.Lookups = []Lookup{lookup}
}

// IsFiller reports whether the term is a word such as "the", which says nothing about a subject.
func (t *Term) IsFiller() bool { return len(t.words) == 1 && isFiller(t.words[0]) }

func isFiller(word string) bool {
	switch word {
	case "a", "an", "the", "this", "that", "these", "those", "some", "one",
		"i", "me", "my", "we", "us", "our", "you", "your", "it", "its", "they", "them", "their",
		"am", "is", "are", "was", "were", "be", "been", "do", "does", "did", "has", "have", "had",
		"and", "or", "but", "if", "so", "as", "than", "then", "there",
		"about", "at", "by", "for", "from", "in", "into", "of", "on", "to", "with",
		"how", "what", "when", "where", "which", "who", "why":
		return true
	}
	return false
}
