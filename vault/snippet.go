package vault

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// A snippet has about this many bytes before and after its match.
const (
	snippetBefore = 40
	snippetAfter  = 140
)

// result returns a match as a page shows it. It has no snippet if time has run out.
func (m *matcher) result(c *candidate) api.Session {
	s := c.public()
	s.Score = c.score
	if found := m.bestHit(c); found != nil {
		s.Snippet = api.NullString(found.snippet)
		s.At = found.at
	} else if !m.interrupted {
		s.Snippet = s.Title
	}
	s.Matches = search.Places(m.terms(), string(s.Snippet))
	return s
}

// bestHit returns the passage that best shows why a session matches. The title
// is on show anyway, so a word that it lacks comes first.
func (m *matcher) bestHit(c *candidate) *hit {
	type choice struct {
		*occurrence
		points int
	}
	var choices []choice
	inTitle := make([]bool, m.words)
	m.judge(c.occurrences, func(o *occurrence, points int) {
		if o.Field == fieldTitle {
			inTitle[m.wants[o.want].word] = true
		} else {
			choices = append(choices, choice{o, points})
		}
	})
	news := func(c choice) int {
		if want := &m.wants[c.want]; inTitle[want.word] || want.IsFiller() {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Or(news(b)-news(a), b.points-a.points) })
	for _, each := range choices {
		if c.inWorkPoints > each.points {
			break
		}
		if found := m.locate(&m.wants[each.want].Term, each.occurrence); found != nil || m.interrupted {
			return found
		}
	}
	return c.inWork
}

// snippet returns a copy of the text around a match, on one line.
func snippet(text string, start, end int) string {
	from := max(start-snippetBefore, 0)
	to := min(end+snippetAfter, start+4*snippetAfter, len(text))
	var before, after string
	if from > 0 {
		before = "…"
		from += strings.IndexAny(text[from:start], " \n\t") + 1 // It starts at a word, if there is a space.
		for !utf8.RuneStart(text[from]) {
			from++
		}
	}
	if to < len(text) {
		after = "…"
		for !utf8.RuneStart(text[to]) {
			to--
		}
	}
	return strings.Clone(before + plain.Line(text[from:to]) + after)
}
