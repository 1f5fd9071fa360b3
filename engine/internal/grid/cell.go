// Package grid stores what a terminal shows.
//
// A Cell is 16 bytes without pointers (cell.go, style.go); the few things that
// do not fit in one live in a Table (table.go, unicode.go). A Row holds only
// the cells that were written (row.go). Rows that scroll away are packed into
// a History (pack.go, history.go), which can wrap them anew (reflow.go).
// encode.go turns cells back into escape sequences.
package grid

import "unicode/utf8"

// A Cell is one column of a row. The zero Cell is a blank in the default
// style. A wide character is a cell of width 2 and then one of width 0.
// Cells that share a Table are equal exactly when they look the same. A cell's
// "look" is its style and its link.
type Cell struct {
	lo uint64 // from bit 0: glyph, wide, tail, link, underline colour
	hi uint64 // from bit 0: attributes, foreground, background
}

const (
	// A glyph is a rune or, from firstCluster up, an entry of the Table. It
	// is stored xor ' ', which makes the zero cell a blank.
	glyphMask    = 1<<21 - 1
	firstCluster = utf8.MaxRune + 1
	wideShift    = 21
	tailShift    = 22
	wideBit      = 1 << wideShift
	tailBit      = 1 << tailShift
	contentMask  = 1<<24 - 1

	linkShift           = 24
	linkMask            = (1<<14 - 1) << linkShift
	underlineColorShift = 38

	attrMask  = 1<<12 - 1
	fgShift   = 12
	bgShift   = 38
	colorMask = 1<<26 - 1
)

// Width is the number of columns that the cell's text covers: 1, 2, or 0 for
// the second half of a wide character.
func (c Cell) Width() int {
	return int(1 + (c.lo>>wideShift)&1 - (c.lo>>tailShift)&1)
}

// Rune returns the cell's text if that is a single rune. Otherwise the text
// is in the cell's Table.
func (c Cell) Rune() (r rune, ok bool) { return c.glyph(), c.glyph() < firstCluster }

// IsBlank reports whether the cell holds a space, in whatever style.
func (c Cell) IsBlank() bool { return c.lo&contentMask == 0 }

// Style returns the cell's colours and attributes.
func (c Cell) Style() Style {
	return Style{
		Fg:        Color(c.hi >> fgShift & colorMask),
		Bg:        Color(c.hi >> bgShift),
		Underline: Color(c.lo >> underlineColorShift),
		Attrs:     Attrs(c.hi & attrMask),
	}
}

// WithStyle returns the same text and link in another style.
func (c Cell) WithStyle(s Style) Cell {
	return Cell{
		lo: c.lo&(1<<underlineColorShift-1) | uint64(s.Underline)<<underlineColorShift,
		hi: uint64(s.Attrs) | uint64(s.Fg)<<fgShift | uint64(s.Bg)<<bgShift,
	}
}

// SameLook reports whether two cells have the same style and link.
func (c Cell) SameLook(d Cell) bool { return (c.lo^d.lo)&^contentMask|(c.hi^d.hi) == 0 }

// WithRune returns a cell of the same style and link that holds r, which is
// 1 or 2 columns wide.
func (c Cell) WithRune(r rune, width int) Cell {
	return Cell{c.lo&^contentMask | uint64(r^' ') | uint64(width>>1)<<wideShift, c.hi}
}

// Tail returns the cell that follows the wide cell c.
func (c Cell) Tail() Cell { return Cell{c.lo&^contentMask | tailBit, c.hi} }

// Erased returns a blank that keeps only the cell's background.
func (c Cell) Erased() Cell { return Cell{hi: c.hi >> bgShift << bgShift} }

func (c Cell) glyph() rune   { return rune(c.lo&glyphMask) ^ ' ' }
func (c Cell) link() int     { return int((c.lo & linkMask) >> linkShift) }
func (c Cell) hasLink() bool { return c.lo&linkMask != 0 }
func (c Cell) isTail() bool  { return c.lo&tailBit != 0 }
func (c Cell) isWide() bool  { return c.lo&wideBit != 0 }
