package index

import (
	"encoding/binary"
	"hash/crc32"
)

// A segment lists, for a run of chunks, the spots of each token. It is written
// once, as blocks of entries in the order of their tokens, and later merged with
// its neighbours. An entry is: how many bytes its key shares with the one before,
// the rest of the key, and its spots. A spot is twice the gap from the chunk
// before, which for most is one byte. Outside [FieldWork] it is one more, and its
// line and field follow, and then the step in any line.
type segment struct {
	id          int64
	first, last int64 // chunks
	size        int64
	// Of its chunks, the dead are deleted, but their tokens stay until a merge.
	chunks, dead int64
}

// blockSize is small because a lookup reads a block of every segment. Four fit a page of the database.
const blockSize = 930

// A builder writes a segment.
type builder struct {
	w *Writer
	segment
	block, key, gaps []byte
}

func (w *Writer) newSegment(first, last, chunks int64) *builder {
	b := &builder{w: w, segment: segment{first: first, last: last, chunks: chunks}}
	result := w.exec(`INSERT INTO segments VALUES (NULL, ?, ?, 0, ?)`, first, last, chunks)
	if w.err == nil {
		b.id, w.err = result.LastInsertId()
	}
	return b
}

// add takes keys in order, each with its spots in the order of their chunks.
func (b *builder) add(key []byte, spots []Spot) {
	shared := 0
	for len(b.block) > 0 && shared < min(len(key), len(b.key)) && key[shared] == b.key[shared] {
		shared++
	}
	b.key = append(b.key[:0], key...)
	b.gaps = b.gaps[:0]
	previous := b.first
	for _, spot := range spots {
		b.gaps = appendSpot(b.gaps, spot, uint64(spot.Chunk-previous))
		previous = spot.Chunk
	}
	b.block = append(b.block, byte(shared), byte(len(key)-shared))
	b.block = append(b.block, key[shared:]...)
	b.block = binary.AppendUvarint(b.block, uint64(len(b.gaps)))
	b.block = append(b.block, b.gaps...)
	if len(b.block) >= blockSize {
		b.flush()
	}
}

func appendSpot(data []byte, spot Spot, gap uint64) []byte {
	if spot.Field == FieldWork {
		return binary.AppendUvarint(data, 2*gap)
	}
	data = binary.AppendUvarint(data, 2*gap+1)
	data = binary.AppendUvarint(data, uint64(spot.Line)*fieldCount+uint64(spot.Field))
	if spot.Line == 0 {
		return data
	}
	return binary.AppendUvarint(data, uint64(spot.Step))
}

func checksum(block []byte) int64 { return int64(crc32.ChecksumIEEE(block)) }

func (b *builder) flush() {
	if len(b.block) > 0 {
		b.w.exec(`INSERT INTO blocks VALUES (?, ?, ?, ?)`, b.id, b.key, checksum(b.block), b.block)
		b.size += int64(len(b.block))
		b.block = b.block[:0]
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
	}
	if sum != checksum(c.block) {
		c.block = nil
		return errDamaged
	}
	return nil
}

// next moves to the block's next entry, if there is one.
func (c *cursor) next() bool {
	if len(c.block) == 0 {
		return false
	}
	shared := c.block[0]
	end := 2 + int(c.block[1])
	size, n := binary.Uvarint(c.block[end:])
	c.key = append(c.key[:shared], c.block[2:end]...)
	rest := c.block[end+n:]
	c.gaps = rest[:size]
	c.block = rest[size:]
	return true
}

func (c *cursor) eachSpot(visit func(Spot)) {
	rest := c.gaps
	take := func() uint64 {
		value, n := binary.Uvarint(rest)
		rest = rest[n:]
		return value
	}
	for chunk := c.first; len(rest) > 0; {
		gap := take()
		chunk += int64(gap / 2)
		spot := Spot{Chunk: chunk, Step: Somewhere}
		if gap%2 == 1 {
			both := take()
			spot.Line = uint32(both / fieldCount)
			spot.Field = Field(both % fieldCount)
		}
		if spot.Line != 0 {
			spot.Step = uint16(take())
		}
		visit(spot)
	}
}
