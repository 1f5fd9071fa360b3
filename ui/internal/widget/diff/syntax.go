package diff

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"

	"github.com/hailmux/hailmux/internal/api"
)

// A look is how one byte is drawn: its part in the syntax, and any of the flags.
type look uint8

const (
	ordinary look = iota
	keyword
	name
	literal
	remark

	syntaxMask  look = 0x0f
	changedFlag look = 0x10 // its word differs from the other side's
	foundFlag   look = 0x20 // a search matches it
)

var looksOfTokens = map[chroma.TokenType]look{
	chroma.Keyword: keyword,
	chroma.Name:    name,
	chroma.Literal: literal,
	chroma.Comment: remark,
}

// A language says what stands out in a kind of file. All but files and keywords are
// regular expressions, as chroma reads them. Any may be empty.
type language struct {
	files    string // extensions and whole names in lower case, between spaces
	comments string
	names    string // beside those of functions
	literals string // beside numbers
	keywords string // between spaces
	anyCase  bool
	isProse  bool // so numbers and what looks like a call do not stand out

	prepare sync.Once
	lexer   chroma.Lexer
}

func languageOf(file string) *language {
	base := strings.ToLower(path.Base(file))
	for _, key := range []string{base, path.Ext(base)} {
		for i := range languages {
			if slices.Contains(strings.Fields(languages[i].files), key) {
				return &languages[i]
			}
		}
	}
	return nil
}

func (l *language) rules() chroma.Rules {
	var rules []chroma.Rule
	add := func(pattern string, token chroma.TokenType) {
		if pattern != "" {
			rules = append(rules, chroma.Rule{Pattern: pattern, Type: token})
		}
	}
	add(` +|\n`, chroma.Text)
	add(l.comments, chroma.Comment)
	add(l.names, chroma.Name)
	add(l.literals, chroma.Literal)
	if l.keywords != "" {
		add(chroma.Words(`(?<![.$-])`, `\b`, strings.Fields(l.keywords)...), chroma.Keyword)
	}
	if !l.isProse {
		add(`\d\w*(?:\.\d\w*)*|(?:true|false|null|nil|None|True|False)\b`, chroma.Literal)
		add(`(?>\w+)(?=\()`, chroma.Name)
	}
	add(`\w+|.`, chroma.Text)
	return chroma.Rules{"root": rules}
}

// markSyntax reads the earlier and the later text apart, since together they are no program.
func (l *language) markSyntax(lines []api.PatchLine, texts []string, looks [][]look) {
	if slices.ContainsFunc(lines, func(line api.PatchLine) bool { return line.Kind == Removed }) {
		l.markSide(Added, lines, texts, looks)
	}
	l.markSide(Removed, lines, texts, looks)
}

// markSide marks the lines that are left without those of one kind.
func (l *language) markSide(without string, lines []api.PatchLine, texts []string, looks [][]look) {
	var side []int
	var source strings.Builder
	for i, line := range lines {
		if line.Kind != without && line.Kind != Heading {
			side = append(side, i)
			source.WriteString(texts[i] + "\n")
		}
	}
	all := l.looksOf(source.String())
	for _, i := range side {
		copy(looks[i], all)
		all = all[len(texts[i])+len("\n"):]
	}
}

// looksOf returns a look for each byte.
func (l *language) looksOf(source string) []look {
	l.prepare.Do(func() { l.lexer = chroma.MustNewLexer(&chroma.Config{CaseInsensitive: l.anyCase}, l.rules) })
	looks := make([]look, len(source))
	tokens, err := chroma.Tokenise(l.lexer, nil, source)
	if err != nil {
		return looks // The text can be read without its colours.
	}
	offset := 0
	for _, token := range tokens {
		for range len(token.Value) {
			looks[offset] = looksOfTokens[token.Type]
			offset++
		}
	}
	return looks
}
