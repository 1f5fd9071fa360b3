package agent

import (
	"strings"
	"unicode"
)

// Resembles reports whether two dialogs read the same, apart from wrapping, a
// cut top, the pointer and ticks. No dialog resembles only no dialog.
func (d *Dialog) Resembles(other *Dialog) bool {
	if d == nil || other == nil {
		return d == other
	}
	// The text of a dialog without choices, such as a search, follows the typing.
	if len(d.Choices) == 0 && len(other.Choices) == 0 {
		return d.Kind == other.Kind
	}
	a := Squeeze(d.Text)
	b := Squeeze(other.Text)
	if a == "" || b == "" {
		return a == b
	}
	return strings.HasSuffix(a, b) || strings.HasSuffix(b, a)
}

// Squeeze drops what wrapping, frames and ticks add to a text on the screen.
func Squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '│' || r == '✔' {
			return -1
		}
		return r
	}, text)
}
