package hookinstall

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/hailmux/hailmux/internal/text/jsonfile"
	"github.com/hailmux/hailmux/internal/text/textfile"
)

const defaultIndent = "  "

// document is a JSON file as a syntax tree that keeps every byte. Its edits
// follow the file's own layout, and remove undoes add exactly.
type document struct {
	exists bool
	bom    []byte
	// root has no Value if the file is blank. Its BeforeExtra is then the white space.
	root hujson.Value
}

// parseDocument takes nil for a file that does not exist.
func parseDocument(content []byte) (*document, error) {
	text := textfile.TrimBOM(content)
	d := &document{exists: content != nil, bom: content[:len(content)-len(text)]}
	if len(bytes.Trim(text, " \t\r\n")) == 0 {
		d.root.BeforeExtra = text
		return d, nil
	}
	// The tree would also take comments and trailing commas, which the agents refuse.
	err := jsonfile.Check(text)
	if err != nil {
		return nil, fmt.Errorf("it is %w; mend it first", err)
	}
	d.root, err = hujson.Parse(text)
	return d, err
}

func (d *document) isBlank() bool { return d.root.Value == nil }

// content is nil for a file that does not exist.
func (d *document) content() []byte {
	if !d.exists {
		return nil
	}
	content := append([]byte{}, d.bom...)
	if d.isBlank() {
		return append(content, d.root.BeforeExtra...)
	}
	return append(content, d.root.Pack()...)
}

// child is a member of an object, or an item of an array.
type child struct {
	key   string
	start *hujson.Value // the member's name, or the item
	value *hujson.Value
}

// children lists nothing for a value that is missing or holds no others.
func children(parent *hujson.Value) []child {
	if parent == nil {
		return nil
	}
	var list []child
	switch holder := parent.Value.(type) {
	case *hujson.Object:
		for i := range holder.Members {
			m := &holder.Members[i]
			list = append(list, child{key: m.Name.Value.(hujson.Literal).String(), start: &m.Name, value: &m.Value})
		}
	case *hujson.Array:
		for i := range holder.Elements {
			list = append(list, child{start: &holder.Elements[i], value: &holder.Elements[i]})
		}
	}
	return list
}

// member returns the value of a key, or nil. Of two keys that are alike, the agents read the last.
func member(object *hujson.Value, key string) *hujson.Value {
	for _, c := range slices.Backward(children(object)) {
		if c.key == key {
			return c.value
		}
	}
	return nil
}

func isObject(v *hujson.Value) bool { return v.Value.Kind() == '{' }

func isArray(v *hujson.Value) bool { return v.Value.Kind() == '[' }

// margin returns the line end and the indentation of the line on which a value starts.
func (d *document) margin(v *hujson.Value) string {
	d.root.UpdateOffsets()
	content := d.content()
	before := content[:len(d.bom)+v.StartOffset]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	indentation := line[:len(line)-len(bytes.TrimLeft(line, " \t"))]
	return textfile.LineEnd(content) + string(indentation)
}

// indent returns the document's unit of indentation, or "" if it is all on one line.
func (d *document) indent() string {
	members := children(&d.root)
	if len(members) == 0 {
		return defaultIndent
	}
	if !bytes.Contains(bytes.TrimSpace(d.root.Pack()), []byte("\n")) {
		return ""
	}
	return cmp.Or(strings.Trim(d.margin(members[0].start), "\r\n"), defaultIndent)
}

// add puts a value last in an object, or with no key in an array.
func (d *document) add(parent *hujson.Value, key string, value any) {
	indent := d.indent()
	siblings := children(parent)
	var margin, closingMargin string
	switch {
	case indent == "":
	case len(siblings) > 0:
		margin = d.margin(siblings[len(siblings)-1].start)
	default:
		closingMargin = d.margin(parent)
		margin = closingMargin + indent
	}

	added := layOut(value, margin, indent)
	switch holder := parent.Value.(type) {
	case *hujson.Object:
		name := hujson.Value{BeforeExtra: hujson.Extra(margin), Value: hujson.String(key)}
		holder.Members = append(holder.Members, hujson.ObjectMember{Name: name, Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: added}})
		holder.AfterExtra = append(hujson.Extra(closingMargin), holder.AfterExtra...)
	case *hujson.Array:
		holder.Elements = append(holder.Elements, hujson.Value{BeforeExtra: hujson.Extra(margin), Value: added})
		holder.AfterExtra = append(hujson.Extra(closingMargin), holder.AfterExtra...)
	}
}

// layOut turns one of this package's own values, which cannot fail to encode, into a tree.
func layOut(value any, margin, indent string) hujson.ValueTrimmed {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value)
	tree, _ := hujson.Parse([]byte(strings.ReplaceAll(text.String(), "\n", margin)))
	return tree.Value
}

// remove takes a value out of its parent, with the white space that goes with it.
func (d *document) remove(parent, value *hujson.Value) {
	siblings := children(parent)
	i := slices.IndexFunc(siblings, func(c child) bool { return c.value == value })
	var closingMargin []byte
	switch {
	case i > 0:
		siblings[i-1].value.AfterExtra = value.AfterExtra
	case len(siblings) > 1:
		siblings[1].start.BeforeExtra = siblings[0].start.BeforeExtra
	case len(siblings[0].start.BeforeExtra) > 0:
		closingMargin = []byte(d.margin(parent))
	}
	switch holder := parent.Value.(type) {
	case *hujson.Object:
		holder.Members = slices.Delete(holder.Members, i, i+1)
		holder.AfterExtra = bytes.TrimPrefix(holder.AfterExtra, closingMargin)
	case *hujson.Array:
		holder.Elements = slices.Delete(holder.Elements, i, i+1)
		holder.AfterExtra = bytes.TrimPrefix(holder.AfterExtra, closingMargin)
	}
}
