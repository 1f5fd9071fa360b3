package copymode

import "strings"

// A Style is a set of keys. The commands go by vi's keys, or by a word where vi
// has none, and the other styles are translated into those.
type Style int

// The styles.
const (
	Vi     Style = iota
	TmuxVi       // tmux's copy-mode-vi
	Emacs        // tmux's copy-mode
)

// The commands that no key of vi stands for.
const (
	beginSelection  = "begin-selection"
	clearSelection  = "clear-selection"
	toggleRectangle = "toggle-rectangle"
	// selectOrRectangle serves those who keep tmux's v, and the many who bind it as in vi.
	selectOrRectangle = "select-or-rectangle"
	pastLineEnd       = "past-line-end"
	pastWordEnd       = "past-word-end"
	previousBracket   = "previous-bracket"
)

// command returns the command of a key, or "" if it has none.
func (s Style) command(key string) string {
	if s == Emacs {
		return emacsCommand(key)
	}
	if s == TmuxVi {
		switch key {
		case "space":
			return beginSelection
		case "$", "end":
			return pastLineEnd
		case "esc":
			return clearSelection
		case "v":
			return selectOrRectangle
		case "ctrl+v":
			return toggleRectangle
		}
	}
	return key
}

func emacsCommand(key string) string {
	switch key {
	case "q", "ctrl+c", "enter", "f", "F", "t", "T", ";", ",", "n", "N", "X", "alt+x",
		"up", "down", "left", "right", "home", "pgup", "pgdown", "ctrl+up", "ctrl+down":
		return key
	}
	return map[string]string{
		"esc":        "q",
		"ctrl+space": beginSelection,
		"ctrl+@":     beginSelection,
		"ctrl+g":     clearSelection,
		"R":          toggleRectangle,
		"alt+w":      "enter",
		"ctrl+w":     "enter",
		"ctrl+k":     "D",
		"ctrl+b":     "left",
		"ctrl+f":     "right",
		"ctrl+p":     "up",
		"ctrl+n":     "down",
		"ctrl+a":     "0",
		"ctrl+e":     pastLineEnd,
		"end":        pastLineEnd,
		"alt+m":      "^",
		"alt+b":      "b",
		"alt+f":      pastWordEnd,
		"alt+{":      "{",
		"alt+}":      "}",
		"ctrl+alt+f": "%",
		"ctrl+alt+b": previousBracket,
		"alt+<":      "g",
		"alt+>":      "G",
		"g":          ":",
		"alt+R":      "H",
		"alt+r":      "M",
		"ctrl+l":     "z",
		"alt+v":      "pgup",
		"ctrl+v":     "pgdown",
		"space":      "pgdown",
		"alt+up":     "ctrl+u",
		"alt+down":   "ctrl+d",
		"ctrl+r":     "?",
		"ctrl+s":     "/",
	}[unshifted(key)]
}

// unshifted spells a key with Alt and Shift by the character that it types on a US keyboard.
func unshifted(key string) string {
	const plain, shifted = ",.[]r<>{}", "<>{}R<>{}"
	rest, found := strings.CutPrefix(key, "alt+shift+")
	if i := strings.Index(plain, rest); found && len(rest) == 1 && i >= 0 {
		return "alt+" + shifted[i:i+1]
	}
	return key
}

// countDigit returns the digit that a key adds to a count. In vi a leading 0 is
// a motion, and in Emacs the first digit comes with Alt.
func (s Style) countDigit(key string, counting bool) (digit int, isDigit bool) {
	withAlt := false
	if s == Emacs {
		key, withAlt = strings.CutPrefix(key, "alt+")
	}
	if len(key) != 1 || key < "0" || key > "9" {
		return 0, false
	}
	return int(key[0] - '0'), counting || key != "0" && (s != Emacs || withAlt)
}
