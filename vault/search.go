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
)

// hurriedSearchTime is how long a hurried search reads transcripts, for phrases and snippets.
const hurriedSearchTime = 5 * time.Millisecond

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
	if p.Partial { // The other's rows would move when the rest of these come.
		return
	}
	p.Sessions = append(p.Sessions, other.Sessions...)
	slices.SortStableFunc(p.Sessions, func(a, b api.Session) int { return compare(&a, &b) })
	full := limit > 0 && len(p.Sessions) >= limit
	hasMore := len(p.Sessions) > limit || p.Next != "" || other.Next != ""
	if full && hasMore {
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
	data, _ := json.Marshal(cursor{s.Said, s.UpdatedAt, s.ID, s.Agent}) // Its time came from JSON, so it fits there.
	return api.NullString(base64.RawURLEncoding.EncodeToString(data))
}

func parseCursor(text string) (*api.Session, error) {
	if text == "" {
		return nil, nil
	}
	var c cursor
	data, err := base64.RawURLEncoding.DecodeString(text)
	if err == nil {
		err = json.Unmarshal(data, &c)
	}
	if err != nil || c.ID == "" {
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
	c, docs, err := v.lookup(ctx, terms...)
	if err != nil {
		return false, err
	}
	m := newMatcher(ctx, c, terms, docs)
	defer m.close()
	if q.Hurry {
		m.deadline = time.Now().Add(hurriedSearchTime)
	}
	matched = m.fillPage(q, after, page)
	page.Partial = page.Next == "" && m.stopped()
	return matched, ctx.Err()
}

// fillPage adds the matches that follow after to the page: first the sessions that
// said every term, and then the rest.
func (m *matcher) fillPage(q *search.Parsed, after *api.Session, page *api.Page) (matched bool) {
	for _, said := range []bool{true, false} {
		for i, s := range m.catalog.sessions {
			if !m.isCandidate(i, said) || !s.passes(q) {
				continue
			}
			place := api.Session{Said: said, UpdatedAt: s.UpdatedAt, ID: s.ID, Agent: s.Agent}
			onEarlierPage := after != nil && compare(&place, after) <= 0
			if m.stopped() {
				return matched
			}
			if onEarlierPage && matched { // One match on earlier pages is all that needs proving.
				continue
			}
			if confirmed := m.confirm(i, said); !confirmed {
				continue
			}
			matched = true
			if onEarlierPage {
				continue
			}
			if n := len(page.Sessions); n == q.Limit && n > 0 {
				page.Next = cursorAfter(&page.Sessions[n-1])
				return true
			}
			found := s.public()
			found.Said = said
			m.addSnippet(i, &found)
			if !m.stopped() { // A session that the deadline cut short is left out.
				page.Sessions = append(page.Sessions, found)
			}
		}
	}
	return matched
}
