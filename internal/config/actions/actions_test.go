package actions

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestEveryDefaultKeyReachesItsAction(t *testing.T) {
	keymap := Bind(nil)
	for _, action := range All() {
		for _, key := range action.Keys {
			if got, _, _ := keymap.Lookup(key); got.ID != action.ID {
				t.Errorf("%s runs %s, not %s", key, got.ID, action.ID)
			}
		}
	}
}

func TestRebindingTakesAKeyFromItsOldAction(t *testing.T) {
	keymap := Bind(map[string][]string{"focus-left": {"h"}, "close": {}})
	if got, _, _ := keymap.Lookup("h"); got.ID != FocusLeft {
		t.Errorf("h runs %q", got.ID)
	}
	for _, id := range []ID{History, Close} {
		if key := keymap.Key(id); key != "" {
			t.Errorf("%s is still on %q", id, key)
		}
	}
}

func TestTheManualListsExactlyTheTable(t *testing.T) {
	want := "| key | action | does |\n| --- | --- | --- |\n"
	for _, a := range All() {
		keys := "`" + strings.NewReplacer(" ", "` `", "|", `\|`).Replace(a.Label()) + "`"
		want += fmt.Sprintf("| %s | `%s` | %s |\n", keys, a.ID, a.Help)
	}
	manual, err := os.ReadFile("../../../docs/interface.md")
	if err != nil || !strings.Contains(string(manual), want+"\n") {
		t.Errorf("docs/interface.md (%v) should hold:\n%s", err, want)
	}
}
