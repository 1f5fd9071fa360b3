package jsonl

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Fields visits the members of an object in one pass, which costs less than a
// lookup for each when some members are long.
func Fields(object gjson.Result, visit func(key string, value gjson.Result)) {
	if object.IsObject() {
		object.ForEach(func(key, value gjson.Result) bool {
			visit(key.Str, value)
			return true
		})
	}
}

// Items visits the elements of an array, or a value that stands alone in place of one.
func Items(list gjson.Result, visit func(gjson.Result)) {
	switch {
	case list.IsArray():
		list.ForEach(func(_, item gjson.Result) bool {
			visit(item)
			return true
		})
	case list.Type != gjson.Null:
		visit(list)
	}
}

// First returns at most n of the [Items] of a list.
func First(list gjson.Result, n int) []gjson.Result {
	var first []gjson.Result
	Items(list, func(item gjson.Result) {
		if len(first) < n {
			first = append(first, item)
		}
	})
	return first
}

// Text joins the text of a string, of a block with a "text" member, or of an
// array of either.
func Text(content gjson.Result) string {
	var parts []string
	Items(content, func(block gjson.Result) {
		if block.IsObject() {
			block = block.Get("text")
		}
		if block.Str == "" {
			return
		}
		if n := len(parts); n > 0 && !strings.HasSuffix(parts[n-1], "\n") {
			parts = append(parts, "\n")
		}
		parts = append(parts, block.Str)
	})
	return strings.Join(parts, "")
}

// Time reads RFC 3339 text or a number of milliseconds. Anything else, and any
// time that JSON could not hold again, is the zero time.
func Time(value gjson.Result) time.Time {
	t, _ := time.Parse(time.RFC3339, value.Str)
	if value.Type == gjson.Number {
		t = time.UnixMilli(value.Int())
	}
	if t.Year() < 1971 || t.Year() > 9000 {
		return time.Time{}
	}
	return t.UTC()
}
