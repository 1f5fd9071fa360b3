package index

import (
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/search/words"
)

// maxHeld is how many bytes of tokens make a segment. They are held back, and
// sorted one shard at a time, so that the work fits the processor's cache.
const maxHeld = 12 << 20

// appendKey appends what a token is filed under.
func appendKey(key []byte, token string) []byte {
	key = append(key, byte(words.ShardOf(token)))
	return append(key, token...)
}

func checksum(block []byte) int64 { return int64(crc32.ChecksumIEEE(block)) }

// A heldDoc is a document whose tokens wait for the next segment.
type heldDoc struct {
	doc    Doc
	shards words.Tokens
}

// AddChunk stores the tokens of a span.
func (w *Writer) AddChunk(span Span, said, rest words.Tokens) Chunk {
	w.chunk++
	w.held = append(w.held, heldDoc{Doc(w.chunk << 1), rest}, heldDoc{Doc(w.chunk<<1 | 1), said})
	w.heldSize += said.Size() + rest.Size()
	if w.heldSize >= maxHeld {
		w.storeHeld()
	}
	return Chunk{w.chunk, span}
}

// DeleteChunks drops the tokens of chunks.
func (w *Writer) DeleteChunks(chunks []Chunk) {
	for _, c := range chunks {
		w.exec(`REPLACE INTO dead VALUES (?)`, c.ID)
	}
}

// storeHeld writes the held tokens as a segment.
func (w *Writer) storeHeld() {
	if len(w.held) == 0 {
		return
	}
	b := w.newSegment(w.held[0].doc.Chunk(), w.chunk, int64(len(w.held)/2))
	in := inverter{numbers: map[string]int32{}}
	for shard := range words.Shards {
		for i := range w.held {
			in.add(w.held[i].doc, w.held[i].shards[shard])
			w.held[i].shards[shard] = ""
		}
		in.drain(b)
	}
	b.finish()
	w.held = nil
	w.heldSize = 0
}

// An inverter turns the tokens of each document into the documents of each token.
type inverter struct {
	numbers  map[string]int32
	tokens   []token
	postings []posting
	// places has, by token, how many postings it has, and then where in docs the next one goes.
	places []int32
	docs   []Doc
}

type token struct {
	head   uint64 // its first bytes, which settle most comparisons
	text   string
	number int32
}

type posting struct {
	token int32
	doc   Doc
}

func (in *inverter) add(doc Doc, tokens string) {
	for tokens != "" {
		var text string
		text, tokens, _ = strings.Cut(tokens, " ")
		n, known := in.numbers[text]
		if !known {
			var head [8]byte
			copy(head[:], text)
			n = int32(len(in.tokens))
			in.numbers[text] = n
			in.places = append(in.places, 0)
			in.tokens = append(in.tokens, token{binary.BigEndian.Uint64(head[:]), text, n})
		}
		in.places[n]++
		in.postings = append(in.postings, posting{n, doc})
	}
}

// drain writes out what was added, by a counting sort.
func (in *inverter) drain(b *builder) {
	slices.SortFunc(in.tokens, func(a, b token) int {
		if a.head != b.head {
			return cmp.Compare(a.head, b.head)
		}
		return strings.Compare(a.text, b.text)
	})
	var start int32
	for _, t := range in.tokens {
		count := in.places[t.number]
		in.places[t.number] = start
		start += count
	}
	in.docs = slices.Grow(in.docs[:0], len(in.postings))[:len(in.postings)]
	for _, p := range in.postings {
		in.docs[in.places[p.token]] = p.doc
		in.places[p.token]++
	}
	var key []byte
	start = 0
	for _, t := range in.tokens {
		key = appendKey(key[:0], t.text)
		b.add(key, slices.Compact(in.docs[start:in.places[t.number]]))
		start = in.places[t.number]
	}
	clear(in.numbers)
	in.tokens = in.tokens[:0]
	in.postings = in.postings[:0]
	in.places = in.places[:0]
}
