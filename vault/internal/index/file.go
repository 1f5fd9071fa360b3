package index

import (
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/vault/internal/tree"
)

// File is all that the index knows of one transcript, but for its words and its tokens.
type File struct {
	ID           int64
	Path, Stored string
	Stamp        tree.Stamp
	Kept         bool
	// Offset is how far the file is indexed, which is as far as it goes if
	// Done. Check is a checksum of its first bytes and those before Offset.
	Offset int64
	Check  uint32
	Done   bool

	// Session is the file's own id, and Owner the one that a subagent works for.
	Session, Owner string
	Subagent       bool
	// Part, Base and BaseEnd are as in package agent.
	Part, Base string
	BaseEnd    int64

	Cwd, Branch, Model string
	Title, Prompt      string
	TitleRank          int
	Started, Updated   int64 // Unix milliseconds

	// Start is the offset of the first record that is not inherited.
	Start int64
	Jumps []Jump
	// Skipped counts the lines that were left out, by cause. Failure is why
	// reading stopped early.
	Skipped []Skip
	Failure string

	Chunks []Chunk
	// Said is the lines that hold a prompt or an answer.
	Said []Span
	// Prompts is the offsets of those that hold a prompt.
	Prompts []int64
	// Bulk is the images within lines: see [BulkSkipper].
	Bulk []Span

	// Carry is loaded for writers only.
	Carry Carry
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
	// LeftChain is set if, since the last message, a record did not follow the one before it.
	LeftChain bool
	Meter     agent.Meter
}

// Skip counts the lines that were left out for one cause.
type Skip struct {
	Cause string
	Lines int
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

// A Doc identifies one of a chunk's documents: twice the chunk's ID, plus one
// for what was said.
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
			spans = append(spans, Span{jump.At, end})
			end = jump.To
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

// PromptsIn returns the part of Prompts that lies in a span.
func (f *File) PromptsIn(span Span) []int64 {
	from, _ := slices.BinarySearch(f.Prompts, span.Start)
	to, _ := slices.BinarySearch(f.Prompts, span.End)
	return f.Prompts[from:to]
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
