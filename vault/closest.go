package vault

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search"
	"github.com/hailmux/hailmux/internal/search/words"
	"github.com/hailmux/hailmux/vault/internal/index"
)

const (
	// maxClosest is how many sessions stand in for a match.
	maxClosest = 10
	// A word may be a typo if it is in no more sessions than this: it may have been made before.
	maxTypoSessions = 2
	// maxRespellings is how many other words are tried for it.
	maxRespellings = 4
	// closestFloor makes it count for more that a session has a word than where.
	closestFloor = 12
)

// closest returns the sessions that come nearest to a query that none matches.
// A word may be missing or mistyped, and a phrase counts as its words. There is
// no cursor to keep, so a word counts for more the fewer sessions have it.
func (v *Vault) closest(ctx context.Context, q *search.Parsed) ([]api.Session, error) {
	t, err := v.openClosestContest(ctx, q)
	if err != nil {
		return nil, err
	}
	m := newMatcher(ctx, t.contenders, q, *t.forgiving, t.spots)
	defer m.close()
	var leaders []*candidate
	found := []api.Session{}
	for match := m.next(); match != nil; match = m.next() {
		leaders = append(leaders, match)
		if len(found) == closestLimit(q.Limit) || 2*match.score < leaders[0].score {
			break
		}
		found = append(found, m.result(match))
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if isSure := v.closeContest(t, q, leaders, len(found)); !isSure {
		return v.closest(ctx, q) // With the standing taken, this scores all.
	}
	return found, nil
}

// openClosestContest keeps the ranking of a query that is asked again.
func (v *Vault) openClosestContest(ctx context.Context, q *search.Parsed) (*contest, error) {
	if earlier := v.takeStanding(q, forClosest); earlier != nil {
		t, err := v.openContest(ctx, earlier, earlier.forgiving.terms())
		if err != nil {
			return nil, err
		}
		t.forgiving = earlier.forgiving
		return t, nil
	}
	r, err := v.forgivingRanking(ctx, q.Words())
	if err != nil {
		return nil, err
	}
	t, err := v.openContest(ctx, nil, r.terms())
	if err != nil {
		return nil, err
	}
	for w := range r.wants {
		having := countSessions(t.whole, t.spots[w])
		r.wants[w].share = 1 + int(float64(r.wants[w].share)*rarity(having, len(t.whole.sessions)))
	}
	t.forgiving = &r
	return t, nil
}

func closestLimit(pageLimit int) int { return min(cmp.Or(max(pageLimit, 0), maxClosest), maxClosest) }

// rarity is 1 for a word of one session, and falls towards 0 for one that all have.
func rarity(having, sessions int) float64 {
	return math.Log(1+float64(sessions)/float64(max(having, 1))) / math.Log(float64(max(sessions, 1)+1))
}

func countSessions(c *catalog, spots []index.Spot) int {
	having := map[int]bool{}
	eachOccurrence(c, spots, 0, func(o occurrence) { having[o.chunk.session] = true })
	return len(having)
}

// forgivingRanking wants any of the words, and for a rare one also those that are spelt like it.
func (v *Vault) forgivingRanking(ctx context.Context, terms []words.Term) (ranking, error) {
	terms = terms[:min(len(terms), maxClose)]
	r := ranking{words: len(terms), needed: 1, floor: closestFloor}
	r.markClose(len(terms))
	c, spots, err := v.lookup(ctx, terms...)
	if err != nil {
		return r, err
	}
	for i, term := range terms {
		r.wants = append(r.wants, want{Term: term, word: i, share: whole})
		having := countSessions(c, spots[i])
		if having > maxTypoSessions {
			continue
		}
		others, err := v.respell(ctx, term.Text())
		if err != nil {
			return r, err
		}
		for _, other := range others {
			share := whole * 3 / (3 + words.Slips(term.Text(), other.Text()))
			if having > 0 {
				share /= 2
			}
			r.wants = append(r.wants, want{Term: other, word: i, share: share})
		}
	}
	return r, nil
}

// respell returns the indexed words that one is likeliest to be a typo for: the nearest, and of those the commonest.
func (v *Vault) respell(ctx context.Context, word string) (terms []words.Term, err error) {
	var counts map[string]int
	err = v.query(ctx, func() (err error) {
		counts, err = v.index.Tokens(words.Respellings(word))
		return err
	})
	spellings := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(words.Slips(word, a)-words.Slips(word, b), counts[b]-counts[a], cmp.Compare(a, b))
	})
	for _, spelling := range spellings[:min(len(spellings), maxRespellings)] {
		if term, ok := words.NewTerm(spelling, false); ok {
			term.AllowForms()
			terms = append(terms, term)
		}
	}
	return terms, err
}
