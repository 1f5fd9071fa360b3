package index

import (
	"bytes"
	"database/sql"
	"errors"
	"slices"
)

// So many segments of a like size are merged, unless that would hold up other writers for long.
const (
	mergeCount = 16
	maxMerged  = 8 << 20
)

// segments returns all of them, oldest first.
func (w *Writer) segments() (all []segment) {
	const query = `SELECT id, first, last, size, chunks, (SELECT count(*) FROM dead WHERE chunk BETWEEN first AND last) FROM segments ORDER BY first`
	if w.err == nil {
		w.err = eachRow(w.tx, query, func(rows *sql.Rows) error {
			var s segment
			err := rows.Scan(&s.id, &s.first, &s.last, &s.size, &s.chunks, &s.dead)
			all = append(all, s)
			return err
		})
	}
	return all
}

// tidy keeps the segments few, and rewrites those that are a third dead.
func (w *Writer) tidy() {
	all := w.segments()
	from := firstToMerge(all)
	if from < len(all) {
		w.merge(all[from:])
	}
	for i, s := range all[:from] {
		if 3*s.dead > s.chunks {
			w.merge(all[i : i+1])
		}
	}
}

// firstToMerge returns where the longest run of newest segments that is worth
// merging begins, or len(all). No one of them may be most of the result, or a
// large segment would be rewritten for every few small ones.
func firstToMerge(all []segment) int {
	from := len(all)
	var size, largest int64
	for i, s := range slices.Backward(all) {
		size += s.size
		largest = max(largest, s.size)
		if len(all)-i >= mergeCount && size >= 4*largest && size <= maxMerged {
			from = i
		}
	}
	return from
}

// merge replaces neighbouring segments with one that has no dead chunks.
func (w *Writer) merge(run []segment) {
	first := run[0].first
	last := run[len(run)-1].last
	alive := int64(0)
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

// interleave writes the segments' entries to merged in the order of their keys, without the dead chunks.
func (w *Writer) interleave(run []segment, dead []int64, merged *builder) {
	var sources []*source
	for i, s := range run {
		sources = append(sources, &source{cursor: cursor{first: s.first}, segment: s.id})
		w.advance(sources[i])
	}
	var key []byte
	var spots []Spot
	keep := func(spot Spot) {
		if _, gone := slices.BinarySearch(dead, spot.Chunk); !gone {
			spots = append(spots, spot)
		}
	}
	for w.err == nil {
		sources = slices.DeleteFunc(sources, func(s *source) bool { return s.done })
		if len(sources) == 0 {
			return
		}
		lowest := slices.MinFunc(sources, func(a, b *source) int { return bytes.Compare(a.key, b.key) })
		key = append(key[:0], lowest.key...)
		spots = spots[:0]
		for _, s := range sources {
			if bytes.Equal(s.key, key) {
				s.eachSpot(keep)
				w.advance(s)
			}
		}
		if len(spots) > 0 {
			merged.add(key, spots)
		}
	}
}
