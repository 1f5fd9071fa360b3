package vault

import (
	"context"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search"
	"github.com/hailmux/hailmux/internal/search/words"
	"github.com/hailmux/hailmux/internal/text/jsonl"
	"github.com/hailmux/hailmux/vault/internal/digest"
	"github.com/hailmux/hailmux/vault/internal/index"
)

// find returns the nearest record of a conversation that has every term of a
// query. It reads only the chunks that the index picks, and what is not indexed yet.
func (v *Vault) find(ctx context.Context, r *reader, from spot, query string, backward bool) (at spot, found bool, err error) {
	terms := search.Parse(api.Query{Text: query, Typing: true}).Terms
	if len(terms) == 0 {
		return from, false, nil
	}
	c, spots, err := v.lookup(ctx, terms...)
	if err != nil {
		return from, false, err
	}
	counts := countTerms(spots)
	r.passesOver = func(f *index.File) (spans []index.Span) {
		if c.snapshot.File(f.Path) != f { // It has just been indexed further, perhaps into other chunks.
			return nil
		}
		for _, chunk := range f.Chunks {
			if counts[chunk.ID] < len(terms) {
				spans = append(spans, chunk.Span)
			}
		}
		return spans
	}
	defer func() { r.passesOver = nil }()
	slices.SortStableFunc(terms, words.RarestFirst)
	worthParsing := func(line jsonl.Line) bool {
		r.sieve.Load(line.View())
		lacksOne := slices.ContainsFunc(terms, func(t words.Term) bool { return !r.sieve.Has(&t) })
		return !lacksOne || digest.MayHaveSaved(r.file, line)
	}
	err = r.walk(from, backward, worthParsing, func(start, _ spot, messages []api.Message) bool {
		at = start
		found = hasEveryTerm(messages, terms)
		return !found
	})
	return at, found, err
}

// countTerms returns, by chunk, how many of the first terms it may have.
func countTerms(spots [][]index.Spot) map[int64]int {
	counts := map[int64]int{}
	for t := range spots {
		for _, spot := range spots[t] {
			if counts[spot.Chunk] == t {
				counts[spot.Chunk]++
			}
		}
	}
	return counts
}

// spansToRead returns the parts of a span of a file that a walk does not pass over, in the order of the walk.
func (r *reader) spansToRead(f *index.File, span index.Span, backward bool) []index.Span {
	if r.passesOver == nil {
		return []index.Span{span}
	}
	var spans []index.Span
	for _, passed := range append(r.passesOver(f), index.Span{Start: span.End, End: span.End}) {
		if end := min(passed.Start, span.End); span.Start < end {
			spans = append(spans, index.Span{Start: span.Start, End: end})
		}
		span.Start = max(span.Start, passed.End)
	}
	if backward {
		slices.Reverse(spans)
	}
	return spans
}

func hasEveryTerm(messages []api.Message, terms []words.Term) bool {
	for _, term := range terms {
		if !slices.ContainsFunc(messages, func(m api.Message) bool { return term.In(m.Text) }) {
			return false
		}
	}
	return true
}
