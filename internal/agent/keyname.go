package agent

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hailmux/hailmux/internal/text/lazy"
)

// TmuxKeys returns tmux's names for a key as an agent's settings spell it, such
// as "ctrl+x enter" or "shift-left". It returns "" if hailmux cannot press it.
func TmuxKeys(chord string) string {
	var names []string
	for written := range strings.FieldsSeq(strings.ToLower(chord)) {
		name := tmuxKey(written)
		if name == "" {
			return ""
		}
		names = append(names, name)
	}
	return strings.Join(names, " ")
}

var (
	modifierPrefix = lazy.Regexp(`^(ctrl|control|alt|opt|option|meta|shift)[-+]`)
	functionKey    = lazy.Regexp(`^f([1-9]|1[0-2])$`)
)

func tmuxKey(written string) string {
	if modifier := modifierPrefix().FindString(written); modifier != "" {
		key := tmuxKey(written[len(modifier):])
		if key == "" {
			return ""
		}
		switch modifier[0] {
		case 'c':
			return "C-" + key
		case 's':
			return "S-" + key
		}
		return "M-" + key
	}
	if utf8.RuneCountInString(written) == 1 {
		return written
	}
	if functionKey().MatchString(written) {
		return strings.ToUpper(written)
	}
	return map[string]string{
		"enter": "Enter", "return": "Enter", "escape": "Escape", "esc": "Escape", "tab": "Tab", "space": "Space",
		"backspace": "BSpace", "delete": "Delete", "insert": "Insert", "home": "Home", "end": "End", "minus": "-",
		"up": "Up", "down": "Down", "left": "Left", "right": "Right",
		"pageup": "PageUp", "page-up": "PageUp", "pagedown": "PageDown", "page-down": "PageDown",
	}[written]
}

// PlainestKey returns the key that is surest to arrive: the usual one if it is
// among those bound, or else a single key before a chord. It may return "".
func PlainestKey(bound []string, usual string) string {
	if slices.Contains(bound, usual) {
		return usual
	}
	var chord string
	for _, key := range bound {
		if key != "" && !strings.Contains(key, " ") {
			return key
		}
		chord = cmp.Or(chord, key)
	}
	return chord
}
