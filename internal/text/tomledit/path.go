package tomledit

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/hailmux/hailmux/internal/text/textfile"
)

// itemMark begins no key that anybody writes.
const itemMark = "\x00"

// Item is the part of a path that stands for a table in a list of them. The first is 0.
func Item(n int) string { return itemMark + strconv.Itoa(n) }

// KeyOf returns a path without its items.
func KeyOf(path []string) []string {
	return slices.DeleteFunc(slices.Clone(path), func(part string) bool { return strings.HasPrefix(part, itemMark) })
}

// lists counts the [[headings]] so far, by their paths.
type lists map[string]int

// enter returns the path of a heading.
func (l lists) enter(key []string, isList bool) (path []string) {
	for i, part := range key {
		path = append(path, part)
		name := strings.Join(path, "\n")
		if isList && i == len(key)-1 {
			l[name]++
		}
		if count := l[name]; count > 0 {
			path = append(path, Item(count-1))
		}
	}
	return path
}

// LineOf returns the line of the first key that shares the most of a path, in any letter case.
func LineOf(data []byte, path []string) int {
	text := textfile.TrimBOM(data)
	search := search{wanted: path}
	var section []string
	var parser unstable.Parser
	headings := lists{}
	parser.Reset(text)
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			search.within(section, node)
			continue
		}
		key, offset := keyOf(node)
		section = headings.enter(key, node.Kind == unstable.ArrayTable)
		search.consider(section, offset)
	}
	return 1 + bytes.Count(text[:search.offset], []byte("\n"))
}

// search keeps the best match so far.
type search struct {
	wanted []string
	shared int
	offset int
}

func (s *search) consider(path []string, offset int) {
	n := 0
	for n < min(len(path), len(s.wanted)) && strings.EqualFold(path[n], s.wanted[n]) {
		n++
	}
	if n > s.shared {
		s.shared = n
		s.offset = offset
	}
}

// within considers a node's keys, also those of the tables that are written inline.
func (s *search) within(path []string, node *unstable.Node) {
	if node.Kind == unstable.KeyValue {
		key, offset := keyOf(node)
		path = slices.Concat(path, key)
		s.consider(path, offset)
		s.within(path, node.Value())
		return
	}
	children := node.Children()
	for i := 0; children.Next(); i++ {
		if node.Kind == unstable.Array {
			s.within(append(slices.Clone(path), Item(i)), children.Node())
		} else {
			s.within(path, children.Node())
		}
	}
}
