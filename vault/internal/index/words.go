package index

import (
	"database/sql"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/vault/internal/words"
)

// FTS5 spends most of a build waiting for memory, as it looks each token up in
// a table far larger than the processor's cache. So a large document is cut
// into rows by its tokens' first letters, and the rows are held back and added
// one shard at a time, which halves its work. A row's ID is its shard and its
// document; only OR can be left to FTS5, and AND is done here.
const (
	shardShift = 32
	// A document smaller than minSharded is one row.
	minSharded = 4 << 10
	maxHeld    = 12 << 20
)

type heldDoc struct {
	doc    Doc
	shards words.Tokens
}

// AddChunk stores the tokens of a span.
func (w *Writer) AddChunk(span Span, said, rest words.Tokens) Chunk {
	w.chunk++
	for i, shards := range []words.Tokens{rest, said} {
		size := shards.Size()
		if size < minSharded {
			shards = words.Tokens{strings.Join(shards[:], "")}
		}
		w.held, w.heldSize = append(w.held, heldDoc{Doc(w.chunk<<1 | int64(i)), shards}), w.heldSize+size
	}
	if w.heldSize >= maxHeld {
		w.addHeld()
	}
	return Chunk{w.chunk, span}
}

func (w *Writer) addHeld() {
	for shard := range words.Shards {
		for i := range w.held {
			if tokens := &w.held[i].shards[shard]; *tokens != "" {
				w.exec(`INSERT INTO words (rowid, tokens) VALUES (?, ?)`, shard<<shardShift|int(w.held[i].doc), *tokens)
				*tokens = ""
			}
		}
	}
	w.held, w.heldSize = nil, 0
}

// DeleteChunks drops the tokens of chunks.
func (w *Writer) DeleteChunks(chunks []Chunk) {
	for _, c := range chunks {
		w.held = slices.DeleteFunc(w.held, func(h heldDoc) bool { return h.doc.Chunk() == c.ID })
		for shard := range int64(words.Shards) {
			w.exec(`DELETE FROM words WHERE rowid = ?`, shard<<shardShift|c.ID<<1)
			w.exec(`DELETE FROM words WHERE rowid = ?`, shard<<shardShift|c.ID<<1|1)
		}
	}
}

// Lookup returns the files, and for each term the documents that may hold it.
func (x *Index) Lookup(terms ...words.Term) (*Snapshot, [][]Doc, error) {
	docs := make([][]Doc, len(terms))
	snapshot, err := x.view(func(tx *sql.Tx) (err error) {
		for i := 0; i < len(terms) && err == nil; i++ {
			docs[i], err = matchAll(tx, terms[i].Lookups)
		}
		return err
	})
	return snapshot, docs, err
}

func matchAll(tx *sql.Tx, lookups []string) (docs []Doc, err error) {
	for i, lookup := range lookups {
		rows, err := queryIDs[Doc](tx, `SELECT group_concat(rowid) FROM words WHERE words MATCH ?`, lookup)
		for j := range rows {
			rows[j] &= 1<<shardShift - 1
		}
		slices.Sort(rows)
		earlier := docs
		docs = slices.DeleteFunc(slices.Compact(rows), func(doc Doc) bool {
			_, inEarlier := slices.BinarySearch(earlier, doc)
			return i > 0 && !inEarlier
		})
		if len(docs) == 0 {
			return nil, err
		}
	}
	return docs, nil
}
