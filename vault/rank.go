package vault

import (
	"cmp"
	"slices"

	"github.com/hailmux/hailmux/internal/search/words"
	"github.com/hailmux/hailmux/vault/internal/index"
)

// A session's score is the sum of its words' scores. A word counts once, where
// it does best: by the weight of the text that it stands in, raised by how near
// the query's other words stand in the same message.
//
// The levels are few, so that matches that are alike tie, and the newest comes
// first. Nothing depends on the clock or on other sessions, so a cursor stays
// good, and the pages of several machines merge.

// fieldTitle is not in the index, since a session can be renamed.
const fieldTitle = index.FieldPrompt + 1

func weightOf(field index.Field) int {
	switch field {
	case fieldTitle:
		return 8
	case index.FieldPrompt:
		return 6
	case index.FieldAnswer:
		return 4
	}
	return 2
}

const (
	// whole is what shares and raises are parts of.
	whole = 100
	// topRaise is the raise of a word that has all the others beside it.
	topRaise = 2 * whole
	// fillerShare is what a word such as "the" counts for, or the first letters of one.
	fillerShare = whole / 10
	// maxClose is how many words of a query count for each other.
	maxClose = 12
	// phraseSteps is about the length of a short sentence.
	phraseSteps = 8
)

// raiseFor returns the raise for another word so many steps away. The work of
// tools is long and has to be read, so there only what is close counts.
func raiseFor(field index.Field, steps int) int {
	switch {
	case field == index.FieldWork && steps > phraseSteps:
		return 0
	case field == index.FieldWork || steps <= 2:
		return topRaise
	case steps <= phraseSteps:
		return topRaise * 3 / 4
	case steps <= 4*phraseSteps:
		return topRaise / 2
	}
	return topRaise / 4
}

// A want is a term, with its part in a score.
type want struct {
	words.Term
	// word is the query's word that it stands for. Several spellings may stand for one.
	word  int
	share int
}

// A ranking is how one query scores sessions.
type ranking struct {
	wants []want
	// words is how many the wants stand for. The first closeWords count for each other.
	words, closeWords int
	// needed is how many of them a session must have.
	needed int
	// floor is a weight that a word has wherever it stands.
	floor int
}

// rankingOf returns the ranking of sessions that have all the terms.
func rankingOf(terms []words.Term) ranking {
	r := ranking{words: len(terms), needed: len(terms)}
	var others []words.Term
	for _, term := range terms {
		if term.IsFiller() || term.IsShortPrefix() {
			others = append(others, term)
		} else {
			r.wants = append(r.wants, want{Term: term, word: len(r.wants), share: whole})
		}
	}
	r.markClose(len(r.wants))
	for _, term := range others {
		r.wants = append(r.wants, want{Term: term, word: len(r.wants), share: fillerShare})
	}
	return r
}

// markClose lets the first so many words count for each other.
func (r *ranking) markClose(count int) {
	if count > 1 {
		r.closeWords = min(count, maxClose)
	}
}

// enoughInWork is how many words must stand together in the work of tools to
// count as close. Looking for every pair would read too much.
func (r *ranking) enoughInWork() int { return r.closeWords - r.closeWords/4 }

func (r *ranking) isClose(want int) bool { return r.wants[want].word < r.closeWords }

func (r *ranking) terms() []words.Term {
	terms := make([]words.Term, len(r.wants))
	for i, w := range r.wants {
		terms[i] = w.Term
	}
	return terms
}

// An occurrence is a spot of a want in a session.
type occurrence struct {
	index.Spot
	chunk *chunk // nil in the title
	want  int
}

func (o *occurrence) sharesLine(other *occurrence) bool {
	return o.Chunk == other.Chunk && o.Line == other.Line && o.Field == other.Field
}

func inReadingOrder(a, b occurrence) int {
	switch {
	case a.Chunk != b.Chunk:
		return cmp.Compare(a.order(), b.order())
	case a.Line != b.Line:
		return cmp.Compare(a.Line, b.Line)
	case a.Field != b.Field:
		return cmp.Compare(a.Field, b.Field)
	}
	return cmp.Compare(a.Step, b.Step)
}

func (o *occurrence) order() int {
	if o.chunk == nil {
		return -1
	}
	return o.chunk.order
}

// points returns an occurrence's score. Raises is the sum of those from each other word.
func (r *ranking) points(o *occurrence, raises int) int {
	raised := whole + raises/max(r.closeWords-1, 1)
	return r.wants[o.want].share * (r.floor*whole + weightOf(o.Field)*raised)
}

// judge visits occurrences that are in reading order, each with its points.
func (r *ranking) judge(all []occurrence, visit func(o *occurrence, points int)) {
	for len(all) > 0 {
		end := 1
		for end < len(all) && all[end].sharesLine(&all[0]) {
			end++
		}
		r.judgeLine(all[:end], visit)
		all = all[end:]
	}
}

// judgeLine is [ranking.judge] for the occurrences of one line.
func (r *ranking) judgeLine(line []occurrence, visit func(o *occurrence, points int)) {
	wordOf := func(i int) int { return r.wants[line[i].want].word }
	// Each close word that is present has its last occurrence so far, and its next one. Both begin as its first.
	var last, next [maxClose]int
	var present []int
	if hasNeighbours := line[0].Line != 0 && len(line) > 1; hasNeighbours {
		for i := range line {
			if word := wordOf(i); word < r.closeWords && !slices.Contains(present, word) {
				present = append(present, word)
				last[word] = i
				next[word] = i
			}
		}
	}
	// stepsTo returns how far an occurrence is from the nearest one of a word. It is asked in reading order.
	stepsTo := func(word, i int) int {
		for next[word] < len(line) && (next[word] <= i || wordOf(next[word]) != word) {
			if wordOf(next[word]) == word {
				last[word] = next[word]
			}
			next[word]++
		}
		steps := stepsBetween(line[i].Step, line[last[word]].Step)
		if next[word] < len(line) {
			steps = min(steps, stepsBetween(line[i].Step, line[next[word]].Step))
		}
		return steps
	}
	for i := range line {
		raises := 0
		for _, word := range present {
			if word != wordOf(i) && wordOf(i) < r.closeWords {
				raises += raiseFor(line[i].Field, stepsTo(word, i))
			}
		}
		visit(&line[i], r.points(&line[i], raises))
	}
}

func stepsBetween(a, b uint16) int {
	if a == index.Somewhere || b == index.Somewhere {
		return index.Somewhere
	}
	return int(max(a, b) - min(a, b))
}
