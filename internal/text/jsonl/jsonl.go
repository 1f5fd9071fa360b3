// Package jsonl reads JSON Lines files that are large, still growing, or
// damaged, in either direction and in memory bounded by the longest line.
package jsonl

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/text/jsonshape"
	"github.com/hailmux/hailmux/internal/text/textfile"
)

// MaxLine is the length at which a line is skipped.
const MaxLine = 64 << 20

// Reads start small, since many callers want only a few lines, and double from there.
const (
	minBlock = 16 << 10
	maxBlock = 1 << 20
)

// A Fault says why a line cannot be used.
type Fault string

// The faults of a line, besides the errors of [jsonshape.Check].
const (
	NotJSON Fault = "not JSON"
	NotUTF8 Fault = "invalid UTF-8"
	TooLong Fault = "line of 64 MiB or more"
)

// A Line is one line of a file.
type Line struct {
	// Start and End are its offsets, the line break included.
	Start, End int64
	// Bytes has no byte order mark and no space around it. It is valid until
	// the next line is read.
	Bytes []byte
}

// NewLine returns the line whose raw bytes stand at start.
func NewLine(start int64, raw []byte) Line {
	return Line{start, start + int64(len(raw)), bytes.TrimSpace(textfile.TrimBOM(raw))}
}

// View is Bytes as a string, without a copy: it is valid as long as Bytes is.
func (l Line) View() string { return unsafe.String(unsafe.SliceData(l.Bytes), len(l.Bytes)) }

// Blank reports whether the line is empty or only white space.
func (l Line) Blank() bool { return len(l.Bytes) == 0 && l.End-l.Start < MaxLine }

// Fault is empty if the line is a JSON object that is safe to parse.
func (l Line) Fault() Fault {
	switch {
	case l.End-l.Start >= MaxLine:
		return TooLong
	case !utf8.Valid(l.Bytes):
		return NotUTF8
	case len(l.Bytes) == 0 || l.Bytes[0] != '{':
		return NotJSON
	}
	if err := jsonshape.Check(l.Bytes); err != nil {
		return Fault(err.Error())
	}
	if !gjson.ValidBytes(l.Bytes) {
		return NotJSON
	}
	return ""
}

// A Scanner reads lines. Its zero value is ready, and it keeps its buffer
// from one use to the next.
type Scanner struct{ buf []byte }

// Forward visits the lines from start to end until visit returns false. A last
// line with no line break counts only if it is a whole JSON object; otherwise
// its writer has not finished it.
func (s *Scanner) Forward(r io.ReaderAt, start, end int64, visit func(Line) bool) error {
	defer s.shrink()
	held := 0 // bytes at the front of buf that belong to the line at start
	for size := minBlock; start < end; size = min(size*2, maxBlock) {
		if held >= maxBlock {
			line, err := s.longLine(r, start, end, held)
			if err != nil || line.End == start || !visit(line) {
				return err
			}
			start = line.End
			held = 0
			continue
		}
		want := int(min(int64(size), end-start-int64(held)))
		s.grow(held, held+want)
		n, err := r.ReadAt(s.buf[held:held+want], start+int64(held))
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		rest := s.buf[:held+n]
		for {
			length := bytes.IndexByte(rest, '\n') + 1
			if length == 0 {
				break
			}
			if !visit(NewLine(start, rest[:length])) {
				return nil
			}
			start += int64(length)
			rest = rest[length:]
		}
		if n < want || start+int64(len(rest)) == end {
			if last := NewLine(start, rest); last.Fault() == "" {
				visit(last)
			}
			return nil
		}
		held = copy(s.buf, rest)
	}
	return nil
}

// longLine measures a line before it reads it, so that it takes no more memory
// than its length. The line is empty if it is unfinished.
func (s *Scanner) longLine(r io.ReaderAt, start, end int64, known int) (Line, error) {
	stop := start + int64(known)
	whole := false
	for {
		n, err := r.ReadAt(s.buf[:min(maxBlock, end-stop)], stop)
		if err != nil && !errors.Is(err, io.EOF) {
			return Line{}, err
		}
		if i := bytes.IndexByte(s.buf[:n], '\n'); i >= 0 {
			stop += int64(i + 1)
			whole = true
			break
		}
		stop += int64(n)
		if n < maxBlock {
			break
		}
	}
	line, err := s.read(r, start, stop)
	if !whole && line.Fault() != "" {
		return Line{Start: start, End: start}, err
	}
	return line, err
}

func (s *Scanner) read(r io.ReaderAt, start, end int64) (Line, error) {
	if end-start >= MaxLine {
		return Line{Start: start, End: end}, nil
	}
	s.grow(0, int(end-start))
	n, err := r.ReadAt(s.buf[:end-start], start)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return NewLine(start, s.buf[:n]), err
}

// Backward visits the lines before end, last first, down to start or until
// visit returns false. An unfinished last line is visited too, and has a fault.
func (s *Scanner) Backward(r io.ReaderAt, start, end int64, visit func(Line) bool) error {
	defer s.shrink()
	var long Scanner // It reads the lines that span blocks.
	// The line in hand ends at end, and has no line break from low to its own.
	low := end
	for size := int64(4 * minBlock); low > start; size = min(size*2, maxBlock) {
		high := low
		low = max(start, high-size)
		s.grow(0, int(high-low))
		block := s.buf[:high-low]
		if n, err := r.ReadAt(block, low); n < len(block) {
			return err
		}
		for end > low {
			i := bytes.LastIndexByte(block[:min(end-1, high)-low], '\n')
			if i < 0 && low > start {
				break
			}
			from := low + int64(i+1)
			var line Line
			var err error
			if end > high {
				line, err = long.read(r, from, end)
			} else {
				line = NewLine(from, block[i+1:end-low])
			}
			if err != nil || !visit(line) {
				return err
			}
			end = from
		}
	}
	return nil
}

// grow makes buf at least size long, and keeps its first bytes.
func (s *Scanner) grow(keep, size int) {
	if len(s.buf) < size {
		larger := make([]byte, size)
		copy(larger, s.buf[:keep])
		s.buf = larger
	}
}

// shrink lets go of the buffer of a very long line.
func (s *Scanner) shrink() {
	if len(s.buf) > 2*maxBlock {
		s.buf = nil
	}
}
