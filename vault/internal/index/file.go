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
	// Origin is the thread that it has copied records from, or else its own. Only a file with a header has one.
	Origin string

	Cwd, Branch, Model string
	Title, Prompt      string
	TitleRank          int
	PromptRank         int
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
	// Changed is the files that its tools have edited, by path.
	Changed []Changed
	// HasSaved says that some tool's result has a file of its own.
	HasSaved bool
	// Bulk is the images within lines: see [BulkSkipper].
	Bulk []Span

	Carry Carry
}

// Carry is what reading the next line needs to know of those before.
type Carry struct {
	// Sealed is how many chunks are of full size.
	Sealed   int
	FirstOwn int64
	// LastID is that of the last chained record, and Linked says that it had a parent.
	LastID string
	Linked bool
	// LeftChain is set if, since the last message, a record did not follow the one before it.
	LeftChain bool
	// Restarted is the offset at which the chain last began anew.
	Restarted int64
	Meter     agent.Meter
	// Answered is set once a model has responded. Command is a command that it may yet answer.
	Answered bool
	Command  string
	Awaited  []AwaitedEdit
}

// Changed counts the edits of one file that have not failed.
type Changed struct {
	Path  string
	Edits int
}

// An AwaitedEdit is one whose call has no result yet.
type AwaitedEdit struct{ Call, Path string }

// Skip counts the lines that were left out for one cause.
type Skip struct {
	Cause string
	Lines int
}

// Span is a range of offsets.
type Span struct{ Start, End int64 }

// A Jump is a rewind: the record At follows the one before To.
type Jump struct{ At, To int64 }

// A Chunk is a run of lines that is indexed together.
type Chunk struct {
	ID int64
	Span
}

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
	// same for its copies in forks. Both are hashes.
	Response, Record int64
	Time             int64 // Unix seconds
	Model            string
	agent.Tokens
}

// CorrectedBy returns a later line of the same response. It keeps the first
// line's Record, since a fork may have copied no more than that.
func (u Usage) CorrectedBy(later Usage) Usage {
	later.Record = u.Record
	return later
}
