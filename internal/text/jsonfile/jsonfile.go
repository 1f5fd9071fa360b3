// Package jsonfile explains the mistakes in JSON that a person wrote.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/hailmux/hailmux/internal/text/jsonshape"
)

const whiteSpace = " \t\r\n"

// Check fails for a text that is not valid JSON, or is past the limits. Its
// error continues a sentence that begins with the file's name and "is".
func Check(text []byte) error {
	if len(bytes.Trim(text, whiteSpace)) == 0 {
		return errors.New("empty")
	}
	if err := jsonshape.Check(text); err != nil {
		return err
	}
	err := json.Unmarshal(text, new(json.RawMessage))
	mistake, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return err
	}
	at := mistake.Offset - 1 // The offset counts the byte that was wrong.
	line := 1 + bytes.Count(text[:at], []byte("\n"))
	return fmt.Errorf("not valid JSON (line %d: %s)", line, cause(text[:at], text[at:], mistake))
}

// cause names a common mistake by the text before it, and that from it on.
func cause(before, rest []byte, mistake error) string {
	startsWith := func(prefix string) bool { return bytes.HasPrefix(rest, []byte(prefix)) }
	followsComma := bytes.HasSuffix(bytes.TrimRight(before, whiteSpace), []byte(","))
	switch {
	case startsWith("//"), startsWith("/*"):
		return "JSON has no comments"
	case startsWith("```"):
		return "a Markdown fence"
	case startsWith("\u00a0"), startsWith("“"), startsWith("”"):
		return "a curly quote or a no-break space"
	case followsComma && (startsWith("}") || startsWith("]")):
		return "a comma before the closing bracket"
	}
	return mistake.Error()
}
