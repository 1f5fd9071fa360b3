package grid

import (
	"encoding/binary"
	"math"
	"slices"
	"sort"
)

const (
	chunkBytes = 8 << 10
	chunkLines = 256 // It is small because a line is found by walking its chunk.
	maxSpares  = 4

	wrappedFlag = 1 // the lowest bit of a line's header

	// A history may use this much for each line of its limit, and minBudget at
	// least. Only rows dense with links or true colours come near it.
	lineBudget = 2 << 10
	minBudget  = 4 << 20
)

// A History is the scrollback: packed rows, numbered in the order they came.
type History struct {
	limit      int // the lines asked for
	keep       int // the limit, or more if narrowing made more rows of them
	first, end int
	chunks     []chunk
	bytes      int
	spares     [][]byte // dropped chunks' memory, reused so that a flood does not allocate

	packed []byte // scratch for Append
	cells  []Cell // scratch for Line
	table  Table  // of cells
}

// A chunk holds lines from number first. Each is a varint of its length and
// wrap flag, and then the packed row.
type chunk struct {
	first int
	data  []byte
}

// isFull reports whether line n, of the given size, needs a new chunk.
func (c *chunk) isFull(n, size int) bool {
	return n-c.first == chunkLines || cap(c.data)-len(c.data) < size
}

// NewHistory returns a history that keeps limit lines.
func NewHistory(limit int) *History { return &History{limit: limit, keep: limit} }

// Range returns the numbers of the oldest line and of the next to come.
func (h *History) Range() (first, end int) { return h.first, h.end }

// Push adds a row, and forgets the oldest if there are too many.
func (h *History) Push(r Row) {
	h.Append(r)
	h.trim()
}

// Append adds a row and forgets nothing. RestoreLimit must follow.
func (h *History) Append(r Row) {
	h.packed = pack(h.packed, Content(r), r.Table)
	h.add(h.packed, r.Wrapped)
}

// LiftLimit makes Push keep rows past the limit until RestoreLimit.
func (h *History) LiftLimit() {
	if h.limit > 0 {
		h.keep = math.MaxInt
	}
}

// RestoreLimit keeps the rows that there are, even past the limit: narrowing makes
// more rows of the same text.
func (h *History) RestoreLimit() {
	if h.limit > 0 {
		h.keep = max(h.limit, h.end-h.first)
	}
	h.trim()
}

func (h *History) add(packed []byte, wrapped bool) {
	size := len(packed) + binary.MaxVarintLen32
	last := len(h.chunks) - 1
	if last < 0 || h.chunks[last].isFull(h.end, size) {
		h.chunks = append(h.chunks, chunk{h.end, h.allocate(size)})
		last++
	}
	header := uint64(len(packed)) << 1
	if wrapped {
		header |= wrappedFlag
	}
	c := &h.chunks[last]
	c.data = binary.AppendUvarint(c.data, header)
	c.data = append(c.data, packed...)
	h.end++
}

func (h *History) allocate(size int) (data []byte) {
	if last := len(h.spares) - 1; last >= 0 && size <= chunkBytes {
		data = h.spares[last]
		h.spares = h.spares[:last]
	} else {
		data = make([]byte, 0, max(size, chunkBytes))
	}
	h.bytes += cap(data)
	return data
}

func (h *History) drop(i int) {
	data := h.chunks[i].data
	h.bytes -= cap(data)
	if cap(data) == chunkBytes && len(h.spares) < maxSpares {
		h.spares = append(h.spares, data[:0])
	}
	h.chunks = slices.Delete(h.chunks, i, i+1)
}

func (h *History) trim() {
	h.first = max(h.first, h.end-h.keep)
	for len(h.chunks) > 1 {
		oldestIsNeeded := h.chunks[1].first > h.first
		if oldestIsNeeded && h.bytes <= max(h.limit*lineBudget, minBudget) {
			return
		}
		h.drop(0)
		h.first = max(h.first, h.chunks[0].first)
	}
}

// Clear forgets every line. Numbering goes on.
func (h *History) Clear() { *h = History{limit: h.limit, keep: h.limit, first: h.end, end: h.end} }

// Clone returns a copy that shares nothing.
func (h *History) Clone() *History {
	clone := &History{first: h.first, end: h.end, chunks: slices.Clone(h.chunks)}
	for i, c := range clone.chunks {
		clone.chunks[i].data = slices.Clone(c.data)
	}
	return clone
}

// nextLine splits the first line off a chunk's data.
func nextLine(data []byte) (packed []byte, wrapped bool, rest []byte) {
	header, n := binary.Uvarint(data)
	end := n + int(header>>1)
	return data[n:end], header&wrappedFlag != 0, data[end:]
}

// find returns the index of line n's chunk, and its data from that line on.
func (h *History) find(n int) (index int, data []byte) {
	index = sort.Search(len(h.chunks), func(i int) bool { return h.chunks[i].first > n }) - 1
	data = h.chunks[index].data
	for range n - h.chunks[index].first {
		_, _, data = nextLine(data)
	}
	return index, data
}

// Line returns line n, valid until the next call; one not kept is blank.
func (h *History) Line(n int) Row {
	if n < h.first || n >= h.end {
		return Row{Table: &h.table}
	}
	if h.table.NeedsSweep() {
		h.table.Sweep()
	}
	_, data := h.find(n)
	packed, wrapped, _ := nextLine(data)
	h.cells = unpack(h.cells[:0], packed, &h.table)
	return Row{Cells: h.cells, Table: &h.table, Wrapped: wrapped}
}

// Unwrap says that the newest line does not go on after all.
func (h *History) Unwrap() {
	if h.end > h.first {
		_, data := h.find(h.end - 1)
		data[0] &^= wrappedFlag
	}
}

// Truncate takes back the lines from n on.
func (h *History) Truncate(n int) {
	if n >= h.end {
		return
	}
	index, rest := h.find(n)
	for len(h.chunks) > index+1 {
		h.drop(len(h.chunks) - 1)
	}
	c := &h.chunks[index]
	c.data = c.data[:len(c.data)-len(rest)]
	h.end = n
}
