package input

import (
	"bytes"
	"fmt"
	"strconv"
	"unicode"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/ui/internal/keyname"
)

// respell gives the Linux console's F1 to F5 their usual spelling.
func respell(sequence []byte) []byte {
	if len(sequence) == 4 && string(sequence[:3]) == "\x1b[[" && 'A' <= sequence[3] && sequence[3] <= 'E' {
		return fmt.Appendf(nil, "\x1b[%d~", 11+sequence[3]-'A')
	}
	return sequence
}

// looksLikeKey tells an unknown key, such as one that the person has bound to
// a sequence of their own, from a terminal's reply.
func looksLikeKey(sequence []byte) bool {
	last := len(sequence) - 1
	isStatusReport := sequence[last] == 'n'
	onlyNumbers := len(bytes.Trim(sequence[2:last], "0123456789;:")) == 0
	return len(sequence) <= longestKey && onlyNumbers && !isStatusReport
}

// correct mends what ultraviolet makes of a key's sequence.
func correct(key uv.KeyPressEvent, sequence []byte) uv.KeyPressEvent {
	isKitty := len(sequence) > 3 && sequence[1] == '[' && sequence[len(sequence)-1] == 'u'
	switch {
	case isKitty && key.Code == uv.KeyKpEnter:
		key.Mod |= uv.ModNumLock // Terminals of this kind keep the keypad numeric.
	case isKitty && key.BaseCode != 0:
		key = withShiftedCode(key, sequence)
	case !isKitty && key.Code > uv.KeyExtended && key.Mod.Contains(uv.ModMeta) != key.Mod.Contains(uv.ModSuper):
		key.Mod ^= uv.ModMeta | uv.ModSuper // On arrows and the like, ultraviolet has the two swapped.
	}
	return withLatinControl(key)
}

// withShiftedCode reads a sequence that starts code:shifted:base, where ultraviolet gives base for both.
func withShiftedCode(key uv.KeyPressEvent, sequence []byte) uv.KeyPressEvent {
	shifted, _ := strconv.Atoi(string(bytes.Split(sequence, []byte(":"))[1]))
	key.ShiftedCode = rune(shifted)
	if key.Text != "" && shifted != 0 {
		key.Text = string(key.ShiftedCode)
	}
	if key.Code <= unicode.MaxASCII {
		key.BaseCode = 0 // A Latin layout goes by its labels.
	}
	return key
}

// withLatinControl gives a chord with Ctrl the key in the same place on a US
// keyboard, so that Ctrl+C works on a layout without Latin letters.
func withLatinControl(key uv.KeyPressEvent) uv.KeyPressEvent {
	if !key.Mod.Contains(uv.ModCtrl) {
		return key
	}
	place := key.BaseCode
	if place == 0 {
		guess, found := keyname.Place(tea.KeyPressMsg(key))
		// Ctrl+M and Ctrl+J end a line, which can approve a command, so they are never guessed.
		if !found || guess == 'm' || guess == 'j' {
			return key
		}
		place = guess
	}
	key.Code = place
	key.ShiftedCode = 0
	key.BaseCode = 0
	return key
}
