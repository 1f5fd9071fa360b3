package keyname

import (
	"testing"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
)

func TestAKeyIsNamedByItsPlace(t *testing.T) {
	for _, c := range []struct {
		sent, want string
		guess      bool
	}{
		{"c", "c", false},
		{"\x1b[A", "up", false},
		{"é", "é", false},
		{"\x1b[252::91;3u", "alt+ü", false},
		{"с", "c", true},
		{"К", "R", true},
		{"Х", "{", true},
		{"і", "s", true},
		{"\x1bи", "alt+b", true},
		{"ψ", "c", true},
		{"Σ", "S", true},
		{"ב", "c", true},
		{"צ", "m", true},
		{"ؤ", "c", true},
		{"ة", "m", true},
		{"แ", "c", true},
		{"ท", "m", true},
		{"ㅊ", "c", true},
		{"ｃ", "c", false},
		{"Ｒ", "R", false},
		{"％", "%", false},
		{"\x1b[1085::110u", "n", false}, // The terminal knows best, as on a phonetic layout.
	} {
		var decoder uv.EventDecoder
		_, event := decoder.Decode([]byte(c.sent))
		key := tea.KeyPressMsg(event.(uv.KeyPressEvent))
		if Of(key) != c.want || IsGuess(key) != c.guess {
			t.Errorf("%q is %q (a guess: %v), want %q (%v)", c.sent, Of(key), IsGuess(key), c.want, c.guess)
		}
	}
}

func TestEveryLayoutHasOneCharacterToAKey(t *testing.T) {
	for _, layout := range append(layouts, usShiftedKeys) {
		if n := utf8.RuneCountInString(layout); n != len(usKeys) {
			t.Errorf("%q has %d keys, want %d", layout, n, len(usKeys))
		}
	}
}
