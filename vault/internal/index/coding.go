package index

import (
	"encoding/binary"
)

// A coder writes values as varints and counted strings, or reads them back:
// one list of a type's fields serves both ways. Every command loads every
// file's row, and JSON would take a third of its time.
type coder struct {
	data    []byte
	reading bool
	broken  bool // the data was not what the fields expect
}

func encode(fields func(*coder)) []byte {
	var c coder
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
	c.texts(&f.Stored, &f.Session, &f.Owner, &f.Part, &f.Base, &f.Origin, &f.Cwd, &f.Branch, &f.Model, &f.Title, &f.Prompt, &f.Failure)
	c.flags(&f.Kept, &f.Done, &f.Subagent, &f.HasSaved)
	numbers(c, &f.Stamp.Size, &f.Stamp.ModTime, &f.Offset, &f.BaseEnd, &f.Started, &f.Updated, &f.Start)
	numbers(c, &f.Stamp.Inode)
	numbers(c, &f.Stamp.Mode)
	numbers(c, &f.Check)
	numbers(c, &f.TitleRank, &f.PromptRank)
	list(c, &f.Jumps, func(j *Jump, c *coder) { numbers(c, &j.At, &j.To) })
	list(c, &f.Chunks, func(k *Chunk, c *coder) { numbers(c, &k.ID, &k.Start, &k.End) })
	list(c, &f.Said, (*Span).fields)
	list(c, &f.Prompts, func(offset *int64, c *coder) { numbers(c, offset) })
	list(c, &f.Changed, func(changed *Changed, c *coder) {
		c.texts(&changed.Path)
		numbers(c, &changed.Edits)
	})
	list(c, &f.Bulk, (*Span).fields)
	list(c, &f.Skipped, func(s *Skip, c *coder) {
		c.texts(&s.Cause)
		numbers(c, &s.Lines)
	})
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
