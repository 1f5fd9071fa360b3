package index

import (
	"cmp"
	"database/sql"
	"encoding/binary"
	"hash/crc32"
	"math/bits"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/search/words"
)

// maxHeld is how many bytes of tokens make a segment. They are held back, and
// sorted one shard at a time, so that the work fits the processor's cache.
const maxHeld = 12 << 20

// appendKey appends what a token is filed under.
func appendKey(key []byte, token string) []byte {
	return append(append(key, byte(words.ShardOf(token))), token...)
}

func checksum(block []byte) int64 { return int64(crc32.ChecksumIEEE(block)) }

type heldDoc struct {
	doc    Doc
	shards words.Tokens
}

// AddChunk stores the tokens of a span.
func (w *Writer) AddChunk(span Span, said, rest words.Tokens) Chunk {
	w.chunk++
	w.held = append(w.held, heldDoc{Doc(w.chunk << 1), rest}, heldDoc{Doc(w.chunk<<1 | 1), said})
	if w.heldSize += said.Size() + rest.Size(); w.heldSize >= maxHeld {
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
	w.held, w.heldSize = nil, 0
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
			in.numbers[text], in.places = n, append(in.places, 0)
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
		in.places[t.number], start = start, start+in.places[t.number]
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
	in.tokens, in.postings, in.places = in.tokens[:0], in.postings[:0], in.places[:0]
}

// Lookup returns the files, and for each term the documents that may hold it.
// Those may include some of deleted chunks.
func (x *Index) Lookup(terms ...words.Term) (*Snapshot, [][]Doc, error) {
	docs := make([][]Doc, len(terms))
	snapshot, err := x.view(func(tx *sql.Tx) (err error) {
		for i := 0; i < len(terms) && err == nil; i++ {
			docs[i], err = matchAll(tx.Stmt(x.blocks), terms[i].Lookups)
		}
		return err
	})
	return snapshot, docs, err
}

// docSet has a bit for each document.
type docSet []uint64

func (s *docSet) add(doc Doc) {
	if short := int(doc/64) + 1 - len(*s); short > 0 {
		*s = append(*s, make(docSet, short)...)
	}
	(*s)[doc/64] |= 1 << (doc % 64)
}

func matchAll(blocks *sql.Stmt, lookups []words.Lookup) (docs []Doc, err error) {
	var all docSet
	for i, lookup := range lookups {
		var found docSet
		for _, probe := range lookup {
			if err := match(blocks, probe, &found); err != nil {
				return nil, err
			}
		}
		if i > 0 {
			found = found[:min(len(found), len(all))]
			for j := range found {
				found[j] &= all[j]
			}
		}
		if all = found; len(all) == 0 {
			break
		}
	}
	for i, set := range all {
		for ; set != 0; set &= set - 1 {
			docs = append(docs, Doc(64*i+bits.TrailingZeros64(set)))
		}
	}
	return docs, nil
}

// blocksBetween picks in each segment the blocks that end at the first key or
// later, as far as the first to reach the second key.
const blocksBetween = `SELECT first, sum, entries FROM segments CROSS JOIN blocks ON segment = id AND blocks.last BETWEEN ?1 AND
	coalesce((SELECT last FROM blocks WHERE segment = id AND last >= ?2 ORDER BY last LIMIT 1), x'ff')`

func match(blocks *sql.Stmt, probe words.Probe, found *docSet) error {
	lowest := string(appendKey(nil, probe.Token))
	highest := lowest
	if probe.Prefix {
		highest += "\xff"
	}
	rows, err := blocks.Query([]byte(lowest), []byte(highest))
	if err != nil {
		return err
	}
	defer rows.Close()
	for c := new(cursor); rows.Next(); {
		if err := c.load(rows.Scan); err != nil {
			return err
		}
		for c.next() && string(c.key) <= highest {
			if string(c.key) >= lowest {
				c.eachDoc(found.add)
			}
		}
	}
	return rows.Err()
}
