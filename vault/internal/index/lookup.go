package index

import (
	"database/sql"
	"slices"

	"github.com/hailmux/hailmux/internal/search/words"
)

// Lookup returns the files, and for each term the spots that may hold it, in no
// order. Those may include some of deleted chunks.
func (x *Index) Lookup(terms ...words.Term) (*Snapshot, [][]Spot, error) {
	return x.LookupAfter(0, terms...)
}

// LookupAfter is [Index.Lookup] for only the chunks with an ID above some number.
func (x *Index) LookupAfter(chunk int64, terms ...words.Term) (*Snapshot, [][]Spot, error) {
	spots := make([][]Spot, len(terms))
	snapshot, err := x.view(func(tx *sql.Tx) (err error) {
		for i, term := range terms {
			spots[i], err = matchAll(blockReader{tx.Stmt(x.blocks), chunk}, term.Lookups)
			if err != nil {
				return err
			}
		}
		return nil
	})
	return snapshot, spots, err
}

// Tokens returns the tokens that a lookup picks, with how many spots each has.
func (x *Index) Tokens(lookup words.Lookup) (map[string]int, error) {
	counts := map[string]int{}
	_, err := x.view(func(tx *sql.Tx) error {
		return eachEntry(blockReader{between: tx.Stmt(x.blocks)}, lookup, func(c *cursor) {
			count := 0
			c.eachSpot(func(Spot) { count++ })
			counts[string(c.key)] += count
		})
	})
	return counts, err
}

// A blockReader reads the segments that have a chunk after some ID.
type blockReader struct {
	between *sql.Stmt // blocksBetween
	after   int64
}

// matchAll returns the first lookup's spots, in the chunks and fields that every other picks too.
func matchAll(blocks blockReader, lookups []words.Lookup) (spots []Spot, err error) {
	var seen spotSet
	keep := func(spot Spot) {
		if spot.Chunk <= blocks.after {
			return
		}
		if spot.Line == 0 {
			if seen.has(spot) {
				return
			}
			seen.add(spot)
		}
		spots = append(spots, spot)
	}
	err = eachEntry(blocks, lookups[0], func(c *cursor) { c.eachSpot(keep) })
	for _, lookup := range lookups[1:] {
		if err != nil || len(spots) == 0 {
			break
		}
		var found spotSet
		err = eachEntry(blocks, lookup, func(c *cursor) { c.eachSpot(found.add) })
		spots = slices.DeleteFunc(spots, func(spot Spot) bool { return !found.has(spot) })
	}
	return spots, err
}

// eachEntry visits the entries of the tokens that a lookup picks, each once.
func eachEntry(blocks blockReader, lookup words.Lookup, visit func(*cursor)) error {
	for i, probe := range lookup {
		err := eachInRange(blocks, probe, func(c *cursor) {
			matches := func(p words.Probe) bool { return p.Matches(c.key) }
			if matches(probe) && !slices.ContainsFunc(lookup[:i], matches) {
				visit(c)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// blocksBetween picks the blocks that end at the first key or later, as far as the
// first to reach the second key. It does so in each segment that goes past a chunk.
const blocksBetween = `SELECT first, sum, entries FROM segments CROSS JOIN blocks ON segment = id AND blocks.last BETWEEN ?1 AND
	coalesce((SELECT last FROM blocks WHERE segment = id AND last >= ?2 ORDER BY last LIMIT 1), x'ff') WHERE segments.last > ?3`

// eachInRange visits the entries of the blocks that may hold a probe's tokens.
func eachInRange(blocks blockReader, probe words.Probe, visit func(*cursor)) error {
	highest := probe.Token
	if probe.Prefix {
		highest += "\xff"
	}
	rows, err := blocks.between.Query([]byte(probe.Token), []byte(highest), blocks.after)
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
			visit(&c)
		}
	}
	return rows.Err()
}
