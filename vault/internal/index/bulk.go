package index

import (
	"io"

	"github.com/hailmux/hailmux/internal/jsonl"
)

const (
	// minBulk is the shortest run of base64 that is worth stepping over.
	minBulk = 32 << 10
	// margin is left of each end of a run, for an escape before it and for the
	// white space that was cut from its line.
	margin = 16
)

// NoteBulk records the images and other long runs of base64 in a line, unless
// one of them could be among the text bytes of its messages.
func (f *File) NoteBulk(line jsonl.Line, text int) {
	if len(line.Bytes) < minBulk || text >= minBulk || line.End-line.Start > int64(len(line.Bytes))+margin/2 {
		return
	}
	start := 0
	for i, b := range line.Bytes {
		if (b|0x20)-'a' < 26 || b-'/' < 11 || b == '+' {
			continue
		}
		if i-start >= minBulk {
			f.Bulk = append(f.Bulk, Span{line.Start + int64(start) + margin, line.Start + int64(i) - margin})
		}
		start = i + 1
	}
}

// Lean reads a transcript as if it had no bulk, by offsets of its own.
type Lean struct {
	Source io.ReaderAt
	Bulk   []Span
}

// Offset returns the lean offset for one in the file that is outside any bulk.
func (l Lean) Offset(inFile int64) int64 {
	lean := inFile
	for _, bulk := range l.Bulk {
		if bulk.End <= inFile {
			lean -= bulk.End - bulk.Start
		}
	}
	return lean
}

// InFile returns the file's offset for a lean one, and how many bytes follow before bulk does.
func (l Lean) InFile(lean int64) (offset, room int64) {
	for _, bulk := range l.Bulk {
		if lean < bulk.Start {
			return lean, bulk.Start - lean
		}
		lean += bulk.End - bulk.Start
	}
	return lean, jsonl.MaxLine
}

// ReadAt implements [io.ReaderAt].
func (l Lean) ReadAt(p []byte, lean int64) (n int, err error) {
	for n < len(p) && err == nil {
		offset, room := l.InFile(lean + int64(n))
		var read int
		read, err = l.Source.ReadAt(p[n:min(int64(len(p)), int64(n)+room)], offset)
		n += read
	}
	return n, err
}
