package agent

import (
	"strings"
	"time"
	"unicode"
)

// Typist knows how an agent takes keys.
type Typist interface {
	// Keyboard names its keys.
	Keyboard() Keyboard
	// Pastes returns the pastes that put text into its empty input box, ready
	// for Enter. Unless command is set, they disarm whatever would make it one.
	Pastes(text string, command bool) []string
}

// Keyboard holds an agent's keys, by tmux's names. All agents share the rest:
// Up and Down move in a dialog, Space ticks, Enter takes, Escape interrupts.
type Keyboard struct {
	// Clear empties the input box. It is never pressed on an empty one.
	Clear string
	// Unfold makes a folded dialog take an answer.
	Unfold string
	// Restore is set if Unfold works by putting a draft aside, and brings it back.
	Restore string
	// Type opens the field of a free answer, by the label of an option that needs that.
	Type map[string]string
	// Warmup is how long after its box first shows a dialog may still cover it.
	Warmup time.Duration
	// Deaf is how long a new dialog ignores Enter.
	Deaf time.Duration
	// MaxPrompt is the most characters that it takes, or 0.
	MaxPrompt int
}

// Disarm returns text with a blank before it if its first visible character is
// one of sigils, and with a space after it, since a final backslash, @name or
// $name would take the Enter for itself.
func Disarm(text, sigils, blank string) string {
	if strings.IndexAny(TrimInvisible(text), sigils) == 0 {
		text = blank + text
	}
	return strings.TrimSuffix(text, " ") + " "
}

// TrimInvisible returns text from its first visible character on.
func TrimInvisible(text string) string {
	return strings.TrimLeftFunc(text, func(r rune) bool {
		return unicode.In(r, unicode.White_Space, unicode.Cf, unicode.Mn, unicode.Other_Default_Ignorable_Code_Point)
	})
}

// SolidBlank looks like a space, and is not trimmed like one.
const SolidBlank = "\u2800"
