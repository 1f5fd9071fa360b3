package index

import (
	"bytes"

	"github.com/hailmux/hailmux/internal/search/words"
)

// prefixLists writes the entries for prefixes of one and two characters, as the
// tokens of a segment pass by in order. They name only chunks and fields.
type prefixLists struct {
	b        *builder
	one, two prefixList
	spots    []Spot
}

type prefixList struct {
	prefix []byte
	fields []uint8 // a bit for each, by the segment's chunk
}

func newPrefixLists(b *builder) *prefixLists {
	return &prefixLists{b: b, one: prefixList{fields: make([]uint8, b.chunks)}, two: prefixList{fields: make([]uint8, b.chunks)}}
}

// add takes a token before the segment does. No token ends the lists.
func (p *prefixLists) add(token []byte, spots []Spot) {
	one, two := words.ShortPrefixes(token)
	p.moveTo(&p.two, two)
	p.moveTo(&p.one, one)
	for _, spot := range spots {
		p.one.fields[spot.Chunk-p.b.first] |= 1 << spot.Field
		p.two.fields[spot.Chunk-p.b.first] |= 1 << spot.Field
	}
}

// moveTo writes a list out if the tokens have gone on to another prefix.
func (p *prefixLists) moveTo(list *prefixList, prefix []byte) {
	if bytes.Equal(list.prefix, prefix) {
		return
	}
	p.spots = p.spots[:0]
	for i, fields := range list.fields {
		for field := Field(0); fields>>field != 0; field++ {
			if fields>>field&1 == 1 {
				p.spots = append(p.spots, Spot{Chunk: p.b.first + int64(i), Field: field})
			}
		}
	}
	if len(list.prefix) > 0 {
		p.b.add([]byte(words.PrefixToken(string(list.prefix))), p.spots)
	}
	clear(list.fields)
	list.prefix = prefix
}
