package hookinstall

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/text/textfile"
)

const space = " \t\r\n"

// document is valid JSON, perhaps after a byte order mark. Its edits leave
// every other byte alone, and remove undoes add exactly.
type document []byte

// node is a value's place in a document. A member of an object starts at its key.
type node struct {
	key              string
	start, from, end int
}

func (d document) root() node {
	from := len(d) - len(bytes.TrimLeft(textfile.TrimBOM(d), space))
	return node{"", from, from, max(from, len(bytes.TrimRight(d, space)))}
}

func (d document) opens(n node, bracket byte) bool { return n.from < n.end && d[n.from] == bracket }

// children lists an object's members or an array's items.
func (d document) children(n node) (children []node) {
	if !d.opens(n, '{') && !d.opens(n, '[') {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(d[n.from:n.end]))
	offset := func() int { return n.from + int(decoder.InputOffset()) }
	for _, err := decoder.Token(); err == nil && decoder.More(); {
		child := node{start: len(d) - len(bytes.TrimLeft(d[offset():], space+","))}
		if d.opens(n, '{') {
			key, _ := decoder.Token()
			child.key, _ = key.(string)
		}
		var raw json.RawMessage
		err = decoder.Decode(&raw)
		child.from, child.end = offset()-len(raw), offset()
		children = append(children, child)
	}
	return children
}

// member finds a key. Of two that are alike, the agents read the last.
func (d document) member(object node, key string) (node, bool) {
	for _, child := range slices.Backward(d.children(object)) {
		if child.key == key {
			return child, true
		}
	}
	return node{}, false
}

// margin is the line end and indentation of the line that holds a position.
func (d document) margin(at int) string {
	line := d[bytes.LastIndexByte(d[:at], '\n')+1:]
	return textfile.LineEnd(d) + string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// step is the document's unit of indentation, or "" if it is all on one line.
func (d document) step() string {
	root := d.root()
	members := d.children(root)
	if len(members) == 0 {
		return "  "
	}
	if !bytes.Contains(d[root.from:root.end], []byte("\n")) {
		return ""
	}
	return cmp.Or(strings.Trim(d.margin(members[0].start), "\r\n"), "  ")
}

// add puts a value last in an object, or with no key in an array, laid out like the rest.
func (d document) add(parent node, key string, value any) document {
	step, siblings := d.step(), d.children(parent)
	at, comma, margin, closing := parent.from+1, "", d.margin(parent.from)+step, d.margin(parent.from)
	if len(siblings) > 0 {
		last := siblings[len(siblings)-1]
		at, comma, margin, closing = last.end, ",", d.margin(last.start), ""
	}
	if step == "" {
		margin, closing = "", ""
	}
	var text strings.Builder
	if key != "" {
		text.WriteString(`"` + key + `": `)
	}
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", step)
	_ = encoder.Encode(value) // strings, numbers and tables of them always encode
	lines := strings.ReplaceAll(strings.TrimSpace(text.String()), "\n", margin)
	return slices.Concat(d[:at], document(comma+margin+lines+closing), d[at:])
}

// remove takes a child out of its parent, with the comma that goes with it.
func (d document) remove(parent, child node) document {
	siblings := d.children(parent)
	switch i := slices.IndexFunc(siblings, func(n node) bool { return n.start == child.start }); {
	case i > 0:
		return slices.Concat(d[:siblings[i-1].end], d[child.end:])
	case len(siblings) > 1:
		return slices.Concat(d[:child.start], d[siblings[1].start:])
	case child.start == parent.from+1:
		return slices.Concat(d[:child.start], d[child.end:])
	}
	return slices.Concat(d[:parent.from+1], bytes.TrimPrefix(d[child.end:], []byte(d.margin(parent.from))))
}
