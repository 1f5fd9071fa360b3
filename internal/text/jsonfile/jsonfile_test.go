package jsonfile

import (
	"fmt"
	"strings"
	"testing"
)

func TestAMistakeIsPlacedAndNamed(t *testing.T) {
	for text, want := range map[string]string{
		"{\r\n\"a\": \"//\"\r\n}": "<nil>",
		" \n":                     "empty",
		"{\n\"a\": 1,\n}":         "not valid JSON (line 3: a comma before the closing bracket)",
		"{\n// why\n}":            "not valid JSON (line 2: JSON has no comments)",
		"```json\n{}\n```":        "not valid JSON (line 1: a Markdown fence)",
		"{“a”: 1}":                "not valid JSON (line 1: a curly quote or a no-break space)",
		"{\n\"a\": 1\n":           "not valid JSON (line 2: unexpected end of JSON input)",
		strings.Repeat("[", 2000): "nested more than 1,000 deep",
	} {
		if got := fmt.Sprint(Check([]byte(text))); got != want {
			t.Errorf("%.40q: got %s, want %s", text, got, want)
		}
	}
}
