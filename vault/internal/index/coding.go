package index

import (
	"encoding/binary"
	"math/bits"
)

// A coder writes values as varints and counted strings, or reads them back:
// one list of a type's fields serves both ways. Every command loads every
// file's row, and JSON would take a third of its time.
type coder struct {
	data    []byte
	reading bool
	broken  bool // the data was not what the fields expect
	// room is what each section's size is rounded up to a multiple of, if it is not 0.
	room int
}

func encode(fields func(*coder)) []byte {
	var c coder
	fields(&c)
	return c.data
}

// encodeWithRoom leaves room to grow after each section of a large value. Its row
// then mostly keeps its size and its sections their places, and of such a row SQLite
// writes only the pages that differ. So a new line does not write a long session's lists again.
func encodeWithRoom(fields func(*coder)) []byte {
	const pageSize = 4096
	const roomShare = 32
	tight := encode(fields)
	if len(tight) < pageSize {
		return tight
	}
	c := coder{room: 1 << (bits.Len(uint(len(tight)/roomShare)) - 1)}
	fields(&c)
	return c.data
}

func decode(data []byte, fields func(*coder)) error {
	c := coder{data: data, reading: true}
	fields(&c)
	if c.broken || len(c.data) > 0 {
		return errDamaged
	}
	return nil
}

func numbers[T ~int | ~int64 | ~uint32 | ~uint64](c *coder, values ...*T) {
	for _, value := range values {
		if !c.reading {
			c.data = binary.AppendVarint(c.data, int64(*value))
			continue
		}
		read, size := binary.Varint(c.data)
		if size <= 0 {
			c.broken = true
			return
		}
		*value = T(read)
		c.data = c.data[size:]
	}
}

// length codes the size of something that takes at least a byte an element.
func (c *coder) length(n int) int {
	numbers(c, &n)
	if c.reading && (c.broken || n < 0 || n > len(c.data)) {
		c.broken = true
		return 0
	}
	return n
}

func (c *coder) flags(values ...*bool) {
	for _, value := range values {
		n := 0
		if *value {
			n = 1
		}
		numbers(c, &n)
		if c.reading {
			*value = n == 1
		}
	}
}

func (c *coder) texts(values ...*string) {
	for _, value := range values {
		n := c.length(len(*value))
		if c.reading {
			*value = string(c.data[:n])
			c.data = c.data[n:]
		} else {
			c.data = append(c.data, *value...)
		}
	}
}

// section codes some fields after their size, so that zeros can follow them.
func (c *coder) section(fields func(*coder)) {
	if c.reading {
		size := c.length(0)
		rest := c.data[size:]
		c.data = c.data[:size]
		fields(c)
		c.data = rest
		return
	}
	data := encode(fields)
	if c.room > 0 {
		data = append(data, make([]byte, c.room-len(data)%c.room)...)
	}
	c.length(len(data))
	c.data = append(c.data, data...)
}

// longList is a list that grows with its transcript.
func longList[T any](c *coder, items *[]T, fields func(*T, *coder)) {
	c.section(func(c *coder) { list(c, items, fields) })
}

func list[T any](c *coder, items *[]T, fields func(*T, *coder)) {
	n := c.length(len(*items))
	if c.reading && n > 0 {
		*items = make([]T, n)
	}
	for i := range *items {
		fields(&(*items)[i], c)
	}
}

// fields lists what is stored, in order. A change here needs a new version of the index.
func (f *File) fields(c *coder) {
	c.section(f.shortFields)
	longList(c, &f.Jumps, func(j *Jump, c *coder) { numbers(c, &j.At, &j.To) })
	longList(c, &f.Chunks, func(k *Chunk, c *coder) { numbers(c, &k.ID, &k.Start, &k.End) })
	longList(c, &f.Said, (*Span).fields)
	longList(c, &f.Prompts, func(offset *int64, c *coder) { numbers(c, offset) })
	longList(c, &f.Changed, func(changed *Changed, c *coder) {
		c.texts(&changed.Path)
		numbers(c, &changed.Edits)
	})
	longList(c, &f.Bulk, (*Span).fields)
}

func (f *File) shortFields(c *coder) {
	c.texts(&f.Stored, &f.Session, &f.Owner, &f.Part, &f.Base, &f.Origin, &f.Cwd, &f.Branch, &f.Model, &f.Title, &f.Prompt, &f.Failure)
	c.flags(&f.Kept, &f.Done, &f.Subagent, &f.HasSaved)
	numbers(c, &f.Stamp.Size, &f.Stamp.ModTime, &f.Offset, &f.BaseEnd, &f.Started, &f.Updated, &f.Start)
	numbers(c, &f.Stamp.Inode)
	numbers(c, &f.Stamp.Mode)
	numbers(c, &f.Check)
	numbers(c, &f.TitleRank, &f.PromptRank)
	list(c, &f.Skipped, func(s *Skip, c *coder) {
		c.texts(&s.Cause)
		numbers(c, &s.Lines)
	})
	f.Carry.fields(c)
}

func (s *Span) fields(c *coder) { numbers(c, &s.Start, &s.End) }

func (k *Carry) fields(c *coder) {
	total := &k.Meter.Total
	c.texts(&k.LastID, &k.Command)
	c.flags(&k.Linked, &k.LeftChain, &k.Answered)
	numbers(c, &k.FirstOwn, &k.Restarted, &total.Input, &total.CacheRead, &total.CacheWrite, &total.Output)
	numbers(c, &k.Sealed)
	list(c, &k.Awaited, func(edit *AwaitedEdit, c *coder) { c.texts(&edit.Call, &edit.Path) })
}

func usageFields(usage *[]Usage) func(*coder) {
	return func(c *coder) {
		list(c, usage, func(u *Usage, c *coder) {
			numbers(c, &u.Response, &u.Record, &u.Time, &u.Input, &u.CacheRead, &u.CacheWrite, &u.Output)
			c.texts(&u.Model)
		})
	}
}
