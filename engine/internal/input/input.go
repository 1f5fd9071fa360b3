// Package input encodes keys, pastes, the mouse and focus in the way that a
// program's terminal modes ask for.
package input

import (
	"strings"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/engine/internal/vt"
)

// An Input is a Key, Text, Paste, Mouse or Focus.
type Input interface {
	encode(m vt.Modes) []byte
}

// Encode returns the bytes that a program in the given modes expects for in,
// or nothing if it has not asked for that kind of input.
func Encode(in Input, m vt.Modes) []byte { return in.encode(m) }

// A Key is a key press, as ultraviolet decodes it.
type Key uv.Key

// Text is sent as it is, in every mode.
type Text string

func (t Text) encode(vt.Modes) []byte { return []byte(t) }

// A Paste is text that arrives at once. Paste markers inside it are disarmed.
type Paste string

const (
	pasteStart = "\x1b[200~"
	pasteEnd   = "\x1b[201~"
)

func (p Paste) encode(m vt.Modes) []byte {
	text := disarm(string(p))
	if !m.BracketedPaste {
		// Lines end as if they were typed.
		text = strings.ReplaceAll(text, "\r\n", "\r")
		return []byte(strings.ReplaceAll(text, "\n", "\r"))
	}
	return []byte(pasteStart + text + pasteEnd)
}

// disarm makes the start of each paste marker visible. Removing markers would
// not do: the text around one could close up into another.
func disarm(text string) string {
	for _, marker := range [...]string{pasteStart, pasteEnd} {
		text = strings.ReplaceAll(text, marker, "␛"+marker[1:])
		text = strings.ReplaceAll(text, "\u009b"+marker[2:], "␛"+marker[1:])
	}
	return text
}

// Focus says that the pane gained or lost the focus.
type Focus bool

func (f Focus) encode(m vt.Modes) []byte {
	switch {
	case !m.FocusReports:
		return nil
	case bool(f):
		return []byte("\x1b[I")
	default:
		return []byte("\x1b[O")
	}
}
