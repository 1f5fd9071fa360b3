package app

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/ui/internal/widget"
)

func TestAClickOnAViewsHintPressesItsKey(t *testing.T) {
	r := newRig(t, 80, 24, idle(1)...)
	r.do(",")
	r.shows(t, "new name")
	bottom := strings.Split(r.text(), "\n")[23]
	before, _, found := strings.Cut(bottom, "cancel")
	if !found {
		t.Fatalf("the bottom line is %q", bottom)
	}
	r.send(tea.MouseClickMsg{X: 79, Y: 23, Button: tea.MouseLeft})
	r.shows(t, "new name")
	r.send(tea.MouseClickMsg{X: widget.Width(before), Y: 23, Button: tea.MouseLeft})
	r.hides(t, "new name")
}

func TestAHintStandsForOneKeyOrNone(t *testing.T) {
	for hint, want := range map[string]string{"U": "U", "enter": "enter", "space": "space", "^D": "ctrl+d", "shift+tab": "shift+tab", "n N": "", "↑↓": "", "": ""} {
		got := ""
		if key, isOneKey := hintedKey(hint); isOneKey {
			got = widget.KeyName(key)
		}
		if got != want {
			t.Errorf("%q presses %q, want %q", hint, got, want)
		}
	}
}
