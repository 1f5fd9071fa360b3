package input

import (
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/engine/internal/vt"
)

const (
	locks = uv.ModCapsLock | uv.ModNumLock | uv.ModScrollLock
	// noLegacyCode are the modifiers that the oldest encoding has no way to send.
	noLegacyCode = uv.ModSuper | uv.ModHyper
)

func (k Key) encode(m vt.Modes) []byte {
	if m.KittyKeys&(disambiguate|allKeys) != 0 {
		return k.normalized().kitty(m)
	}
	// The application keypad has a code for each key that Num Lock does not claim.
	if m.AppKeypad && k.Mod == 0 && k.Text == "" {
		if i := k.keypadIndex(); i >= 0 && i < len(applicationFinals) {
			return []byte{0x1b, 'O', applicationFinals[i]}
		}
	}
	k = k.normalized().withoutKeypad()
	if f, ok := k.function(); ok {
		return f.legacy(k.Mod, m.AppCursor)
	}
	if k.isOtherKey(m.ModifyOtherKeys) {
		return fmt.Appendf(nil, "\x1b[27;%d;%d~", 1+modifierBits(k.Mod), k.character())
	}
	text := k.legacy(m)
	if text != "" && k.Mod&(uv.ModAlt|uv.ModMeta) != 0 {
		text = "\x1b" + text
	}
	return []byte(text)
}

// normalized evens out the ways in which terminals report one key: the code is
// the unshifted key, and there is text exactly if the key types some.
func (k Key) normalized() Key {
	k.Mod &^= locks
	if unicode.IsUpper(k.Code) {
		k.ShiftedCode = k.Code
		k.Code = unicode.ToLower(k.Code)
		k.Mod |= uv.ModShift
	}
	switch {
	case k.Mod&^uv.ModShift != 0:
		k.Text = ""
	case k.Text == "" && k.isCharacter():
		k.Text = string(k.character())
	}
	return k
}

func (k Key) isCharacter() bool {
	return k.Code >= ' ' && k.Code != uv.KeyBackspace && utf8.ValidRune(k.Code)
}

// character is the key's code, with Shift applied.
func (k Key) character() rune {
	switch {
	case k.Mod&uv.ModShift == 0 || !k.isCharacter():
		return k.Code
	case k.ShiftedCode != 0:
		return k.ShiftedCode
	default:
		return unicode.ToUpper(k.Code)
	}
}

// modifierBits numbers modifiers as xterm and kitty do.
func modifierBits(mod uv.KeyMod) (bits int) {
	for bit, m := range [...]uv.KeyMod{uv.ModShift, uv.ModAlt, uv.ModCtrl, uv.ModSuper, uv.ModHyper, uv.ModMeta} {
		if mod&m != 0 {
			bits |= 1 << bit
		}
	}
	return bits
}

// isOtherKey reports whether xterm's modifyOtherKeys, at a level, takes the key.
func (k Key) isOtherKey(level uint8) bool {
	switch {
	case level == 0, k.Mod == 0, !utf8.ValidRune(k.Code):
		return false
	case k.Mod == uv.ModShift:
		return k.Code == uv.KeyEnter || (level == 2 && !k.isCharacter() && k.Code != uv.KeyTab)
	case level == 2:
		return true
	default: // Level 1 takes only the chords that have no code of their own.
		_, known := k.controlCode()
		return k.Mod&uv.ModCtrl != 0 && (!known || k.Mod&uv.ModShift != 0)
	}
}

// legacy is what the key sends to a program that asked for nothing, Alt aside.
func (k Key) legacy(m vt.Modes) string {
	ctrl := k.Mod&uv.ModCtrl != 0
	shift := k.Mod&uv.ModShift != 0
	switch {
	case k.Mod&noLegacyCode != 0:
		return ""
	case k.Code == uv.KeyEnter && shift:
		return "\n" // An agent takes this for a new line, and a shell for Enter.
	case k.Code == uv.KeyEnter && m.NewLine:
		return "\r\n"
	case k.Code == uv.KeyTab && shift:
		return "\x1b[Z"
	case k.Code == uv.KeyBackspace && ctrl:
		return "\b"
	case k.Text != "":
		return k.Text
	case k.Code == 0 || !utf8.ValidRune(k.Code):
		return ""
	}
	if code, ok := k.controlCode(); ok && ctrl {
		return string(code)
	}
	return string(k.character())
}

// controlCode is the code that the key has with Ctrl. On a layout without
// Latin letters it is that of the key in the same place.
func (k Key) controlCode() (code rune, ok bool) {
	c := k.character()
	if c >= utf8.RuneSelf {
		c = k.BaseCode
	}
	if c >= '@' && c <= '~' {
		return c & 0x1f, true
	}
	switch c {
	case ' ', '2':
		return 0x00, true
	case '3', '4', '5', '6', '7':
		return 0x1b + c - '3', true
	case '/', '-':
		return 0x1f, true
	case '8', '?':
		return 0x7f, true
	default:
		return 0, false
	}
}

// A function is how a key without a character is sent: CSI number final.
type function struct {
	number int
	final  byte
}

func (k Key) function() (function, bool) {
	for _, key := range functionKeys {
		if key.code == k.Code {
			return key.function, true
		}
	}
	return function{}, false
}

var functionKeys = [...]struct {
	code rune
	function
}{
	{uv.KeyUp, function{1, 'A'}}, {uv.KeyDown, function{1, 'B'}},
	{uv.KeyRight, function{1, 'C'}}, {uv.KeyLeft, function{1, 'D'}},
	{uv.KeyBegin, function{1, 'E'}}, {uv.KeyEnd, function{1, 'F'}}, {uv.KeyHome, function{1, 'H'}},
	{uv.KeyInsert, function{2, '~'}}, {uv.KeyDelete, function{3, '~'}},
	{uv.KeyFind, function{1, 'H'}}, {uv.KeySelect, function{1, 'F'}},
	{uv.KeyPgUp, function{5, '~'}}, {uv.KeyPgDown, function{6, '~'}},
	{uv.KeyF1, function{1, 'P'}}, {uv.KeyF2, function{1, 'Q'}},
	{uv.KeyF3, function{1, 'R'}}, {uv.KeyF4, function{1, 'S'}},
	{uv.KeyF5, function{15, '~'}}, {uv.KeyF6, function{17, '~'}},
	{uv.KeyF7, function{18, '~'}}, {uv.KeyF8, function{19, '~'}},
	{uv.KeyF9, function{20, '~'}}, {uv.KeyF10, function{21, '~'}},
	{uv.KeyF11, function{23, '~'}}, {uv.KeyF12, function{24, '~'}},
	{uv.KeyF13, function{25, '~'}}, {uv.KeyF14, function{26, '~'}},
	{uv.KeyF15, function{28, '~'}}, {uv.KeyF16, function{29, '~'}},
	{uv.KeyF17, function{31, '~'}}, {uv.KeyF18, function{32, '~'}},
	{uv.KeyF19, function{33, '~'}}, {uv.KeyF20, function{34, '~'}},
}

func (f function) legacy(mod uv.KeyMod, appCursor bool) []byte {
	switch {
	case mod != 0:
		return fmt.Appendf(nil, "\x1b[%d;%d%c", f.number, 1+modifierBits(mod), f.final)
	case f.final == '~':
		return fmt.Appendf(nil, "\x1b[%d~", f.number)
	case appCursor || f.final >= 'P':
		return []byte{0x1b, 'O', f.final}
	default:
		return []byte{0x1b, '[', f.final}
	}
}

// keypad pairs each key of the keypad with the ordinary key of the same meaning, in the order of kitty's numbers.
var keypad = [...]struct{ code, plainKey rune }{
	{uv.KeyKp0, '0'}, {uv.KeyKp1, '1'}, {uv.KeyKp2, '2'}, {uv.KeyKp3, '3'}, {uv.KeyKp4, '4'},
	{uv.KeyKp5, '5'}, {uv.KeyKp6, '6'}, {uv.KeyKp7, '7'}, {uv.KeyKp8, '8'}, {uv.KeyKp9, '9'},
	{uv.KeyKpDecimal, '.'}, {uv.KeyKpDivide, '/'}, {uv.KeyKpMultiply, '*'}, {uv.KeyKpMinus, '-'},
	{uv.KeyKpPlus, '+'}, {uv.KeyKpEnter, uv.KeyEnter}, {uv.KeyKpEqual, '='}, {uv.KeyKpSep, ','},
	{uv.KeyKpLeft, uv.KeyLeft}, {uv.KeyKpRight, uv.KeyRight}, {uv.KeyKpUp, uv.KeyUp}, {uv.KeyKpDown, uv.KeyDown},
	{uv.KeyKpPgUp, uv.KeyPgUp}, {uv.KeyKpPgDown, uv.KeyPgDown}, {uv.KeyKpHome, uv.KeyHome}, {uv.KeyKpEnd, uv.KeyEnd},
	{uv.KeyKpInsert, uv.KeyInsert}, {uv.KeyKpDelete, uv.KeyDelete}, {uv.KeyKpBegin, uv.KeyBegin},
}

// applicationFinals end the SS3 sequences of the first keys of keypad.
const applicationFinals = "pqrstuvwxynojmkMXl"

// keypadIndex returns the key's place in keypad, or -1.
func (k Key) keypadIndex() int {
	if k.Code == uv.KeyKpComma {
		k.Code = uv.KeyKpSep
	}
	return slices.IndexFunc(keypad[:], func(key struct{ code, plainKey rune }) bool { return key.code == k.Code })
}

// withoutKeypad turns a key of the keypad into the ordinary key of the same meaning.
func (k Key) withoutKeypad() Key {
	if i := k.keypadIndex(); i >= 0 {
		k.Code = keypad[i].plainKey
		return k.normalized()
	}
	return k
}
