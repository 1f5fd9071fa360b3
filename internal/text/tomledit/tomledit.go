// Package tomledit changes lines of a valid TOML file and leaves every other
// byte alone. Encoding the file anew would lose its comments and layout.
package tomledit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/hailmux/hailmux/internal/text/textfile"
)

// A Statement is a [heading], or a key with its value.
type Statement struct {
	Key        []string // the whole key, from the top of the file
	Path       []string // the key, with an [Item] after each list of tables
	Heading    bool
	Start, End int // the byte offsets of the whole lines that hold it
}

// Statements lists the statements of a file in order.
func Statements(data []byte) []Statement {
	text := textfile.TrimBOM(data)
	markSize := len(data) - len(text)
	var (
		all     []Statement
		section []string // a path
		parser  unstable.Parser
	)
	headings := lists{}
	parser.Reset(text)
	for parser.NextExpression() {
		node := parser.Expression()
		key, start := keyOf(node)
		end := start
		heading := node.Kind != unstable.KeyValue
		path := slices.Concat(section, key)
		if heading {
			section = headings.enter(key, node.Kind == unstable.ArrayTable)
			path = section
		} else {
			end = int(node.Raw.Offset + node.Raw.Length)
		}
		all = append(all, Statement{
			Key:     KeyOf(path),
			Path:    path,
			Heading: heading,
			Start:   markSize + startOfLine(text, start),
			End:     markSize + endOfLine(text, end),
		})
	}
	return all
}

// keyOf returns a key as it is written, and the offset of its last part.
func keyOf(node *unstable.Node) (key []string, offset int) {
	for parts := node.Key(); parts.Next(); {
		key = append(key, string(parts.Node().Data))
		offset = int(parts.Node().Raw.Offset)
	}
	return key, offset
}

func startOfLine(text []byte, offset int) int { return bytes.LastIndexByte(text[:offset], '\n') + 1 }

func endOfLine(text []byte, offset int) int {
	if i := bytes.IndexByte(text[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(text)
}

// Replace puts lines in place of data[start:end], with the file's own line ends.
func Replace(data []byte, start, end int, lines string) []byte {
	lines = strings.ReplaceAll(lines, "\n", textfile.LineEnd(data))
	return slices.Concat(data[:start], []byte(lines), data[end:])
}

// AppendTable adds a heading and its lines at the end. Unless data is nil, which
// stands for a new file, a line end goes first. [Remove] undoes it exactly.
func AppendTable(data []byte, lines string) []byte {
	if data != nil {
		lines = "\n" + lines
	}
	return Replace(data, len(data), len(data), lines)
}

// Remove returns the file without the statements whose whole key matches.
func Remove(data []byte, matches func(key []string) bool) []byte {
	for _, s := range slices.Backward(Statements(data)) {
		if !matches(s.Key) {
			continue
		}
		above := data[:s.Start]
		below := data[s.End:]
		if s.Heading {
			above = trimSpareLineEnd(above, below)
		}
		data = append(bytes.Clone(above), below...)
	}
	return data
}

// trimSpareLineEnd drops the line end that AppendTable put before a heading,
// unless that is all that keeps two lines apart.
func trimSpareLineEnd(above, below []byte) []byte {
	trimmed := bytes.TrimSuffix(above, []byte("\n"))
	trimmed = bytes.TrimSuffix(trimmed, []byte("\r"))
	if len(below) == 0 || bytes.HasSuffix(trimmed, []byte("\n")) {
		return trimmed
	}
	return above
}
