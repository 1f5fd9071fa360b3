package jsonl

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/text/jsonshape"
)

// Most of a transcript is long strings, some levels down. gjson steps through
// one byte by byte at each level, which took a fifth of the index's first build.
// So walk jumps from quote to quote, and leaves only the values to gjson.

// walk visits the members of an object or the elements of an array, as they are written, until visit returns false.
func walk(text string, visit func(key, value string) bool) {
	isObject := text[0] == '{'
	for rest := text[1:]; ; {
		var key, value string
		if isObject {
			key, rest = cutValue(rest)
		}
		value, rest = cutValue(rest)
		if value == "" || !visit(key, value) {
			return
		}
	}
}

// cutValue returns the next value, which is empty if there is none, and what follows it.
func cutValue(text string) (value, rest string) {
	for text != "" && (text[0] <= ' ' || text[0] == ',' || text[0] == ':') {
		text = text[1:]
	}
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			if i = jsonshape.StringEnd(text, i); i == len(text) {
				return "", ""
			}
			if depth == 0 {
				return text[:i+1], text[i+1:]
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth == 1 {
				return text[:i+1], text[i+1:]
			}
			if depth--; depth < 0 {
				return text[:i], ""
			}
		case ',', ' ', '\t', '\r', '\n':
			if depth == 0 {
				return text[:i], text[i:]
			}
		}
	}
	return text, ""
}

// parse is [gjson.Parse] for a value from [walk].
func parse(value string) gjson.Result {
	if !strings.HasPrefix(value, `"`) {
		return gjson.Parse(value)
	}
	rest := value[1 : len(value)-1]
	var text strings.Builder
	for {
		i := strings.IndexByte(rest, '\\')
		if i < 0 {
			break
		}
		kind := strings.IndexByte(`n"t\r/`, rest[i+1])
		if kind < 0 { // It is rare, or has a number.
			return gjson.Parse(value)
		}
		text.Grow(len(rest))
		text.WriteString(rest[:i])
		text.WriteByte("\n\"\t\\\r/"[kind])
		rest = rest[i+2:]
	}
	if text.Len() > 0 {
		text.WriteString(rest)
		rest = text.String()
	}
	return gjson.Result{Type: gjson.String, Raw: value, Str: rest}
}
