package vault

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search"
	"github.com/hailmux/hailmux/internal/search/words"
	"github.com/hailmux/hailmux/vault/internal/index"
)

// An open view asks its query again for each line that any session gains. A score
// depends only on the query and the session, so just the sessions that led last
// time and those that have changed since need scoring again.

const (
	// maxStandings is enough for a few views. Each may ask in its project and then in all, and for the closest in both.
	maxStandings = 16
	// likelyLive is how many of the newest sessions are expected to gain lines.
	likelyLive = 32
)

// A standing is who led a query in one catalog.
type standing struct {
	query search.Parsed
	// forgiving is set if they led as the closest sessions. Their ranking is
	// kept with them, since working it out takes a look at all sessions.
	forgiving *ranking
	lineage   *lineage
	revision  int
	leaders   []*session
	// bar is the place of the last leader. It is nil if no other session matched.
	bar   *api.Session
	known *knownSpots
}

// knownSpots is what an earlier lookup found in a few sessions. A chunk never
// changes, so for those sessions only later chunks need looking up.
type knownSpots struct {
	chunks    map[int64]*chunk
	lastChunk int64
	spots     [][]index.Spot // by term
}

// A contest is the sessions that have to be scored for a query.
type contest struct {
	whole *catalog
	// contenders is the whole catalog, or the part of it that an earlier standing leaves.
	contenders *catalog
	spots      [][]index.Spot // by term, for at least the contenders
	earlier    *standing
	known      *knownSpots // nil if the spots are those of all sessions
	forgiving  *ranking
}

// openContest looks a query's terms up, as far as its last standing, which may be nil, leaves a need to.
func (v *Vault) openContest(ctx context.Context, earlier *standing, terms []words.Term) (*contest, error) {
	if earlier != nil {
		c, later, err := v.lookupAfter(ctx, earlier.known.lastChunk, terms...)
		if err != nil {
			return nil, err
		}
		if t := newContest(c, earlier); t.earlier != nil && earlier.known.covers(t.contenders) {
			t.known = earlier.known
			t.spots = t.known.with(later)
			return t, nil
		}
	}
	c, spots, err := v.lookup(ctx, terms...)
	if err != nil {
		return nil, err
	}
	t := newContest(c, earlier)
	t.spots = spots
	return t, nil
}

// newContest has no use for a standing from before the files were last grouped.
func newContest(c *catalog, earlier *standing) *contest {
	if earlier == nil || earlier.lineage != c.lineage {
		return &contest{whole: c, contenders: c}
	}
	return &contest{whole: c, contenders: earlier.contenders(c), earlier: earlier}
}

// contenders returns the part of a catalog that has led, or has changed since.
func (s *standing) contenders(c *catalog) *catalog {
	var sessions []*session
	for _, each := range s.leaders {
		if c.named(each.name()) == each {
			sessions = append(sessions, each)
		}
	}
	for _, each := range c.renewed {
		if each.revision > s.revision {
			sessions = append(sessions, each)
		}
	}
	slices.SortFunc(sessions, newestFirst)
	return c.part(sessions)
}

// covers reports whether each chunk of a catalog is known, or came later.
func (k *knownSpots) covers(c *catalog) bool {
	for id := range c.chunks() {
		if id <= k.lastChunk && k.chunks[id] == nil {
			return false
		}
	}
	return true
}

func (k *knownSpots) with(later [][]index.Spot) [][]index.Spot {
	for term := range later {
		later[term] = slices.Concat(k.spots[term], later[term])
	}
	return later
}

// spotsOf returns what a lookup in all sessions has found in some of them.
func (t *contest) spotsOf(sessions []*session) *knownSpots {
	k := &knownSpots{chunks: t.whole.part(sessions).chunks(), lastChunk: t.whole.snapshot.LastChunk}
	for _, all := range t.spots {
		var kept []index.Spot
		for _, spot := range all {
			if k.chunks[spot.Chunk] != nil {
				kept = append(kept, spot)
			}
		}
		k.spots = append(k.spots, kept)
	}
	return k
}

// closeContest takes the leaders, which are those that are shown and the match after them if there is
// one. It returns false if one has fallen so far that a session which was not scored may now be better.
func (v *Vault) closeContest(t *contest, q *search.Parsed, leaders []*candidate, shown int) bool {
	if !q.Typing || q.Cursor != "" || q.Limit <= 0 {
		return true
	}
	s := &standing{query: standingKey(*q), forgiving: t.forgiving, lineage: t.whole.lineage, revision: t.whole.revision, known: t.known}
	for _, each := range leaders {
		s.leaders = append(s.leaders, each.session)
	}
	if len(leaders) > shown {
		s.bar = leaders[shown].place()
	}
	if t.earlier != nil && s.fallsBelow(t.earlier.bar) {
		return false
	}
	if s.known == nil {
		newest := t.whole.sessions[:min(len(t.whole.sessions), likelyLive)]
		s.known = t.spotsOf(slices.Concat(s.leaders, newest, slices.Collect(maps.Values(t.whole.renewed))))
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.standings = append(v.standings, s)
	v.standings = slices.Delete(v.standings, 0, max(len(v.standings)-maxStandings, 0))
	return true
}

// fallsBelow reports whether the last leader is missing, or ranks below an earlier bar, which may be nil.
func (s *standing) fallsBelow(bar *api.Session) bool {
	return bar != nil && (s.bar == nil || compare(s.bar, bar) > 0)
}

// standingKey is a query without what its text implies, and without its haste.
func standingKey(q search.Parsed) search.Parsed {
	q.Terms = nil
	q.Hurry = false
	return q
}

// A goal says which of a query's two standings is meant.
type goal bool

const (
	forMatches goal = false
	forClosest goal = true
)

func (s *standing) goal() goal { return s.forgiving != nil }

// takeStanding removes and returns a query's standing, if it has one.
func (v *Vault) takeStanding(q *search.Parsed, g goal) *standing {
	key := standingKey(*q)
	v.mu.Lock()
	defer v.mu.Unlock()
	for i, s := range v.standings {
		if s.goal() == g && reflect.DeepEqual(s.query, key) {
			v.standings = slices.Delete(v.standings, i, i+1)
			return s
		}
	}
	return nil
}
