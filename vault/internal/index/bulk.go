package index

import (
	"io"

	"github.com/hailmux/hailmux/internal/text/jsonl"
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
	// A run that is long enough cannot lie between two probes.
	for b, end := line.Bytes, minBulk-1; end < len(b); end += minBulk {
		start := end
		for start > 0 && base64Byte(b[start-1]) {
			start--
		}
		for end < len(b) && base64Byte(b[end]) {
			end++
		}
		if end-start >= minBulk {
			f.Bulk = append(f.Bulk, Span{line.Start + int64(start) + margin, line.Start + int64(end) - margin})
		}
	}
}

// base64Byte uses a table, since a processor cannot guess the branches that data takes.
func base64Byte(b byte) bool {
	const table = "0000000000000000000000000000000000000000000" + "10001" + "1111111111" + "0000000" +
		"11111111111111111111111111" + "000000" + "11111111111111111111111111"
	return int(b) < len(table) && table[b] == '1'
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
