package vault

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search"
	"github.com/hailmux/hailmux/internal/search/words"
	"github.com/hailmux/hailmux/vault/internal/index"
)

// hurry is how long a hurried search reads transcripts, for phrases and snippets.
const hurry = 5 * time.Millisecond

// compare orders sessions as results are: what was said above what tools
// wrote, then the newest first. The order does not depend on the clock or on
// other sessions, so cursors stay good, and pages from several vaults merge.
func compare(a, b *api.Session) int {
	if a.Said != b.Said {
		if a.Said {
			return -1
		}
		return 1
	}
	if order := b.UpdatedAt.Compare(a.UpdatedAt); order != 0 {
		return order
	}
	return cmp.Or(strings.Compare(a.ID, b.ID), strings.Compare(a.Agent, b.Agent))
}

// Merge adds the page that another vault gave for the same query.
func Merge(p *api.Page, other api.Page, limit int) {
	if p.Partial { // the other's rows would move when the rest of these come
		return
	}
	p.Sessions = append(p.Sessions, other.Sessions...)
	slices.SortStableFunc(p.Sessions, func(a, b api.Session) int { return compare(&a, &b) })
	if limit > 0 && len(p.Sessions) >= limit && (len(p.Sessions) > limit || p.Next != "" || other.Next != "") {
		p.Sessions = p.Sessions[:limit]
		p.Next = cursorAfter(&p.Sessions[limit-1])
	}
}

// cursor is the place of the last session of a page.
type cursor struct {
	Said      bool      `json:"s,omitempty"`
	UpdatedAt time.Time `json:"t"`
	ID        string    `json:"i"`
	Agent     string    `json:"a"`
}

// cursorAfter returns the cursor for the results that follow a session.
func cursorAfter(s *api.Session) api.NullString {
	data, _ := json.Marshal(cursor{s.Said, s.UpdatedAt, s.ID, s.Agent}) // its time came from JSON
	return api.NullString(base64.RawURLEncoding.EncodeToString(data))
}

func parseCursor(text string) (*api.Session, error) {
	if text == "" {
		return nil, nil
	}
	var c cursor
	data, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || json.Unmarshal(data, &c) != nil || c.ID == "" {
		return nil, api.Errorf(api.CodeUsage, "%q is not a cursor; pass the `next` of an earlier page", text)
	}
	return &api.Session{Said: c.Said, UpdatedAt: c.UpdatedAt, ID: c.ID, Agent: c.Agent}, nil
}

// Search returns the indexed sessions that a query picks, best first. Where no
// session has all its words whole, the last one counts as a prefix.
func (v *Vault) Search(ctx context.Context, query api.Query) (api.Page, error) {
	page := api.Page{Sessions: []api.Session{}}
	if len(query.Text) > search.MaxQuery {
		return page, search.ErrTooLong()
	}
	q := search.Parse(query)
	after, err := parseCursor(q.Cursor)
	if err != nil || q.Wordless {
		return page, err
	}
	matched, err := v.search(ctx, &q, q.Terms, after, &page)
	if err == nil && !matched && !page.Partial && q.Loose != nil {
		_, err = v.search(ctx, &q, q.Loose, after, &page)
	}
	return page, err
}

// search fills a page, and reports whether any session matched, on it or before it.
func (v *Vault) search(ctx context.Context, q *search.Parsed, terms []words.Term, after *api.Session, page *api.Page) (matched bool, err error) {
	c, docs, err := v.look(ctx, terms...)
	if err != nil {
		return false, err
	}
	m := newMatcher(ctx, c, terms, docs)
	defer m.close()
	if q.Hurry {
		m.deadline = time.Now().Add(hurry)
	}
	matched = m.fill(q, after, page)
	page.Partial = page.Next == "" && m.stopped()
	return matched, ctx.Err()
}

func (m *matcher) fill(q *search.Parsed, after *api.Session, page *api.Page) (matched bool) {
	for _, said := range []bool{true, false} {
		for i, s := range m.catalog.sessions {
			if !m.candidate(i, said) || !q.Admits(&s.Session) {
				continue
			}
			place := api.Session{Said: said, UpdatedAt: s.UpdatedAt, ID: s.ID, Agent: s.Agent}
			passed := after != nil && compare(&place, after) <= 0
			if m.stopped() {
				return matched
			}
			if passed && matched || !m.confirm(i, said) {
				continue
			}
			if matched = true; passed {
				continue
			}
			if n := len(page.Sessions); n == q.Limit && n > 0 {
				page.Next = cursorAfter(&page.Sessions[n-1])
				return true
			}
			found := s.public()
			found.Said = said
			if m.quote(i, &found); !m.stopped() { // or it was not looked at properly
				page.Sessions = append(page.Sessions, found)
			}
		}
	}
	return matched
}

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

type evidence struct {
	said, rest lead
	title      bool // it may hold the term
}

// A lead is the chunks of one session that may hold one term.
type lead struct {
	chunks []*chunk
	tried  bool
	hit    *hit
}

func newMatcher(ctx context.Context, c *catalog, terms []words.Term, docs [][]index.Doc) *matcher {
	m := &matcher{locator: locator{ctx: ctx}, catalog: c, terms: terms}
	for t, term := range terms {
		bySession, chunks := make([]evidence, len(c.sessions)), c.chunks()
		for _, doc := range docs[t] {
			if each := chunks[doc.Chunk()]; each != nil {
				l := bySession[each.session].lead(doc.Said())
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

func (e *evidence) lead(said bool) *lead {
	if said {
		return &e.said
	}
	return &e.rest
}

// candidate reports whether the index allows that the session has every term, in what was said if said.
func (m *matcher) candidate(session int, said bool) bool {
	for _, bySession := range m.evidence {
		if e := &bySession[session]; !e.title && e.said.chunks == nil && (said || e.rest.chunks == nil) {
			return false
		}
	}
	return len(m.terms) > 0 || !said
}

// confirm reports whether the session has every term, and belongs to that rank.
func (m *matcher) confirm(session int, said bool) bool {
	allSaid := len(m.terms) > 0
	for t := range m.terms {
		if m.evidence[t][session].title && m.terms[t].In(string(m.catalog.sessions[session].Title)) || m.holds(t, session, true) {
			continue
		}
		if allSaid = false; said || !m.holds(t, session, false) {
			return false
		}
	}
	return allSaid == said
}

func (m *matcher) holds(t, session int, said bool) bool {
	return m.evidence[t][session].lead(said).chunks != nil && (m.terms[t].Exact || m.follow(t, session, said) != nil)
}

// follow returns the first match that a lead gives, or nil.
func (m *matcher) follow(t, session int, said bool) *hit {
	l := m.evidence[t][session].lead(said)
	if !l.tried {
		l.tried = true
		slices.SortFunc(l.chunks, func(a, b *chunk) int { return cmp.Compare(a.order, b.order) })
		for i := 0; i < len(l.chunks) && l.hit == nil; i++ {
			l.hit = m.locate(m.terms[t], l.chunks[i], said)
		}
	}
	return l.hit
}

// quote gives a session its snippet, around the longest term, which is likely the rarest.
func (m *matcher) quote(session int, s *api.Session) {
	if len(m.terms) == 0 {
		return
	}
	order := make([]int, len(m.terms))
	for t := range order {
		order[t] = t
	}
	slices.SortStableFunc(order, func(a, b int) int { return m.terms[b].Lookups[0].Rarity() - m.terms[a].Lookups[0].Rarity() })
	s.Snippet = s.Title
	for _, t := range order {
		found := m.follow(t, session, true)
		if found == nil {
			found = m.follow(t, session, false)
		}
		if found != nil {
			s.Snippet, s.At = api.NullString(found.snippet), found.at
			break
		}
	}
	s.Matches = search.Places(m.terms, string(s.Snippet))
}
