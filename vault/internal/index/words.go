package index

import (
	"slices"

	"github.com/hailmux/hailmux/internal/search/words"
)

// Tokens are held back until there is enough for a segment, which then stores each
// of them once. These bound the memory that takes, and the dictionary's table.
const (
	maxHeldUses   = 3 << 20
	maxHeldSpots  = 250_000
	maxDictionary = 750_000
	nearlyFull    = 0.97
)

// Held is the text that waits for the next segment, as the numbers of its tokens.
// Its zero value is ready.
type Held struct {
	dictionary words.Dictionary
	uses       []uint32
	spots      []Spot
	ends       []uint32 // of each spot's uses
	tallies    []tally  // by token
	// A group of uses has each token once. It is a spot, or all the work in a chunk.
	groups, workGroup uint32
	sorted            []uint32 // the uses' spots, by token
	ranges            []uint32 // the tokens in order, and then where each one's uses end in sorted
}

// A tally counts a token's uses, and has the last group that it was in.
type tally struct{ count, group uint32 }

// HoldIn must come before a transaction's first text. A build gives each of its
// transactions the same h, whose dictionary then knows most tokens already.
func (w *Writer) HoldIn(h *Held) { w.held = h }

// AddText adds the tokens of a text to the chunk in hand. A prompt or an answer
// has a line, as in a [Spot], and an offset among all the text of that line.
func (w *Writer) AddText(text string, field Field, line, offset int) {
	h := w.held
	spot := Spot{Chunk: w.chunk + 1, Field: field, Step: Somewhere}
	h.dictionary.Cut(text, func(uses []words.Use) {
		h.tallies = append(h.tallies, make([]tally, h.dictionary.Len()-len(h.tallies))...)
		if !field.Said() {
			h.add(spot, uses)
			return
		}
		spot.Line = uint32(line)
		for i, use := range uses {
			spot.Step = StepAt(offset + int(use.At))
			h.add(spot, uses[i:i+1])
		}
	})
}

func (h *Held) add(spot Spot, uses []words.Use) {
	if len(uses) == 0 {
		return
	}
	if n := len(h.spots); n == 0 || h.spots[n-1] != spot {
		h.groups++
		if n == 0 || h.spots[n-1].Chunk != spot.Chunk {
			h.workGroup = h.groups
			h.groups++
		}
		h.spots = append(h.spots, spot)
		h.ends = append(h.ends, 0)
	}
	group := h.groups
	if spot.Field == FieldWork {
		group = h.workGroup
	}
	n := len(h.uses)
	if n+len(uses) > cap(h.uses) && n > maxHeldUses/64 { // Growing in steps would leave five times as much garbage.
		h.uses = slices.Grow(h.uses, maxHeldUses+maxHeldUses/16-min(n, maxHeldUses))
	}
	all := slices.Grow(h.uses, len(uses))[:n+len(uses)]
	tallies := h.tallies
	for _, use := range uses {
		// It is written either way, so that the loop has no branch to guess.
		all[n] = use.Token
		t := &tallies[use.Token]
		isNew := -uint64(t.group^group) >> 63 // 1 if the token was last in another group, or else 0
		n += int(isNew)
		*t = tally{t.count + uint32(isNew), group}
	}
	h.uses = all[:n]
	h.ends[len(h.ends)-1] = uint32(n)
}

// EndChunk gives the chunk in hand its span. It returns false if that has no tokens.
func (w *Writer) EndChunk(span Span) (Chunk, bool) {
	h := w.held
	if len(h.spots) == 0 || h.spots[len(h.spots)-1].Chunk <= w.chunk {
		return Chunk{}, false
	}
	w.chunk++
	if h.fullness() >= 1 {
		w.storeHeld()
	}
	return Chunk{w.chunk, span}, true
}

// fullness is 1 when the held text has reached one of its limits.
func (h *Held) fullness() float64 {
	return max(float64(len(h.uses))/maxHeldUses, float64(len(h.spots))/maxHeldSpots, float64(h.dictionary.Size())/maxDictionary)
}

// HasSegment reports whether this is a good time to commit, because the held text nearly
// fills a segment. A commit ends a segment in any case, and a small one repeats most of the tokens of the last.
func (w *Writer) HasSegment() bool { return w.held != nil && w.held.fullness() >= nearlyFull }

// DeleteChunks drops the tokens of chunks.
func (w *Writer) DeleteChunks(chunks []Chunk) {
	for _, c := range chunks {
		w.exec(`REPLACE INTO dead VALUES (?)`, c.ID)
	}
}

// storeHeld writes the held tokens as a segment.
func (w *Writer) storeHeld() {
	h := w.held
	if h == nil || len(h.spots) == 0 {
		return
	}
	first := h.spots[0].Chunk
	b := w.newSegment(first, w.chunk, w.chunk-first+1)
	prefixes := newPrefixLists(b)
	h.invert(func(token []byte, spots []Spot) {
		prefixes.add(token, spots)
		b.add(token, spots)
	})
	prefixes.add(nil, nil)
	b.finish()
	if h.dictionary.Size() >= nearlyFull*maxDictionary {
		h.dictionary = words.Dictionary{}
	}
	h.uses = h.uses[:0]
	h.spots = h.spots[:0]
	h.ends = h.ends[:0]
	h.tallies = h.tallies[:0]
}

// invert visits the tokens in order, each with its spots. It is a counting sort.
func (h *Held) invert(visit func(token []byte, spots []Spot)) {
	order := h.dictionary.Sorted()
	// The tallies are met in no order. A loop that does nothing else can wait for many at once.
	h.ranges = h.ranges[:0]
	for _, token := range order {
		h.ranges = append(h.ranges, token)
	}
	var start uint32
	for i, token := range h.ranges {
		count := h.tallies[token].count
		h.tallies[token].count = start // It now says where the token's next use goes.
		start += count
		h.ranges[i] = start
	}
	h.sorted = slices.Grow(h.sorted[:0], cap(h.uses))[:len(h.uses)]
	sorted, tallies := h.sorted, h.tallies
	start = 0
	for spot, end := range h.ends {
		for _, token := range h.uses[start:end] {
			sorted[tallies[token].count] = uint32(spot)
			tallies[token].count++
		}
		start = end
	}
	var spots []Spot
	ends := h.ranges
	start = 0
	for text := range order {
		spots = spots[:0]
		for _, spot := range sorted[start:ends[0]] {
			spots = append(spots, h.spots[spot])
		}
		if len(spots) > 0 { // Otherwise it is known from an earlier segment.
			visit(text, spots)
		}
		start, ends = ends[0], ends[1:]
	}
}
