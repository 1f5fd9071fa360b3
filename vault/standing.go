package vault

import (
	"reflect"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search"
)

// An open view asks its query again for each line that any session gains. A score
// depends only on the query and the session, so just the sessions that led last
// time and those that have changed since need scoring again.

// maxStandings is enough for a few views, of which each may ask in its project and then in all.
const maxStandings = 8

// A standing is who led a search in one catalog. Nil stands for a first search.
type standing struct {
	query    search.Parsed
	revision int
	leaders  map[*session]bool
	// bar is the place of the last leader. It is nil if no other session matched.
	bar *api.Session
}

// standingKey is a query without what its text implies, and without its haste.
func standingKey(q search.Parsed) search.Parsed {
	q.Terms = nil
	q.Hurry = false
	return q
}

// keepStanding notes the leaders of a view's search: its page, and the match after that if there is one.
func (v *Vault) keepStanding(q *search.Parsed, c *catalog, leaders []*candidate) {
	if !q.Typing || q.Cursor != "" || q.Limit <= 0 {
		return
	}
	s := &standing{query: standingKey(*q), revision: c.revision, leaders: map[*session]bool{}}
	for _, each := range leaders {
		s.leaders[each.session] = true
	}
	if len(leaders) > q.Limit {
		s.bar = leaders[q.Limit].place()
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.standings = append(v.standings, s)
	v.standings = v.standings[max(len(v.standings)-maxStandings, 0):]
}

// takeStanding removes and returns a query's standing, in a catalog or an earlier one.
func (v *Vault) takeStanding(q *search.Parsed, c *catalog) *standing {
	key := standingKey(*q)
	v.mu.Lock()
	defer v.mu.Unlock()
	for i, s := range v.standings {
		if s.revision <= c.revision && reflect.DeepEqual(s.query, key) {
			v.standings = slices.Delete(v.standings, i, i+1)
			return s
		}
	}
	return nil
}

// contenders returns the part of a catalog that has led, or has changed since.
func (s *standing) contenders(c *catalog) *catalog {
	if s == nil {
		return c
	}
	part := newCatalog(c.snapshot, c.revision)
	for _, each := range c.sessions {
		if each.revision > s.revision || s.leaders[each] {
			part.sessions = append(part.sessions, each)
		}
	}
	return part
}

// confirms reports whether the best of the contenders are the best of all. They may not be if a leader has fallen.
func (s *standing) confirms(leaders []*candidate) bool {
	if s == nil || s.bar == nil {
		return true
	}
	return len(leaders) > s.query.Limit && compare(leaders[s.query.Limit].place(), s.bar) <= 0
}
