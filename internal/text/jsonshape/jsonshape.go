// Package jsonshape limits how deep and how crowded JSON from outside may be.
//
// Size alone is no limit. Parsers recurse, and Go cannot recover from a stack
// overflow; and two bytes of a list decode into a hundred. So every reader calls
// [Check] before it parses.
package jsonshape

import (
	"bytes"
	"errors"
	"strings"
	"unsafe"
)

// The limits of one JSON text.
const (
	MaxDepth  = 1000
	MaxValues = 1_000_000
)

// The errors of [Check].
var (
	ErrTooDeep = errors.New("nested more than 1,000 deep")
	ErrTooMany = errors.New("made of more than 1,000,000 values")
)

// Shape describes a JSON text.
type Shape struct {
	// Depth is how many arrays and objects are open at most.
	Depth int
	// Values counts their members and elements. An empty one counts as holding one.
	Values int
}

// Check fails for a text past the limits. It need not be valid JSON.
func Check(text []byte) error {
	if isPlainlyWithin(text) {
		return nil
	}
	shape := Measure(text)
	switch {
	case shape.Depth > MaxDepth:
		return ErrTooDeep
	case shape.Values > MaxValues:
		return ErrTooMany
	}
	return nil
}

// isPlainlyWithin spares most lines of a transcript the slower [Measure].
func isPlainlyWithin(text []byte) bool {
	if len(text) <= MaxDepth {
		return true
	}
	brackets := bytes.Count(text, []byte("[")) + bytes.Count(text, []byte("{"))
	return len(text) <= MaxValues && brackets <= MaxDepth
}

// Measure takes one pass and no memory.
func Measure(text []byte) Shape {
	var shape Shape
	open := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = StringEnd(unsafe.String(unsafe.SliceData(text), len(text)), i)
		case '[', '{':
			open++
			shape.Depth = max(shape.Depth, open)
			shape.Values++
		case ']', '}':
			open = max(0, open-1)
		case ',':
			shape.Values++
		}
	}
	return shape
}

// StringEnd returns the index of the quote that ends the string which begins at start, or else the text's length.
func StringEnd(text string, start int) int {
	for end := start; ; {
		next := strings.IndexByte(text[end+1:], '"')
		if next < 0 {
			return len(text)
		}
		end += 1 + next
		backslashes := 0
		for text[end-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return end
		}
	}
}
