package input

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
)

var keyNames = [...]struct {
	name string
	code rune
}{
	{"enter", uv.KeyEnter}, {"tab", uv.KeyTab}, {"space", uv.KeySpace},
	{"escape", uv.KeyEscape}, {"esc", uv.KeyEscape},
	{"bspace", uv.KeyBackspace}, {"backspace", uv.KeyBackspace},
	{"up", uv.KeyUp}, {"down", uv.KeyDown}, {"left", uv.KeyLeft}, {"right", uv.KeyRight},
	{"home", uv.KeyHome}, {"end", uv.KeyEnd},
	{"ic", uv.KeyInsert}, {"insert", uv.KeyInsert}, {"dc", uv.KeyDelete}, {"delete", uv.KeyDelete},
	{"ppage", uv.KeyPgUp}, {"pageup", uv.KeyPgUp}, {"pgup", uv.KeyPgUp},
	{"npage", uv.KeyPgDown}, {"pagedown", uv.KeyPgDown}, {"pgdn", uv.KeyPgDown},
	{"kpenter", uv.KeyKpEnter},
}

// ParseKey reads a key by tmux's name for it.
func ParseKey(name string) (Key, error) {
	mod, rest := cutModifiers(name)
	if strings.EqualFold(rest, "btab") {
		return Key{Code: uv.KeyTab, Mod: mod | uv.ModShift}, nil
	}
	code, ok := namedKey(strings.ToLower(rest))
	if !ok {
		var size int
		if code, size = utf8.DecodeRuneInString(rest); size != len(rest) || code == utf8.RuneError || !unicode.IsGraphic(code) {
			return Key{}, fmt.Errorf("unknown key %q: use a character or a name such as Enter, Escape, Down or C-c", name)
		}
	}
	key := Key{Code: code, Mod: mod}
	if unicode.IsUpper(code) {
		key.Code = unicode.ToLower(code)
		if mod&uv.ModCtrl == 0 { // C-C is C-c
			key.Mod |= uv.ModShift
		}
	}
	return key, nil
}

func cutModifiers(name string) (mod uv.KeyMod, rest string) {
	if len(name) > 1 && name[0] == '^' {
		mod, name = uv.ModCtrl, name[1:]
	}
	for len(name) > 2 && name[1] == '-' {
		switch name[0] {
		case 'C', 'c':
			mod |= uv.ModCtrl
		case 'M', 'm':
			mod |= uv.ModAlt
		case 'S', 's':
			mod |= uv.ModShift
		default:
			return mod, name
		}
		name = name[2:]
	}
	return mod, name
}

func namedKey(name string) (rune, bool) {
	for _, key := range keyNames {
		if key.name == name {
			return key.code, true
		}
	}
	digits, ok := strings.CutPrefix(name, "f")
	if n, err := strconv.Atoi(digits); ok && err == nil && n >= 1 && n <= 12 {
		return uv.KeyF1 + rune(n-1), true
	}
	return 0, false
}
