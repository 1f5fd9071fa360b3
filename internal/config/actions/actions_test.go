package actions

import (
	"strings"
	"testing"
)

func TestEveryDefaultKeyReachesItsAction(t *testing.T) {
	for _, preset := range []string{PresetHailmux, PresetTmux} {
		keymap := Bind(Bindings{Preset: preset, Prefix: Prefixes(preset)})
		for _, action := range Preset(preset) {
			for _, key := range action.Keys {
				if got, _, _ := keymap.Lookup(key); got.ID != action.ID {
					t.Errorf("%s: %s runs %s, not %s", preset, key, got.ID, action.ID)
				}
			}
		}
	}
}

func TestTmuxsKeysLeaveNoActionWithoutOne(t *testing.T) {
	for _, action := range Preset(PresetTmux) {
		if !action.HasKey() {
			t.Errorf("%s has no key", action.ID)
		}
	}
}

func TestRebindingTakesAKeyFromItsOldAction(t *testing.T) {
	keymap := Bind(Bindings{
		Prefix: []string{"ctrl+z"},
		Bind:   map[string][]string{"focus-left": {"h"}, "close": {}},
		Own:    []Action{Own("git", []string{"G"}, nil)},
	})
	for key, want := range map[string]ID{"h": FocusLeft, "G": "commands.git"} {
		if got, _, _ := keymap.Lookup(key); got.ID != want {
			t.Errorf("%s runs %q", key, got.ID)
		}
	}
	for _, id := range []ID{History, Close, Continue, Suspend} {
		if key := keymap.Key(id); key != "" {
			t.Errorf("%s is still on %q", id, key)
		}
	}
}

func TestALabelShortensOnlyAnUnbrokenRun(t *testing.T) {
	for keys, want := range map[string]string{"1 2 3": "1-3", "alt+1 alt+2 alt+3": "alt+1-3", "1 2 4": "1 2 4", "a s d": "a s d", "1 2": "1 2"} {
		if got := Label(strings.Fields(keys)); got != want {
			t.Errorf("%s is written %q", keys, got)
		}
	}
}
