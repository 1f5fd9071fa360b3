// Package output is how commands print. Text from agents and transcripts goes
// through it, so that it never reaches a terminal as control codes.
package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"

	"golang.org/x/term"

	"github.com/hailmux/hailmux/internal/text/plain"
)

// IsTerminal reports whether a standard stream is a terminal.
func IsTerminal(stream *os.File) bool { return term.IsTerminal(int(stream.Fd())) }

// Line writes hailmux's own words to stdout, with a space between them.
func Line(words ...any) error {
	_, err := fmt.Println(words...)
	return err
}

// Answer writes an agent's answer to stdout. A pipe gets the exact text, and a
// terminal no control codes.
func Answer(text string) error {
	if IsTerminal(os.Stdout) {
		text = plain.Text(text)
	}
	return Line(text)
}

// JSON writes a value to stdout as one line, with every control code escaped.
func JSON(value any) error {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := os.Stdout.Write(plain.JSON(line.Bytes()))
	return err
}

// JSONArray is [JSON] for a list, which is never null.
func JSONArray[T any](list []T) error {
	if list == nil {
		list = []T{}
	}
	return JSON(list)
}

// Warn writes one line to stderr for each text.
func Warn(texts ...string) {
	for _, text := range texts {
		fmt.Fprintln(os.Stderr, "hailmux:", plain.Line(text))
	}
}

// Warnf writes one line to stderr.
func Warnf(format string, args ...any) { Warn(fmt.Sprintf(format, args...)) }
