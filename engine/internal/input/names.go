package input

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
)

// A spelling is a way to write keys.
type spelling int

const (
	// tmuxOnly takes C-a, ^A and tmux's names. It must not grow: `hailmux keys`
	// types a word that names no key, so "return" has to stay a word there.
	tmuxOnly spelling = iota
	// anySpelling also takes ctrl+a, and a few more names.
	anySpelling
)

var keyNames = [...]struct {
	name     string
	code     rune
	spelling spelling
}{
	{"enter", uv.KeyEnter, tmuxOnly}, {"return", uv.KeyEnter, anySpelling}, {"kpenter", uv.KeyKpEnter, tmuxOnly},
	{"tab", uv.KeyTab, tmuxOnly}, {"space", uv.KeySpace, tmuxOnly},
	{"escape", uv.KeyEscape, tmuxOnly}, {"esc", uv.KeyEscape, tmuxOnly},
	{"bspace", uv.KeyBackspace, tmuxOnly}, {"backspace", uv.KeyBackspace, tmuxOnly},
	{"up", uv.KeyUp, tmuxOnly}, {"down", uv.KeyDown, tmuxOnly},
	{"left", uv.KeyLeft, tmuxOnly}, {"right", uv.KeyRight, tmuxOnly},
	{"home", uv.KeyHome, tmuxOnly}, {"end", uv.KeyEnd, tmuxOnly},
	{"ic", uv.KeyInsert, tmuxOnly}, {"insert", uv.KeyInsert, tmuxOnly},
	{"dc", uv.KeyDelete, tmuxOnly}, {"delete", uv.KeyDelete, tmuxOnly},
	{"ppage", uv.KeyPgUp, tmuxOnly}, {"pageup", uv.KeyPgUp, tmuxOnly}, {"pgup", uv.KeyPgUp, tmuxOnly},
	{"npage", uv.KeyPgDown, tmuxOnly}, {"pagedown", uv.KeyPgDown, tmuxOnly}, {"pgdn", uv.KeyPgDown, tmuxOnly},
	{"pgdown", uv.KeyPgDown, anySpelling},
}

// ParseKey reads a key by tmux's name for it.
func ParseKey(name string) (Key, error) {
	key, ok := tmuxOnly.parse(name)
	if !ok {
		return Key{}, fmt.Errorf("unknown key %q: use a character or a name such as Enter, Escape, Down or C-c", name)
	}
	if unicode.IsUpper(key.Code) {
		key.Code = unicode.ToLower(key.Code)
		if key.Mod&uv.ModCtrl == 0 { // As in tmux, C-C is C-c.
			key.Mod |= uv.ModShift
		}
	}
	return key, nil
}

// KeyName reads a key in any spelling, and returns bubbletea's name for it.
func KeyName(written string) (string, error) {
	key, ok := anySpelling.parse(written)
	if !ok {
		return "", fmt.Errorf(`%q is not a key; write one like "ctrl+a", "R", "space" or "shift+left"`, written)
	}
	// A key that types a visible character goes by that character.
	if key.isCharacter() && key.Code != uv.KeySpace && key.Mod&^uv.ModShift == 0 {
		return string(key.character()), nil
	}
	key.Code = unicode.ToLower(key.Code)
	return uv.Key(key).Keystroke(), nil
}

// parse leaves a letter in the case in which it was written.
func (s spelling) parse(written string) (Key, bool) {
	mod, rest := s.cutModifiers(written)
	name := strings.ToLower(rest)
	if name == "btab" {
		return Key{Code: uv.KeyTab, Mod: mod | uv.ModShift}, true
	}
	if code, ok := s.namedKey(name); ok {
		return Key{Code: code, Mod: mod}, true
	}
	code, size := utf8.DecodeRuneInString(rest)
	isOneCharacter := size == len(rest) && code != utf8.RuneError && unicode.IsGraphic(code)
	return Key{Code: code, Mod: mod}, isOneCharacter
}

func (s spelling) cutModifiers(written string) (mod uv.KeyMod, rest string) {
	separators := "-"
	if s == anySpelling {
		separators = "-+"
	}
	rest = written
	if len(rest) > 1 && rest[0] == '^' {
		mod = uv.ModCtrl
		rest = rest[1:]
	}
	for {
		end := strings.IndexAny(rest, separators)
		if end < 0 || end == len(rest)-1 {
			return mod, rest
		}
		next := s.modifier(rest[:end])
		if next == 0 {
			return mod, rest
		}
		mod |= next
		rest = rest[end+1:]
	}
}

// modifier returns 0 for a word that names none.
func (s spelling) modifier(word string) uv.KeyMod {
	if s == tmuxOnly && len(word) != 1 {
		return 0
	}
	switch strings.ToLower(word) {
	case "c", "ctrl", "control":
		return uv.ModCtrl
	case "m", "alt", "meta":
		return uv.ModAlt
	case "s", "shift":
		return uv.ModShift
	case "super":
		return uv.ModSuper
	default:
		return 0
	}
}

func (s spelling) namedKey(name string) (rune, bool) {
	for _, key := range keyNames {
		if key.name == name && (key.spelling == tmuxOnly || s == anySpelling) {
			return key.code, true
		}
	}
	digits, ok := strings.CutPrefix(name, "f")
	n, err := strconv.Atoi(digits)
	if ok && err == nil && n >= 1 && n <= 12 {
		return uv.KeyF1 + rune(n-1), true
	}
	return 0, false
}
