package grid

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// A packed row is its ASCII text, with marks in place of the control codes. A
// mark from 0 to 8 is followed by that many bytes of a cell's hi word.
const (
	markUnderline = 9 + iota // then the colour, in 4 bytes
	markLink                 // then a length, in 2 bytes, and the target
	markCluster              // then the width, a length and the grapheme
	markRune                 // then a cell's content, in 3 bytes

	// maxPacked bounds a packed cell without its link and its grapheme.
	maxPacked = 9 + 5 + 4
)

// pack returns the cells in packed form, reusing buf. Every row that scrolls
// comes through here, so it writes by index into room that it made before.
func pack(buf []byte, cells []Cell, table *Table) []byte {
	buf = reserve(buf[:0], len(cells))
	var look Cell
	var next, length int // the next cell to pack, and the bytes written
	for {
		next, length = packCommon(buf, length, cells, next, &look)
		if next >= len(cells) {
			return buf[:length]
		}
		c := cells[next]
		packed := packRareLook(buf[:length], look, c, table)
		look.lo = c.lo &^ contentMask
		if c.glyph() >= firstCluster {
			text := table.Text(c)
			packed = append(packed, markCluster, byte(c.Width()), byte(len(text)))
			packed = append(packed, text...)
			next += c.Width()
		}
		length = len(packed)
		buf = reserve(packed, len(cells)-next)
	}
}

// packCommon packs from cell i to buf[n:] until it meets a long grapheme, a
// link or an underline colour, and returns where it stopped. It makes no calls,
// which keeps its variables in registers.
func packCommon(buf []byte, n int, cells []Cell, i int, look *Cell) (next, length int) {
	lo := look.lo
	hi := look.hi
	for ; i < len(cells); i++ {
		c := cells[i]
		if c.hi != hi {
			size := (bits.Len64(c.hi) + 7) / 8
			buf[n] = byte(size)
			binary.LittleEndian.PutUint64(buf[n+1:], c.hi)
			n += 1 + size
			hi = c.hi
		}
		content := c.lo ^ lo // High bits remain only if the link or underline colour changed.
		if content < utf8.RuneSelf {
			buf[n] = byte(content) ^ ' '
			n++
			continue
		}
		if content > contentMask || content&glyphMask >= firstCluster {
			break
		}
		binary.LittleEndian.PutUint32(buf[n:], uint32(content)<<8|markRune)
		n += 4
		i += int((content >> wideShift) & 1) // A wide cell's tail is not stored.
	}
	look.hi = hi
	return i, n
}

// reserve extends buf by at least the room for that many cells.
func reserve(buf []byte, cells int) []byte {
	buf = slices.Grow(buf, cells*maxPacked)
	return buf[:cap(buf)]
}

func packRareLook(dst []byte, from, to Cell, table *Table) []byte {
	if color := to.lo >> underlineColorShift; color != from.lo>>underlineColorShift {
		dst = append(dst, markUnderline)
		dst = binary.LittleEndian.AppendUint32(dst, uint32(color))
	}
	if to.link() != from.link() {
		url := table.Link(to)
		dst = append(dst, markLink)
		dst = binary.LittleEndian.AppendUint16(dst, uint16(len(url)))
		dst = append(dst, url...)
	}
	return dst
}

// unpack appends the cells of a packed row.
func unpack(cells []Cell, data []byte, table *Table) []Cell {
	var look Cell
	for len(data) > 0 {
		size := 1
		switch mark := data[0]; {
		case mark >= ' ':
			cells = append(cells, look.WithRune(rune(mark), 1))
		case mark < markUnderline:
			var word [8]byte
			size += copy(word[:], data[1:1+mark])
			look.hi = binary.LittleEndian.Uint64(word[:])
		case mark == markUnderline:
			size = 5
			look.lo = look.lo&linkMask | uint64(binary.LittleEndian.Uint32(data[1:]))<<underlineColorShift
		case mark == markLink:
			size = 3 + int(binary.LittleEndian.Uint16(data[1:]))
			look = table.WithLink(look, string(data[3:size]))
		case mark == markCluster:
			size = 3 + int(data[2])
			cells = appendWhole(cells, table.withText(look, string(data[3:size]), int(data[1])))
		default: // markRune
			size = 4
			cells = appendWhole(cells, Cell{look.lo | uint64(binary.LittleEndian.Uint32(data)>>8), look.hi})
		}
		data = data[size:]
	}
	return cells
}

// appendWhole appends a cell and, if it is wide, its tail.
func appendWhole(cells []Cell, c Cell) []Cell {
	if c.isWide() {
		return append(cells, c, c.Tail())
	}
	return append(cells, c)
}
