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
		walk(object.Raw, func(key, value string) bool {
			visit(parse(key).Str, parse(value))
			return true
		})
	}
}

// Member returns an object's member. It is quicker than a lookup by gjson if that is long.
func Member(object gjson.Result, name string) (member gjson.Result) {
	if object.IsObject() {
		walk(object.Raw, func(key, value string) bool {
			if parse(key).Str == name {
				member = parse(value)
			}
			return !member.Exists()
		})
	}
	return member
}

// Items visits the elements of an array, or a value that stands alone in place of one.
func Items(list gjson.Result, visit func(gjson.Result)) {
	switch {
	case list.IsArray():
		walk(list.Raw, func(_, item string) bool {
			visit(parse(item))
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
			block = Member(block, "text")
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
