package activity

import (
	"bytes"
	"strings"

	"github.com/hailmux/hailmux/internal/text/plain"
)

const (
	// MaxPattern is the length of a pattern at most, in bytes.
	MaxPattern = 256
	// maxLine is how much of a line is held. A longer one is searched in parts that overlap.
	maxLine = 4 << 10
	// verdictWidth is how much of the line that matched is kept, in columns.
	verdictWidth = 200

	bel = 0x07
	esc = 0x1b
)

// Patterns are texts in a program's output that say how it is doing. The json tags are a stored format.
type Patterns struct {
	FailOn string `json:"failOn,omitempty"`
	OKOn   string `json:"okOn,omitempty"`
}

// Verdict is the last line of output that held a pattern. It is zero while there is none.
type Verdict struct {
	Line   string `json:"line,omitempty"`
	Failed bool   `json:"failed,omitempty"`
}

// isOK reports whether the line held OKOn.
func (v Verdict) isOK() bool { return v.Line != "" && !v.Failed }

// Where a matcher is in the output.
const (
	inText = iota
	afterEscape
	inControlSequence
	inString
)

// matcher searches output for patterns, with its escape sequences left out.
type matcher struct {
	failOn, okOn []byte
	// startOfMark is how this shell's marks begin, after their escape. It is nil if there are none.
	startOfMark []byte

	state    int
	line     []byte
	sequence []byte // the start of the string that it is in
	atPrompt bool   // What is typed there is no output.

	matched []byte // the line of the verdict, from a little before the pattern
	failed  bool
}

func newMatcher(patterns Patterns, secret string) *matcher {
	if patterns == (Patterns{}) {
		return nil
	}
	m := &matcher{failOn: []byte(patterns.FailOn), okOn: []byte(patterns.OKOn)}
	if secret != "" {
		m.startOfMark = []byte(markPrefix[1:] + secret + ";")
	}
	return m
}

func (m *matcher) write(p []byte) {
	for _, b := range p {
		switch {
		case m.state != inText:
			m.continueSequence(b)
		case b >= ' ', b == '\t':
			m.line = append(m.line, b)
			if len(m.line) == maxLine {
				m.search()
				m.line = m.line[:copy(m.line, m.line[maxLine-MaxPattern:])]
			}
		case b == esc:
			m.state = afterEscape
		case b == '\n', b == '\r':
			m.endLine()
		}
	}
	m.search() // A program may leave its last line unfinished.
}

func (m *matcher) continueSequence(b byte) {
	const startOfString = 64 // enough to tell a mark and its kind
	switch {
	case m.state == inString && b != esc && b != bel:
		if len(m.sequence) < startOfString {
			m.sequence = append(m.sequence, b)
		}
	case m.state == inString:
		m.endString()
		if b == esc {
			m.state = afterEscape
		}
	case b == esc:
		m.state = afterEscape
	case m.state == afterEscape && b == '[':
		m.state = inControlSequence
	case m.state == afterEscape && strings.IndexByte("]PX^_", b) >= 0:
		m.state = inString
		m.sequence = append(m.sequence[:0], b)
	case m.state == afterEscape && b >= '0', b >= '@':
		m.state = inText
	}
}

// endString heeds marks by itself, since output reaches the matcher before the emulator has read them.
func (m *matcher) endString() {
	m.state = inText
	if m.startOfMark == nil || !bytes.HasPrefix(m.sequence, m.startOfMark) {
		return
	}
	m.endLine()
	m.atPrompt = bytes.Contains(m.sequence, []byte(";end;"))
	if !m.atPrompt {
		m.forget()
	}
}

func (m *matcher) endLine() {
	m.search()
	m.line = m.line[:0]
}

// search lets the pattern that ends last decide, and of two that end together
// the longer. So "errors" and "no errors" can be the two patterns.
func (m *matcher) search() {
	if len(m.line) == 0 || m.atPrompt {
		return
	}
	failEnd := endOfLast(m.line, m.failOn)
	okEnd := endOfLast(m.line, m.okOn)
	if failEnd == 0 && okEnd == 0 {
		return
	}
	m.failed = failEnd > okEnd || failEnd == okEnd && len(m.failOn) >= len(m.okOn)
	start := max(0, max(failEnd, okEnd)-verdictWidth)
	m.matched = append(m.matched[:0], m.line[start:]...)
}

// endOfLast returns where the last occurrence of a pattern ends, or 0.
func endOfLast(line, pattern []byte) int {
	if len(pattern) == 0 || !bytes.Contains(line, pattern) { // Contains is much the faster.
		return 0
	}
	return bytes.LastIndex(line, pattern) + len(pattern)
}

func (m *matcher) forget() {
	m.matched = m.matched[:0]
	m.failed = false
}

func (m *matcher) verdict() Verdict {
	return Verdict{Line: plain.Fit(strings.ToValidUTF8(string(m.matched), ""), verdictWidth), Failed: m.failed}
}
