package project

import (
	"bytes"
	"fmt"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/internal/text/plain"
)

// Output keeps the start and the end of what is written to it: a compiler puts
// the cause first, and a test runner last. It is safe for concurrent use.
type Output struct {
	headSize int
	tailSize int

	mu      sync.Mutex
	head    []byte
	tail    []byte // up to twice tailSize, so that it is seldom moved
	written int64
}

// NewOutput returns an output that keeps so many bytes, a quarter of them from the start.
func NewOutput(size int) *Output { return &Output{headSize: size / 4, tailSize: size - size/4} }

func (o *Output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.written += int64(len(p))
	forHead := min(len(p), o.headSize-len(o.head))
	o.head = append(o.head, p[:forHead]...)
	o.tail = append(o.tail, lastBytes(p[forHead:], o.tailSize)...)
	if len(o.tail) > 2*o.tailSize {
		o.tail = append(o.tail[:0], lastBytes(o.tail, o.tailSize)...)
	}
	return len(p), nil
}

func lastBytes(p []byte, n int) []byte { return p[max(len(p)-n, 0):] }

// Text returns what is kept, with no control codes but newlines and tabs.
func (o *Output) Text() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	head := string(o.head)
	tail := string(lastBytes(o.tail, o.tailSize))
	leftOut := o.written - int64(len(head)+len(tail))
	if leftOut == 0 {
		return asText(head + tail)
	}
	return fmt.Sprintf("%s\n[%d bytes are left out here]\n%s", asText(head), leftOut, asText(tail))
}

// asText goes line by line, so that a sequence with no end cannot swallow the
// rest. Of a line that is drawn again and again, it keeps the last form.
func asText(raw string) string {
	var text strings.Builder
	for line := range strings.Lines(strings.ToValidUTF8(raw, "\ufffd")) {
		line = strings.TrimRight(ansi.Strip(line), "\r\n")
		text.WriteString(plain.Text(line[strings.LastIndexByte(line, '\r')+1:]))
		text.WriteByte('\n')
	}
	return strings.TrimRight(text.String(), "\n")
}

// maxLine is how much of a line waits for its end.
const maxLine = 4 << 10

// Lines passes on each line that is written to it, as [Output.Text] would have it.
type Lines struct {
	Each    func(line string)
	partial []byte
}

func (l *Lines) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		l.partial = append(l.partial, piece...)
		if bytes.HasSuffix(piece, []byte("\n")) || len(l.partial) > maxLine {
			l.Flush()
		}
	}
	return len(p), nil
}

// Flush passes on a last line that has no end.
func (l *Lines) Flush() {
	if len(l.partial) > 0 {
		l.Each(asText(string(l.partial)))
		l.partial = l.partial[:0]
	}
}
