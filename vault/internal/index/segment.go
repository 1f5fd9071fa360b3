package index

import (
	"bytes"
	"database/sql"
	"encoding/binary"
	"errors"
	"slices"
)

// A segment lists, for a run of chunks, the documents that hold each token. It
// is written once, as blocks of entries in the order of their keys, and later
// merged with its neighbours. An entry is: how many bytes its key shares with the
// one before, the rest of the key, and the gaps between its documents, from the
// segment's first on.
type segment struct {
	id          int64
	first, last int64 // chunks
	size        int64
	// Of its chunks, the dead are deleted, but their tokens stay until a merge.
	chunks, dead int64
}

const (
	// A lookup reads a block of every segment. Four fit a page of the database.
	blockSize = 930
	// So many segments of a like size are merged, unless that would hold up other writers for long.
	mergeCount = 16
	maxMerged  = 8 << 20
)

// A builder writes a segment.
type builder struct {
	w *Writer
	segment
	block, key, gaps []byte
}

func (w *Writer) newSegment(first, last, chunks int64) *builder {
	b := &builder{w: w, segment: segment{first: first, last: last, chunks: chunks}}
	if result := w.exec(`INSERT INTO segments VALUES (NULL, ?, ?, 0, ?)`, first, last, chunks); w.err == nil {
		b.id, w.err = result.LastInsertId()
	}
	return b
}

// add takes keys in order, each with its documents in order.
func (b *builder) add(key []byte, docs []Doc) {
	shared := 0
	for len(b.block) > 0 && shared < min(len(key), len(b.key)) && key[shared] == b.key[shared] {
		shared++
	}
	b.key, b.gaps = append(b.key[:0], key...), b.gaps[:0]
	previous := Doc(b.first << 1)
	for _, doc := range docs {
		b.gaps, previous = binary.AppendUvarint(b.gaps, uint64(doc-previous)), doc
	}
	b.block = append(append(b.block, byte(shared), byte(len(key)-shared)), key[shared:]...)
	if b.block = append(binary.AppendUvarint(b.block, uint64(len(b.gaps))), b.gaps...); len(b.block) >= blockSize {
		b.flush()
	}
}

func (b *builder) flush() {
	if len(b.block) > 0 {
		b.w.exec(`INSERT INTO blocks VALUES (?, ?, ?, ?)`, b.id, b.key, checksum(b.block), b.block)
		b.size, b.block = b.size+int64(len(b.block)), b.block[:0]
	}
}

func (b *builder) finish() {
	b.flush()
	if b.size == 0 {
		b.w.exec(`DELETE FROM segments WHERE id = ?`, b.id)
	} else {
		b.w.exec(`UPDATE segments SET size = ? WHERE id = ?`, b.size, b.id)
	}
}

// A cursor steps through the entries of blocks.
type cursor struct {
	first            int64 // the segment's first chunk
	block, key, gaps []byte
}

// load takes a block from a row. Its checksum is why the rest need not doubt it.
func (c *cursor) load(scan func(...any) error) error {
	var sum int64
	if err := scan(&c.first, &sum, &c.block); err != nil {
		return err
	} else if sum != checksum(c.block) {
		c.block = nil
		return errDamaged
	}
	return nil
}

func (c *cursor) next() bool {
	if len(c.block) == 0 {
		return false
	}
	shared, end := c.block[0], 2+int(c.block[1])
	size, n := binary.Uvarint(c.block[end:])
	c.key = append(c.key[:shared], c.block[2:end]...)
	c.gaps, c.block = c.block[end+n:][:size], c.block[end+n:][size:]
	return true
}

func (c *cursor) eachDoc(visit func(Doc)) {
	for doc, gaps := Doc(c.first<<1), c.gaps; len(gaps) > 0; {
		gap, n := binary.Uvarint(gaps)
		doc, gaps = doc+Doc(gap), gaps[n:]
		visit(doc)
	}
}

// tidy keeps the segments few, and rewrites those that are a third dead.
func (w *Writer) tidy() {
	var all []segment
	const query = `SELECT id, first, last, size, chunks, (SELECT count(*) FROM dead WHERE chunk BETWEEN first AND last) FROM segments ORDER BY first`
	if w.err == nil {
		w.err = eachRow(w.tx, query, func(rows *sql.Rows) error {
			var s segment
			err := rows.Scan(&s.id, &s.first, &s.last, &s.size, &s.chunks, &s.dead)
			all = append(all, s)
			return err
		})
	}
	from := len(all)
	var size, largest int64
	for i, s := range slices.Backward(all) {
		size, largest = size+s.size, max(largest, s.size)
		if len(all)-i >= mergeCount && size >= 4*largest && size <= maxMerged {
			from = i
		}
	}
	if from < len(all) {
		w.merge(all[from:])
	}
	for i, s := range all[:from] {
		if 3*s.dead > s.chunks {
			w.merge(all[i : i+1])
		}
	}
}

// merge replaces neighbouring segments with one that has no dead chunks.
func (w *Writer) merge(run []segment) {
	first, last, alive := run[0].first, run[len(run)-1].last, int64(0)
	for _, s := range run {
		alive += s.chunks - s.dead
	}
	if w.err == nil {
		var dead []int64
		dead, w.err = queryIDs(w.tx, `SELECT chunk FROM dead WHERE chunk BETWEEN ? AND ? ORDER BY chunk`, first, last)
		merged := w.newSegment(first, last, alive)
		w.interleave(run, dead, merged)
		merged.finish()
	}
	for _, s := range run {
		w.exec(`DELETE FROM segments WHERE id = ?`, s.id)
	}
	w.exec(`DELETE FROM dead WHERE chunk BETWEEN ? AND ?`, first, last)
}

// A source is a cursor over a whole segment.
type source struct {
	cursor
	segment int64
	done    bool
}

// advance deletes each block as it takes it, so that the merged segment can reuse the space.
func (w *Writer) advance(s *source) {
	if s.next() {
		return
	}
	following := w.statement(`DELETE FROM blocks WHERE rowid = (SELECT rowid FROM blocks WHERE segment = ? ORDER BY last LIMIT 1) RETURNING ?, sum, entries`)
	if w.err == nil {
		if err := s.load(following.QueryRow(s.segment, s.first).Scan); !errors.Is(err, sql.ErrNoRows) {
			w.err = err
		}
	}
	s.done = !s.next()
}

func (w *Writer) interleave(run []segment, dead []int64, merged *builder) {
	var sources []*source
	for i, s := range run {
		sources = append(sources, &source{cursor: cursor{first: s.first}, segment: s.id})
		w.advance(sources[i])
	}
	var key []byte
	var docs []Doc
	keep := func(doc Doc) {
		if _, gone := slices.BinarySearch(dead, doc.Chunk()); !gone {
			docs = append(docs, doc)
		}
	}
	for w.err == nil {
		if sources = slices.DeleteFunc(sources, func(s *source) bool { return s.done }); len(sources) == 0 {
			return
		}
		lowest := slices.MinFunc(sources, func(a, b *source) int { return bytes.Compare(a.key, b.key) })
		key, docs = append(key[:0], lowest.key...), docs[:0]
		for _, s := range sources {
			if bytes.Equal(s.key, key) {
				s.eachDoc(keep)
				w.advance(s)
			}
		}
		if len(docs) > 0 {
			merged.add(key, docs)
		}
	}
}
