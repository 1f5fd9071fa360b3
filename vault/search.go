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

// hurriedSearchTime is when a hurried search stops reading transcripts.
const hurriedSearchTime = 7 * time.Millisecond

// compare orders sessions as results are: by their scores, and then the newest first.
func compare(a, b *api.Session) int {
	if a.Score != b.Score {
		return cmp.Compare(b.Score, a.Score)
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
	p.Sessions = merged(p.Sessions, other.Sessions)
	p.Closest = merged(p.Closest, other.Closest)
	p.Closest = p.Closest[:min(len(p.Closest), closestLimit(limit))]
	if len(p.Sessions) > 0 {
		p.Closest = []api.Session{}
	}
	full := limit > 0 && len(p.Sessions) >= limit
	hasMore := len(p.Sessions) > limit || p.Next != "" || other.Next != ""
	if full && hasMore {
		p.Sessions = p.Sessions[:limit]
		p.Next = cursorAfter(&p.Sessions[limit-1])
	}
}

func merged(all, more []api.Session) []api.Session {
	all = append(all, more...)
	slices.SortStableFunc(all, func(a, b api.Session) int { return compare(&a, &b) })
	return all
}

// cursor is the place of the last session of a page.
type cursor struct {
	Score     int       `json:"s,omitempty"`
	UpdatedAt time.Time `json:"t"`
	ID        string    `json:"i"`
	Agent     string    `json:"a"`
}

// cursorAfter returns the cursor for the results that follow a session.
func cursorAfter(s *api.Session) api.NullString {
	data, _ := json.Marshal(cursor{s.Score, s.UpdatedAt, s.ID, s.Agent}) // Its time came from JSON, so it fits there.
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
	return &api.Session{Score: c.Score, UpdatedAt: c.UpdatedAt, ID: c.ID, Agent: c.Agent}, nil
}

// Search returns the indexed sessions that a query picks, best first. Where no
// session has all its words whole, the last one counts as a prefix. Where none
// has them even so, the page has the closest sessions.
func (v *Vault) Search(ctx context.Context, query api.Query) (api.Page, error) {
	page := api.EmptyPage()
	if len(query.Text) > search.MaxQuery {
		return page, search.ErrTooLong()
	}
	q := search.Parse(query)
	after, err := parseCursor(q.Cursor)
	if err != nil || q.Wordless {
		return page, err
	}
	if len(q.Terms) == 0 {
		err = v.list(ctx, &q, after, &page)
		return page, err
	}
	for _, terms := range [][]words.Term{q.Terms, q.Loose} {
		if terms == nil {
			continue
		}
		if matched, err := v.search(ctx, &q, terms, after, &page); matched || page.Partial || err != nil {
			return page, err
		}
	}
	if q.Hurry {
		page.Partial = true
	} else if after == nil {
		page.Closest, err = v.closest(ctx, &q)
	}
	return page, err
}

// list fills a page with the sessions that pass a query's filters.
func (v *Vault) list(ctx context.Context, q *search.Parsed, after *api.Session, page *api.Page) error {
	t, err := v.openContest(ctx, v.takeStanding(q, forMatches), nil)
	if err != nil {
		return err
	}
	var picked []*candidate
	for _, s := range t.contenders.sessions {
		if s.passes(q) && (after == nil || compare(&s.Session, after) > 0) {
			picked = append(picked, &candidate{session: s})
		}
		if overfills(picked, q) {
			break
		}
	}
	if isSure := v.closeContest(t, q, picked, q.Limit); !isSure {
		return v.list(ctx, q, after, page) // With the standing taken, this looks at all.
	}
	picked, page.Next = cutToPage(picked, q)
	for _, each := range picked {
		page.Sessions = append(page.Sessions, each.public())
	}
	return nil
}

// search fills a page, and reports whether any session matched, on it or before it.
func (v *Vault) search(ctx context.Context, q *search.Parsed, terms []words.Term, after *api.Session, page *api.Page) (matched bool, err error) {
	began := time.Now()
	r := rankingOf(terms)
	t, err := v.openContest(ctx, v.takeStanding(q, forMatches), r.terms())
	if err != nil {
		return false, err
	}
	m := newMatcher(ctx, t.contenders, q, r, t.spots)
	defer m.close()
	if q.Hurry {
		m.deadline = began.Add(hurriedSearchTime)
	}
	var picked []*candidate
	for !overfills(picked, q) {
		match := m.next()
		if match == nil {
			break
		}
		matched = true
		if after == nil || compare(match.place(), after) > 0 {
			picked = append(picked, match)
		}
	}
	page.Partial = m.interrupted || m.guessed
	if !page.Partial && ctx.Err() == nil {
		if isSure := v.closeContest(t, q, picked, q.Limit); !isSure {
			return v.search(ctx, q, terms, after, page) // With the standing taken, this scores all.
		}
	}
	picked, page.Next = cutToPage(picked, q)
	for _, match := range picked {
		m.interrupted = false
		page.Sessions = append(page.Sessions, m.result(match))
		page.Partial = page.Partial || m.interrupted
	}
	return matched, ctx.Err()
}

// overfills reports whether there is a match for each row of a page, and one more.
func overfills(picked []*candidate, q *search.Parsed) bool {
	return q.Limit > 0 && len(picked) > q.Limit
}

// cutToPage returns the matches that fit a page, and the cursor for any others.
func cutToPage(picked []*candidate, q *search.Parsed) (fitting []*candidate, next api.NullString) {
	if !overfills(picked, q) {
		return picked, ""
	}
	return picked[:q.Limit], cursorAfter(picked[q.Limit-1].place())
}
