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
func (f *File) NoteBulk(line jsonl.Line, textSize int) {
	trimmed := line.End - line.Start - int64(len(line.Bytes))
	if len(line.Bytes) < minBulk || textSize >= minBulk || trimmed > margin/2 {
		return
	}
	// A run that is long enough cannot lie between two probes.
	b := line.Bytes
	for end := minBulk - 1; end < len(b); end += minBulk {
		start := end
		for start > 0 && isBase64(b[start-1]) {
			start--
		}
		for end < len(b) && isBase64(b[end]) {
			end++
		}
		if end-start >= minBulk {
			f.Bulk = append(f.Bulk, Span{line.Start + int64(start) + margin, line.Start + int64(end) - margin})
		}
	}
}

// isBase64 uses a table, since a processor cannot guess the branches that data takes.
func isBase64(b byte) bool {
	const table = "0000000000000000000000000000000000000000000" + "10001" + "1111111111" + "0000000" +
		"11111111111111111111111111" + "000000" + "11111111111111111111111111"
	return int(b) < len(table) && table[b] == '1'
}

// BulkSkipper reads a transcript as if it had no bulk. Its own offsets are called lean.
type BulkSkipper struct {
	Source io.ReaderAt
	Bulk   []Span
}

// Offset returns the lean offset for one in the file that is outside any bulk.
func (l BulkSkipper) Offset(inFile int64) int64 {
	lean := inFile
	for _, bulk := range l.Bulk {
		if bulk.End <= inFile {
			lean -= bulk.End - bulk.Start
		}
	}
	return lean
}

// InFile returns the file's offset for a lean one, and how many bytes follow before bulk does.
func (l BulkSkipper) InFile(lean int64) (offset, room int64) {
	for _, bulk := range l.Bulk {
		if lean < bulk.Start {
			return lean, bulk.Start - lean
		}
		lean += bulk.End - bulk.Start
	}
	return lean, jsonl.MaxLine
}

// ReadAt implements [io.ReaderAt].
func (l BulkSkipper) ReadAt(p []byte, lean int64) (n int, err error) {
	for n < len(p) && err == nil {
		offset, room := l.InFile(lean + int64(n))
		var read int
		read, err = l.Source.ReadAt(p[n:min(int64(len(p)), int64(n)+room)], offset)
		n += read
	}
	return n, err
}
