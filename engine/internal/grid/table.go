package grid

import "unicode/utf8"

// Past these limits a grapheme stops growing and a link is dropped.
const (
	maxClusterBytes = 64
	maxClusters     = 1 << 16
	maxLinkBytes    = 2083
	maxLinks        = 1 << 12

	// sweepAfter is how many additions make it worth looking for garbage.
	sweepAfter = 1024
	// joinCacheSize is a prime, so that the runes of one script spread over the cache.
	joinCacheSize = 509
)

// A Table holds what does not fit in a Cell: graphemes of several runes, and
// the targets of links. The zero Table is empty and ready to use.
type Table struct {
	clusters, links pool
	joins           *[joinCacheSize]join
}

// A pool numbers distinct strings from 1.
type pool struct {
	items  []string
	ids    map[string]int
	misses int // how many new strings were offered since the last sweep
}

// add returns the number of s, or 0 if there is no room for it.
func (p *pool) add(s string, limit int) int {
	if id, ok := p.ids[s]; ok {
		return id
	}
	p.misses++
	if len(p.items) >= limit {
		return 0
	}
	if p.ids == nil {
		p.ids = map[string]int{}
	}
	p.items = append(p.items, s)
	p.ids[s] = len(p.items)
	return len(p.items)
}

// Cell returns the cell for one grapheme. If its Width is 2, its Tail must
// follow it. A grapheme that covers no column gives a blank.
func (t *Table) Cell(grapheme string, style Style, link string) Cell {
	c := t.WithLink(Cell{}.WithStyle(style), link)
	if width := Width(grapheme); width > 0 {
		return t.withText(c, grapheme, min(width, 2))
	}
	return c
}

// withText keeps only the first rune of a grapheme that the table has no room for.
func (t *Table) withText(c Cell, grapheme string, width int) Cell {
	glyph, size := utf8.DecodeRuneInString(grapheme)
	if size < len(grapheme) && len(grapheme) <= maxClusterBytes {
		if id := t.clusters.add(grapheme, maxClusters); id > 0 {
			glyph = firstCluster + rune(id-1)
		}
	}
	return c.WithRune(glyph, width)
}

// WithLink returns c as part of a link to url, or of none if url is empty.
func (t *Table) WithLink(c Cell, url string) Cell {
	c.lo &^= linkMask
	if url != "" && len(url) <= maxLinkBytes {
		c.lo |= uint64(t.links.add(url, maxLinks)) << linkShift
	}
	return c
}

// Link returns the target of the cell's link, or "".
func (t *Table) Link(c Cell) string {
	if !c.hasLink() {
		return ""
	}
	return t.links.items[c.link()-1]
}

// AppendText appends the cell's grapheme. A cell of width 0 has none.
func (t *Table) AppendText(dst []byte, c Cell) []byte {
	switch glyph := c.glyph(); {
	case c.isTail():
		return dst
	case glyph < firstCluster:
		return utf8.AppendRune(dst, glyph)
	default:
		return append(dst, t.clusters.items[glyph-firstCluster]...)
	}
}

// Text returns the cell's grapheme. A cell of width 0 has none.
func (t *Table) Text(c Cell) string {
	if glyph := c.glyph(); glyph >= firstCluster {
		return t.clusters.items[glyph-firstCluster]
	}
	return string(t.AppendText(nil, c))
}

// Adopt rewrites cells of another table, in place, as cells of t.
func (t *Table) Adopt(cells []Cell, from *Table) {
	if from == nil || from == t || from.Len() == 0 {
		return
	}
	for i, c := range cells {
		if c.glyph() >= firstCluster {
			c = t.withText(c, from.Text(c), c.Width())
		}
		if c.hasLink() {
			c = t.WithLink(c, from.Link(c))
		}
		cells[i] = c
	}
}

// Len is the number of entries.
func (t *Table) Len() int { return len(t.clusters.items) + len(t.links.items) }

// NeedsSweep reports whether so much was added since the last Sweep that another
// is due. A table that is never swept fills up.
func (t *Table) NeedsSweep() bool { return t.clusters.misses+t.links.misses >= sweepAfter }

// Sweep drops every entry but those of the live cells, which it rewrites in
// place. All other cells of the table become invalid.
func (t *Table) Sweep(live ...[]Cell) {
	old := *t
	*t = Table{}
	for _, cells := range live {
		t.Adopt(cells, &old)
	}
	t.clusters.misses = 0
	t.links.misses = 0
}

// A join caches what adding a rune to a glyph gave, since asking Unicode's rules is slow.
type join struct {
	glyph, next rune
	content     uint32 // of the joined cell; 0 if the rune starts a new grapheme
}

// Join returns c with r added to its grapheme, if r continues it.
func Join(t *Table, c Cell, r rune) (joined Cell, ok bool) {
	if t.joins == nil {
		t.joins = new([joinCacheSize]join)
	}
	glyph := c.glyph()
	j := &t.joins[uint32(glyph*31+r)%uint32(len(t.joins))]
	if j.glyph != glyph || j.next != r {
		*j = join{glyph, r, t.joinedContent(c, r)}
	}
	return Cell{c.lo&^contentMask | uint64(j.content), c.hi}, j.content != 0
}

func (t *Table) joinedContent(c Cell, r rune) uint32 {
	text := t.Text(c) + string(r)
	if len(text) > maxClusterBytes || !oneGrapheme(text) {
		return 0
	}
	width := min(max(Width(text), c.Width()), 2) // A grapheme never narrows as it grows.
	return uint32(t.withText(Cell{}, text, width).lo)
}
