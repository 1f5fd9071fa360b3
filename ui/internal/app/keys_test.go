package app

import (
	"testing"

	"github.com/hailmux/hailmux/internal/api"
)

func TestTheKeyAfterThePrefixWorksByItsPlace(t *testing.T) {
	for _, keyO := range []string{"щ", "ο", "ם", "ㅐ", "ｏ"} {
		r := newRig(t, 200, 50, idle(2)...)
		r.do(keyO)
		r.isOn(t, "p2")
		r.press(keyO)
		if r.passed != 1 {
			t.Errorf("%s without the prefix did not reach the pane", keyO)
		}
	}
}

func TestABindingOfALetterComesBeforeThatOfItsPlace(t *testing.T) {
	r := newRig(t, 200, 50, idle(2)...)
	r.configure(t, "[keys]\nfocus-next = 'ч'")
	r.do("ч")
	r.isOn(t, "p2")
}

func TestAGuessedKeyConfirmsNothing(t *testing.T) {
	r := newRig(t, 200, 50, agents(api.StateWorking)...)
	r.do("ч")
	r.shows(t, "Close it")
	r.press("н")
	r.shows(t, "Close it", "choose with the arrows")
}

func TestTheHelpShowsTheLettersThatMoveABorder(t *testing.T) {
	r := newRig(t, 200, 50, idle(2)...)
	r.do("?")
	r.shows(t, "H move the border left", "J move the border down")
}

func TestACapitalRepeatsOnlyAfterALetterHasMovedABorder(t *testing.T) {
	for first, wantPassed := range map[string]int{"shift+left": 1, "L": 0} {
		r := newRig(t, 200, 50, idle(2)...)
		r.do(first)
		r.press("H")
		if r.passed != wantPassed {
			t.Errorf("after %s, %d keys reached the pane, want %d", first, r.passed, wantPassed)
		}
	}
}
