package index

import (
	"database/sql"
	"math/bits"

	"github.com/hailmux/hailmux/internal/search/words"
)

// Lookup returns the files, and for each term the documents that may hold it.
// Those may include some of deleted chunks.
func (x *Index) Lookup(terms ...words.Term) (*Snapshot, [][]Doc, error) {
	docs := make([][]Doc, len(terms))
	snapshot, err := x.view(func(tx *sql.Tx) (err error) {
		for i, term := range terms {
			docs[i], err = matchAll(tx.Stmt(x.blocks), term.Lookups)
			if err != nil {
				return err
			}
		}
		return nil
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

// intersect keeps only the documents that other has too.
func (s *docSet) intersect(other docSet) {
	*s = (*s)[:min(len(*s), len(other))]
	for i := range *s {
		(*s)[i] &= other[i]
	}
}

func (s docSet) docs() (docs []Doc) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 { // Each step clears the lowest bit.
			docs = append(docs, Doc(64*i+bits.TrailingZeros64(word)))
		}
	}
	return docs
}

// matchAll returns the documents that every lookup picks.
func matchAll(blocks *sql.Stmt, lookups []words.Lookup) ([]Doc, error) {
	var all docSet
	for i, lookup := range lookups {
		var found docSet
		for _, probe := range lookup {
			if err := match(blocks, probe, &found); err != nil {
				return nil, err
			}
		}
		if i > 0 {
			found.intersect(all)
		}
		all = found
		if len(all) == 0 {
			break
		}
	}
	return all.docs(), nil
}

// blocksBetween picks in each segment the blocks that end at the first key or
// later, as far as the first to reach the second key.
const blocksBetween = `SELECT first, sum, entries FROM segments CROSS JOIN blocks ON segment = id AND blocks.last BETWEEN ?1 AND
	coalesce((SELECT last FROM blocks WHERE segment = id AND last >= ?2 ORDER BY last LIMIT 1), x'ff')`

// match adds the documents that a probe picks to found.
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
	var c cursor
	for rows.Next() {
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
