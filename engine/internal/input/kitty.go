package input

import (
	"fmt"
	"strings"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/engine/internal/vt"
)

// The flags of the kitty keyboard protocol.
const (
	disambiguate = 1 << iota
	eventTypes
	alternateKeys
	allKeys
	associatedText
)

// The numbers that the protocol gives to the first of each run of keys.
const (
	kittyLocks  = 57358
	kittyF13    = 57376
	kittyKeypad = 57399
	kittyMedia  = 57428
)

func (k Key) kitty(m vt.Modes) []byte {
	flags := m.KittyKeys
	if flags&allKeys == 0 {
		if text := k.withoutKeypad().Text; text != "" {
			return []byte(text)
		}
		// These stay as they are, so that `reset` can be typed after a crash.
		if k.Mod == 0 && (k.Code == uv.KeyEnter || k.Code == uv.KeyTab || k.Code == uv.KeyBackspace) {
			return []byte{byte(k.Code)}
		}
	}
	f, ok := k.kittyFunction()
	if !ok {
		return []byte(k.Text) // Composed text belongs to no key.
	}
	fields := [...]string{k.kittyCodes(f, flags), k.kittyModifiers(flags), k.kittyText(flags)}
	params := strings.TrimRight(strings.Join(fields[:], ";"), ";")
	if params == "1" && f.final != 'u' {
		params = ""
	}
	return fmt.Appendf(nil, "\x1b[%s%c", params, f.final)
}

func (k Key) kittyFunction() (function, bool) {
	switch i := k.keypadIndex(); {
	case i >= 0:
		return function{kittyKeypad + i, 'u'}, true
	case k.Code >= uv.KeyCapsLock && k.Code <= uv.KeyMenu:
		return function{kittyLocks + int(k.Code-uv.KeyCapsLock), 'u'}, true
	case k.Code >= uv.KeyMediaPlay && k.Code <= uv.KeyMute:
		return function{kittyMedia + int(k.Code-uv.KeyMediaPlay), 'u'}, true
	case k.Code == uv.KeyF3: // Its usual CSI R would be taken for a cursor report.
		return function{13, '~'}, true
	case k.Code >= uv.KeyF13 && k.Code <= uv.KeyF35:
		return function{kittyF13 + int(k.Code-uv.KeyF13), 'u'}, true
	case k.Code > 0 && utf8.ValidRune(k.Code):
		return function{int(k.Code), 'u'}, true
	default:
		return k.function()
	}
}

func (k Key) kittyCodes(f function, flags uint8) string {
	codes := fmt.Sprint(f.number)
	if flags&alternateKeys == 0 || !k.isCharacter() {
		return codes
	}
	codes += ":"
	if shifted := k.character(); shifted != k.Code {
		codes += fmt.Sprint(shifted)
	}
	if k.BaseCode != 0 && k.BaseCode != k.Code {
		codes += fmt.Sprint(":", k.BaseCode)
	}
	return strings.TrimSuffix(codes, ":")
}

func (k Key) kittyModifiers(flags uint8) string {
	switch {
	case k.IsRepeat && flags&eventTypes != 0:
		return fmt.Sprint(1+modifierBits(k.Mod), ":2")
	case k.Mod != 0:
		return fmt.Sprint(1 + modifierBits(k.Mod))
	default:
		return ""
	}
}

func (k Key) kittyText(flags uint8) string {
	if flags&associatedText == 0 {
		return ""
	}
	var codes []string
	for _, r := range k.Text {
		codes = append(codes, fmt.Sprint(r))
	}
	return strings.Join(codes, ":")
}
