package grid

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// A packed row is its text in UTF-8, with marks where text has no codes. A
// mark from 0 to 8 is followed by that many bytes of a cell's hi word.
const (
	markUnderline = 9 + iota // then the colour, in 4 bytes
	markLink                 // then a length, in 2 bytes, and the target
	markCluster              // then a length, in 1 byte, and the grapheme
	markWide                 // the next glyph is wide

	// maxPacked bounds a packed cell without its link and its grapheme.
	maxPacked = 9 + 5 + 1 + utf8.UTFMax
)

// pack returns the cells in packed form, reusing buf. Every row that scrolls
// comes through here, so it writes by index into room that it made before.
func pack(buf []byte, cells []Cell, table *Table) []byte {
	buf = reserve(buf[:0], len(cells))
	var look Cell
	n := 0
	for i := 0; i < len(cells); i++ {
		run := packASCII(buf[n:], cells[i:], look)
		if n, i = n+run, i+run; i == len(cells) {
			break
		}
		c := cells[i]
		if c.hi != look.hi {
			size := (bits.Len64(c.hi) + 7) / 8
			buf[n] = byte(size)
			binary.LittleEndian.PutUint64(buf[n+1:], c.hi)
			n, look.hi = n+1+size, c.hi
		}
		if c.lo&^contentMask != look.lo {
			rare := packRareLook(buf[:n], look, c, table)
			buf, n, look.lo = reserve(rare, len(cells)-i), len(rare), c.lo&^contentMask
		}
		if c.isWide() {
			buf[n] = markWide
			n, i = n+1, i+1
		}
		if glyph := c.glyph(); glyph < firstCluster {
			n += utf8.EncodeRune(buf[n:], glyph)
		} else {
			text := table.Text(c)
			cluster := append(append(buf[:n], markCluster, byte(len(text))), text...)
			buf, n = reserve(cluster, len(cells)-i), len(cluster)
		}
	}
	return buf[:n]
}

// reserve extends buf by at least the room for that many cells.
func reserve(buf []byte, cells int) []byte {
	buf = slices.Grow(buf, cells*maxPacked)
	return buf[:cap(buf)]
}

// packASCII packs the leading cells that are ASCII in the given look, and counts them.
func packASCII(dst []byte, cells []Cell, look Cell) int {
	dst = dst[:len(cells)]
	for i, c := range cells {
		if (c.lo^look.lo)>>7|(c.hi^look.hi) != 0 {
			return i
		}
		dst[i] = byte(c.lo) ^ ' '
	}
	return len(cells)
}

func packRareLook(dst []byte, from, to Cell, table *Table) []byte {
	if color := to.lo >> ulShift; color != from.lo>>ulShift {
		dst = binary.LittleEndian.AppendUint32(append(dst, markUnderline), uint32(color))
	}
	if to.link() != from.link() {
		url := table.Link(to)
		dst = append(binary.LittleEndian.AppendUint16(append(dst, markLink), uint16(len(url))), url...)
	}
	return dst
}

// unpack appends the cells of a packed row.
func unpack(cells []Cell, data []byte, table *Table) []Cell {
	var look Cell
	width := 1
	emit := func(c Cell) {
		if cells = append(cells, c); width == 2 {
			cells, width = append(cells, c.Tail()), 1
		}
	}
	for len(data) > 0 {
		size := 1
		switch mark := data[0]; {
		case mark >= ' ':
			var r rune
			r, size = utf8.DecodeRune(data)
			emit(look.WithRune(r, width))
		case mark < markUnderline:
			var word [8]byte
			size += copy(word[:], data[1:1+mark])
			look.hi = binary.LittleEndian.Uint64(word[:])
		case mark == markUnderline:
			size = 5
			look.lo = look.lo&linkMask | uint64(binary.LittleEndian.Uint32(data[1:]))<<ulShift
		case mark == markLink:
			size = 3 + int(binary.LittleEndian.Uint16(data[1:]))
			look = table.WithLink(look, string(data[3:size]))
		case mark == markCluster:
			size = 2 + int(data[1])
			emit(table.withText(look, string(data[2:size]), width))
		default:
			width = 2
		}
		data = data[size:]
	}
	return cells
}
