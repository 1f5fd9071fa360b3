package vault

import (
	"cmp"
	"container/heap"
	"context"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search"
	"github.com/hailmux/hailmux/internal/search/words"
	"github.com/hailmux/hailmux/vault/internal/index"
)

// maxWorkRead is how much of a session's work is read for words that stand close together.
const maxWorkRead = 512 << 10

// A matcher gives the sessions that match, best first. The index says what each
// could score at most. It cannot tell whether a phrase is there, or how close
// words stand in the work of tools, so that is read from the transcripts, but
// only for a session that could be the next.
type matcher struct {
	locator
	ranking
	queue queue
	// guessed says that, for lack of time, a score has left out how close words stand in work.
	guessed bool
}

// A candidate is a session that may match.
type candidate struct {
	*session
	newness     int // its place in the catalog
	occurrences []occurrence
	// Until it is settled, score is the most that it can come to.
	score   int
	settled bool
	// inWork is its best line of work with words close together, if it has one.
	inWork       *hit
	inWorkPoints int
}

// place is as much of a result as [compare] needs.
func (c *candidate) place() *api.Session {
	return &api.Session{Score: c.score, UpdatedAt: c.UpdatedAt, ID: c.ID, Agent: c.Agent}
}

// A queue is a heap of candidates, with the best on top.
type queue []*candidate

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(c any)   { *q = append(*q, c.(*candidate)) }

func (q queue) Less(i, j int) bool {
	return q[i].score > q[j].score || q[i].score == q[j].score && q[i].newness < q[j].newness
}

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// newMatcher takes the spots of each want. It must be closed.
func newMatcher(ctx context.Context, c *catalog, q *search.Parsed, r ranking, spots [][]index.Spot) *matcher {
	m := &matcher{locator: locator{ctx: ctx}, ranking: r}
	candidates := make([]*candidate, len(c.sessions))
	for i, count := range m.countWords(c, spots) {
		if count >= r.needed && c.sessions[i].passes(q) {
			candidates[i] = &candidate{session: c.sessions[i], newness: i}
			m.queue = append(m.queue, candidates[i])
		}
	}
	for w := range r.wants {
		eachOccurrence(c, spots[w], w, func(o occurrence) {
			if each := candidates[o.chunk.session]; each != nil {
				m.note(each, o)
			}
		})
	}
	best := make([]int, r.words)
	for _, each := range m.queue {
		m.noteTitle(each, c.titles()[each.newness])
		slices.SortFunc(each.occurrences, inReadingOrder)
		m.bestOfEach(each, best)
		for _, shared := range m.sharedWork(each) {
			m.raiseToTop(shared, best)
		}
		each.score = total(best)
	}
	heap.Init(&m.queue)
	return m
}

// eachOccurrence visits the spots of a want that lie in the catalog's sessions and count for a search.
func eachOccurrence(c *catalog, spots []index.Spot, want int, visit func(occurrence)) {
	chunks := c.chunks()
	o := occurrence{want: want}
	for _, spot := range spots {
		if spot.Chunk != o.Chunk {
			o.chunk = chunks[spot.Chunk]
		}
		o.Spot = spot
		if o.chunk != nil && spot.Field != index.FieldNotice {
			visit(o)
		}
	}
}

// countWords returns, by session, how many of the words it may have.
func (m *matcher) countWords(c *catalog, spots [][]index.Spot) []int {
	counts := make([]int, len(c.sessions))
	counted := make([]int, len(c.sessions)) // one more than the last word that was
	for w := range m.wants {
		want := &m.wants[w]
		count := func(session int) {
			if counted[session] <= want.word {
				counted[session] = want.word + 1
				counts[session]++
			}
		}
		eachOccurrence(c, spots[w], w, func(o occurrence) { count(o.chunk.session) })
		for session, letters := range c.titles() {
			if counted[session] <= want.word && want.Among(letters) {
				count(session)
			}
		}
	}
	return counts
}

// note adds an occurrence. Where the index vouches for it and its neighbours
// do not matter, it is enough to keep the first of the weightiest.
func (m *matcher) note(c *candidate, o occurrence) {
	n := len(c.occurrences)
	if m.isClose(o.want) || !m.wants[o.want].Exact || n == 0 || c.occurrences[n-1].want != o.want {
		c.occurrences = append(c.occurrences, o)
	} else if kept := &c.occurrences[n-1]; weightiestFirst(o, *kept) < 0 {
		*kept = o
	}
}

func weightiestFirst(a, b occurrence) int {
	if a.Field != b.Field {
		return cmp.Compare(b.Field, a.Field)
	}
	return inReadingOrder(a, b)
}

func (m *matcher) noteTitle(c *candidate, letters []byte) {
	for w := range m.wants {
		if !m.wants[w].Among(letters) {
			continue
		}
		words.Find([]words.Term{m.wants[w].Term}, string(c.Title), func(start, _ int) bool {
			spot := index.Spot{Line: 1, Step: index.StepAt(start), Field: fieldTitle}
			c.occurrences = append(c.occurrences, occurrence{Spot: spot, want: w})
			return m.isClose(w)
		})
	}
}

// bestOfEach sets best to the points of each word, which are 0 for one that is missing.
func (m *matcher) bestOfEach(c *candidate, best []int) {
	clear(best)
	m.judge(c.occurrences, func(o *occurrence, points int) {
		word := m.wants[o.want].word
		best[word] = max(best[word], points)
	})
}

func total(best []int) (score int) {
	for _, points := range best {
		score += points
	}
	return score / whole
}

// sharedWork returns the occurrences of close words in each chunk whose work has enough of them.
func (m *matcher) sharedWork(c *candidate) (shared [][]occurrence) {
	var work []occurrence
	for _, o := range c.occurrences {
		if o.Field == index.FieldWork && m.isClose(o.want) {
			work = append(work, o)
		}
	}
	for len(work) > 0 {
		end := 1
		for end < len(work) && work[end].Chunk == work[0].Chunk {
			end++
		}
		if end >= m.enoughInWork() {
			shared = append(shared, work[:end])
		}
		work = work[end:]
	}
	return shared
}

// raiseToTop raises best to what it would be if those occurrences stood side by side.
func (m *matcher) raiseToTop(shared []occurrence, best []int) (raised bool) {
	others := min(len(shared), m.closeWords) - 1
	for i := range shared {
		word := m.wants[shared[i].want].word
		if points := m.points(&shared[i], others*topRaise); points > best[word] {
			best[word] = points
			raised = true
		}
	}
	return raised
}

// next returns the next match. It returns nil if there is none, or if it is too late to tell.
func (m *matcher) next() *candidate {
	for len(m.queue) > 0 {
		c := m.queue[0]
		if c.settled {
			heap.Pop(&m.queue)
			return c
		}
		matches := m.settle(c)
		if m.interrupted {
			return nil
		}
		if matches {
			heap.Fix(&m.queue, 0)
		} else {
			heap.Pop(&m.queue)
		}
	}
	return nil
}

// settle works out a candidate's true score, and reports whether it matches.
func (m *matcher) settle(c *candidate) bool {
	for w := range m.wants {
		if m.wants[w].Exact {
			continue
		}
		proven := m.prove(c, w)
		if needsAll := m.needed == m.words; needsAll && !proven {
			return false
		}
	}
	best := make([]int, m.words)
	m.bestOfEach(c, best)
	missing := 0
	for _, points := range best {
		if points == 0 {
			missing++
		}
	}
	if m.words-missing < m.needed {
		return false
	}
	m.readWork(c, best)
	c.score = total(best)
	c.settled = true
	return true
}

// prove drops the occurrences of a want that the transcript does not bear out,
// as far as they could change the score. It reports whether any is left.
func (m *matcher) prove(c *candidate, want int) (proven bool) {
	var own []occurrence
	c.occurrences = slices.DeleteFunc(c.occurrences, func(o occurrence) bool {
		if o.want == want {
			own = append(own, o)
		}
		return o.want == want
	})
	slices.SortFunc(own, weightiestFirst)
	holds := false
	for i := range own {
		o := &own[i]
		placeCounts := o.Field.Said() && m.isClose(want)
		switch {
		case o.Field == fieldTitle || proven && !placeCounts:
			holds = true
		case i == 0 || !o.sharesLine(&own[i-1]):
			holds = m.locate(&m.wants[want].Term, o) != nil
		}
		if holds {
			c.occurrences = append(c.occurrences, *o)
			proven = true
		}
	}
	slices.SortFunc(c.occurrences, inReadingOrder)
	return proven
}

// readWork raises best by the words that stand close together in a session's work.
func (m *matcher) readWork(c *candidate, best []int) {
	all := m.sharedWork(c)
	slices.SortStableFunc(all, func(a, b []occurrence) int { return len(b) - len(a) })
	limit := m.bytesRead + maxWorkRead
	for _, shared := range all {
		worthReading := func() bool { return m.bytesRead < limit && m.raiseToTop(shared, slices.Clone(best)) }
		if !worthReading() {
			continue
		}
		if !m.deadline.IsZero() {
			m.guessed = true
			return
		}
		terms := make([]words.Term, len(shared))
		for i, o := range shared {
			terms[i] = m.wants[o.want].Term
		}
		slices.SortStableFunc(terms, words.RarestFirst)
		reach := (phraseSteps + 2*len(terms)) * index.StepSize // In JSON, escapes make a line longer.
		mayBeClose := func() bool { return m.sieve.HasNear(terms, m.enoughInWork(), reach) }
		m.eachText(&shared[0], mayBeClose, func(t text) bool {
			m.judgeWork(c, shared, t, best)
			return worthReading()
		})
	}
}

// judgeWork raises best by one message. Its steps may run past those of the
// index, so each stretch of neighbours is judged as a line of its own.
func (m *matcher) judgeWork(c *candidate, shared []occurrence, t text, best []int) {
	type match struct{ want, start, end int }
	var matches []match
	for _, o := range shared {
		words.Find([]words.Term{m.wants[o.want].Term}, t.words, func(start, end int) bool {
			matches = append(matches, match{o.want, start, end})
			return true
		})
	}
	slices.SortStableFunc(matches, func(a, b match) int { return a.start - b.start })
	for len(matches) > 0 {
		var stretch []occurrence
		for i, each := range matches {
			step := index.StepAt(each.start - matches[0].start)
			if i > 0 && (step == index.Somewhere || step-stretch[i-1].Step > phraseSteps) {
				break
			}
			stretch = append(stretch, occurrence{Spot: index.Spot{Line: 1, Step: step}, want: each.want})
		}
		i := 0
		m.judgeLine(stretch, func(o *occurrence, points int) {
			if word := m.wants[o.want].word; points > best[word] {
				best[word] = points
				if points > c.inWorkPoints {
					c.inWork = t.hit(matches[i].start, matches[i].end)
					c.inWorkPoints = points
				}
			}
			i++
		})
		matches = matches[len(stretch):]
	}
}
