package typing

import (
	"strings"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/engine"
)

// IsEnter is true for each key that a program takes for Enter.
func IsEnter(in engine.Input) bool {
	key, _ := in.(engine.Key)
	return key.Code == uv.KeyEnter || key.Code == uv.KeyKpEnter || IsControl(key, 'm') || IsControl(key, 'j')
}

func cancels(in engine.Input) bool {
	key, _ := in.(engine.Key)
	return key.Code == uv.KeyEscape || IsControl(key, 'c') || textOf(in) == "\x1b"
}

// IsControl reports whether an input is Ctrl with a letter, also with Caps Lock or Num Lock on.
func IsControl(in engine.Input, letter rune) bool {
	key, _ := in.(engine.Key)
	return key.Mod.Contains(uv.ModCtrl) && unicode.ToLower(key.Code) == letter
}

// textOf is what an input types, key by key. A paste types nothing in that sense.
func textOf(in engine.Input) string {
	switch in := in.(type) {
	case engine.Text:
		return string(in)
	case engine.Key:
		if in.Text == "" && in.Mod&^uv.ModShift == 0 && in.Code <= unicode.MaxRune && unicode.IsPrint(in.Code) {
			return string(in.Code)
		}
		return in.Text
	}
	return ""
}

// chord returns the keys of a name by tmux's rules, or of several with spaces
// between them. It is empty if a name is not a key's.
func chord(names string) []engine.Input {
	var keys []engine.Input
	for name := range strings.FieldsSeq(names) {
		key, err := engine.ParseKey(name)
		if err != nil {
			return nil
		}
		keys = append(keys, key)
	}
	return keys
}
