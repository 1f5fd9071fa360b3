package index

import (
	"encoding/binary"
	"encoding/json"
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/vault/internal/tree"
)

// File is all that the index knows of one transcript, but for its words and its tokens.
type File struct {
	ID           int64  `json:"-"`
	Path, Stored string `json:"-"`
	Stamp        tree.Stamp
	Kept         bool `json:",omitzero"`
	// Offset is how far the file is indexed, which is as far as it goes if
	// Done. Check is a checksum of its first bytes and those before Offset.
	Offset int64
	Check  uint32
	Done   bool

	// Session is the file's own id, and Owner the one that a subagent works for.
	Session, Owner string `json:",omitzero"`
	Subagent       bool   `json:",omitzero"`
	// Part, Base and BaseEnd are as in package agent.
	Part, Base string `json:",omitzero"`
	BaseEnd    int64  `json:",omitzero"`

	Cwd, Branch, Model string `json:",omitzero"`
	Title, Prompt      string `json:",omitzero"`
	TitleRank          int    `json:",omitzero"`
	Started, Updated   int64  `json:",omitzero"` // Unix milliseconds

	// Start is the offset of the first record that is not inherited.
	Start int64  `json:",omitzero"`
	Jumps []Jump `json:",omitzero"`
	// Skipped counts the lines that were left out, by cause. Failure is why
	// reading stopped early.
	Skipped map[string]int `json:",omitzero"`
	Failure string         `json:",omitzero"`

	Chunks []Chunk `json:"-"`
	// Said is the lines that hold a prompt or an answer.
	Said []Span `json:"-"`

	// Carry is loaded for writers only.
	Carry Carry `json:"-"`
}

// Carry is what reading the next line needs to know of those before.
type Carry struct {
	// Sealed is how many chunks are of full size.
	Sealed int
	// Lineage is the oldest thread that the file has copied records from.
	Lineage  string
	FirstOwn int64
	// LastID is that of the last chained record, and Linked says that it had a parent.
	LastID string
	Linked bool
	// Strayed is set if, since the last message, a record did not follow the one before it.
	Strayed bool
	Meter   agent.Meter
}

// Span is a range of offsets.
type Span struct{ Start, End int64 }

// A Jump is a rewind: the record At follows the one before To.
type Jump struct{ At, To int64 }

// A Chunk is a run of lines that is indexed as two documents: what was said in
// it, and all else.
type Chunk struct {
	ID int64
	Span
}

// A Doc identifies one of a chunk's documents.
type Doc int64

// Chunk is the ID of the document's chunk.
func (d Doc) Chunk() int64 { return int64(d >> 1) }

// Said reports whether the document is of prompts and answers.
func (d Doc) Said() bool { return d&1 == 1 }

// Live returns, in order, the spans before end that no rewind before end has dropped.
func (f *File) Live(end int64) []Span {
	var spans []Span
	for _, jump := range slices.Backward(f.Jumps) {
		if jump.At < end {
			spans, end = append(spans, Span{jump.At, end}), jump.To
		}
	}
	spans = append(spans, Span{min(f.Start, end), end})
	slices.Reverse(spans)
	return spans
}

// SaidIn returns the part of Said that lies in a span.
func (f *File) SaidIn(span Span) []Span {
	from := func(offset int64) int {
		i, _ := slices.BinarySearchFunc(f.Said, offset, func(s Span, offset int64) int { return int(s.Start - offset) })
		return i
	}
	return f.Said[from(span.Start):from(span.End)]
}

// layout encodes Chunks and Said, which are too many for JSON to load quickly.
func (f *File) layout() []byte {
	b := numbers(nil).put(int64(len(f.Chunks)))
	for _, c := range f.Chunks {
		b = b.put(c.ID, c.Start, c.End-c.Start)
	}
	for _, s := range f.Said {
		b = b.put(s.Start, s.End-s.Start)
	}
	return b
}

func (f *File) decode(about []byte, layout numbers) error {
	span := func() Span {
		start := layout.take()
		return Span{start, start + layout.take()}
	}
	for n := layout.take(); n > 0 && len(layout) > 0; n-- {
		f.Chunks = append(f.Chunks, Chunk{layout.take(), span()})
	}
	for len(layout) > 0 {
		f.Said = append(f.Said, span())
	}
	if json.Unmarshal(about, f) != nil {
		return errDamaged
	}
	return nil
}

// Usage is the tokens of one response.
type Usage struct {
	// Response is the same for the lines of a response, and Record is the
	// same for the copies of a line in forks. Both are hashes.
	Response, Record int64
	Time             int64 // Unix seconds
	Model            string
	agent.Tokens
}

func encodeUsage(list []Usage) []byte {
	var b numbers
	for _, u := range list {
		b = append(b.put(u.Response, u.Record, u.Time, u.Input, u.CacheRead, u.CacheWrite, u.Output, int64(len(u.Model))), u.Model...)
	}
	return b
}

func decodeUsage(b numbers, visit func(Usage)) {
	for len(b) > 0 {
		u := Usage{Response: b.take(), Record: b.take(), Time: b.take()}
		u.Tokens = agent.Tokens{Input: b.take(), CacheRead: b.take(), CacheWrite: b.take(), Output: b.take()}
		n := max(0, b.take())
		n = min(n, int64(len(b)))
		u.Model, b = string(b[:n]), b[n:]
		visit(u)
	}
}

// numbers is a run of varints.
type numbers []byte

func (b numbers) put(values ...int64) numbers {
	for _, value := range values {
		b = binary.AppendVarint(b, value)
	}
	return b
}

func (b *numbers) take() int64 {
	value, n := binary.Varint(*b)
	if n <= 0 {
		n = len(*b)
	}
	*b = (*b)[n:]
	return value
}
