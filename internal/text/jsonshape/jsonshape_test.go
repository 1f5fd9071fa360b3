package jsonshape

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"
)

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func list(values int) string { return "[" + strings.Repeat("0,", values-1) + "0]" }

func TestTheLimitsAreExactAndStringsDoNotCount(t *testing.T) {
	brackets := strings.Repeat("[{,", MaxValues)
	for text, want := range map[string]error{
		nested(MaxDepth):                     nil,
		nested(MaxDepth + 1):                 ErrTooDeep,
		strings.Repeat(`{"a":`, MaxDepth+1):  ErrTooDeep,
		strings.Repeat("]", 5000) + brackets: ErrTooDeep,
		list(MaxValues):                      nil,
		list(MaxValues + 1):                  ErrTooMany,
		`["\"` + brackets + `"]`:             nil,
		`["\\",` + brackets:                  ErrTooDeep,
		`["` + brackets:                      nil,
	} {
		if got := Check([]byte(text)); !errors.Is(got, want) {
			t.Errorf("%.20q, %d bytes: got %v, want %v", text, len(text), got, want)
		}
	}
}

func FuzzDepthAgreesWithADecoder(f *testing.F) {
	for _, seed := range []string{`1`, `{"a":["]",{"\\":[]}],"b":"\"["}`, `["\\\"",[[]]]`, `"`, nested(50)} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		got := Measure(text).Depth
		if !json.Valid(text) {
			return
		}
		var open, want int
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
			switch token {
			case json.Delim('['), json.Delim('{'):
				open++
				want = max(want, open)
			case json.Delim(']'), json.Delim('}'):
				open--
			}
		}
		if got != want {
			t.Errorf("depth %d, want %d", got, want)
		}
	})
}
