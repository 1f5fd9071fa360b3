package vault

import (
	"cmp"
	"context"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search"
	"github.com/hailmux/hailmux/internal/search/words"
	"github.com/hailmux/hailmux/vault/internal/index"
)

// A matcher decides which sessions have every term. The index names the chunks
// that may hold one; a phrase is then looked for in those, but only for the
// sessions that a page needs.
type matcher struct {
	locator
	catalog *catalog
	terms   []words.Term
	// evidence is by term, then by session.
	evidence [][]evidence
}

// evidence is where the index says that one session may hold one term.
type evidence struct {
	said  chunkList // in prompts and answers
	rest  chunkList
	title bool
}

// chunkList is the chunks of one session that may hold one term.
type chunkList struct {
	chunks []*chunk
	tried  bool // the chunks have been read
	hit    *hit // the first match in them, if any
}

func newMatcher(ctx context.Context, c *catalog, terms []words.Term, docs [][]index.Doc) *matcher {
	m := &matcher{locator: locator{ctx: ctx}, catalog: c, terms: terms}
	for t, term := range terms {
		bySession := make([]evidence, len(c.sessions))
		chunks := c.chunks()
		for _, doc := range docs[t] {
			if each := chunks[doc.Chunk()]; each != nil {
				l := bySession[each.session].chunksIn(doc.Said())
				l.chunks = append(l.chunks, each)
			}
		}
		for i, letters := range c.titles() {
			bySession[i].title = term.Among(letters)
		}
		m.evidence = append(m.evidence, bySession)
	}
	return m
}

func (e *evidence) chunksIn(said bool) *chunkList {
	if said {
		return &e.said
	}
	return &e.rest
}

// isCandidate reports whether, by the index, the session may have every term.
// With said, only its title, prompts and answers count.
func (m *matcher) isCandidate(session int, said bool) bool {
	for _, bySession := range m.evidence {
		e := &bySession[session]
		maySay := e.title || e.said.chunks != nil
		mayHaveElsewhere := !said && e.rest.chunks != nil
		if !maySay && !mayHaveElsewhere {
			return false
		}
	}
	return len(m.terms) > 0 || !said
}

// confirm checks that the session has every term, and that said is its rank:
// whether it said them all. It reads transcripts where the index cannot tell.
func (m *matcher) confirm(session int, said bool) bool {
	title := string(m.catalog.sessions[session].Title)
	allSaid := len(m.terms) > 0
	for t, term := range m.terms {
		inTitle := m.evidence[t][session].title && term.In(title)
		if inTitle || m.confirmTerm(t, session, true) {
			continue
		}
		if said || !m.confirmTerm(t, session, false) {
			return false
		}
		allSaid = false
	}
	return allSaid == said
}

// confirmTerm checks one term, in what was said or in the rest.
func (m *matcher) confirmTerm(t, session int, said bool) bool {
	if m.evidence[t][session].chunksIn(said).chunks == nil {
		return false
	}
	if m.terms[t].Exact {
		return true
	}
	return m.firstHit(t, session, said) != nil
}

// firstHit returns the first match of term t in a session, or nil. It reads each chunk at most once.
func (m *matcher) firstHit(t, session int, said bool) *hit {
	l := m.evidence[t][session].chunksIn(said)
	if l.tried {
		return l.hit
	}
	l.tried = true
	slices.SortFunc(l.chunks, func(a, b *chunk) int { return cmp.Compare(a.order, b.order) })
	for _, c := range l.chunks {
		l.hit = m.locate(m.terms[t], c, said)
		if l.hit != nil {
			break
		}
	}
	return l.hit
}

// addSnippet gives a session its snippet, around the longest term, which is likely the rarest.
func (m *matcher) addSnippet(session int, s *api.Session) {
	if len(m.terms) == 0 {
		return
	}
	order := make([]int, len(m.terms))
	for t := range order {
		order[t] = t
	}
	rarity := func(t int) int { return m.terms[t].Lookups[0].Rarity() }
	slices.SortStableFunc(order, func(a, b int) int { return rarity(b) - rarity(a) })
	s.Snippet = s.Title
	for _, t := range order {
		found := m.firstHit(t, session, true)
		if found == nil {
			found = m.firstHit(t, session, false)
		}
		if found != nil {
			s.Snippet = api.NullString(found.snippet)
			s.At = found.at
			break
		}
	}
	s.Matches = search.Places(m.terms, string(s.Snippet))
}
