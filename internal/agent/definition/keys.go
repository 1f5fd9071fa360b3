package definition

import (
	"strings"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/engine"
)

// check is for the keys that hailmux presses unasked, or that a dialog may get by opening just then.
func (k keysTable) check() error {
	for _, keys := range []struct {
		option string
		names  chord
	}{{"interrupt", k.Interrupt}, {"clear_line", k.ClearLine}} {
		for name := range strings.FieldsSeq(string(keys.names)) {
			if couldApprove(name) {
				return mistakeAt([]string{"keys", keys.option}, "%q could approve a dialog; use keys such as Escape or C-u", name)
			}
		}
	}
	return nil
}

func couldApprove(name string) bool {
	key, _ := engine.ParseKey(name) // Decoding has checked the name.
	switch {
	case key.Code == uv.KeyEnter, key.Code == uv.KeyKpEnter:
		return true
	case key.Mod.Contains(uv.ModCtrl):
		return key.Code == 'm' || key.Code == 'j' // A terminal sends these as it does Enter.
	case key.Code == uv.KeyTab:
		return key.Mod.Contains(uv.ModShift) // It accepts all edits in some dialogs.
	}
	return unicode.IsPrint(key.Code) && !key.Mod.Contains(uv.ModAlt)
}
