package actions

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/testkit/manual"
)

func TestManualListsEveryAction(t *testing.T) {
	rows := [][]string{{"key", "action", "does"}}
	for _, action := range All() {
		rows = append(rows, []string{keysCell(action.Keys), "`" + string(action.ID) + "`", action.Help})
	}
	manual.Check(t, "interface.md", "keys", manual.Table(rows))
}

func TestManualListsWhatTmuxsKeysChange(t *testing.T) {
	rows := [][]string{{"action", "does", "with tmux's keys", "by default"}}
	tmux := Preset(PresetTmux)
	for _, action := range All() {
		if keys := tmux.Action(action.ID).Keys; !slices.Equal(keys, action.Keys) {
			rows = append(rows, []string{"`" + string(action.ID) + "`", action.Help, keysCell(keys), keysCell(action.Keys)})
		}
	}
	manual.Check(t, "keys.md", "tmux's keys", manual.Table(rows))
}

func keysCell(keys []string) string {
	return cmp.Or(manual.Code(strings.Fields(Label(keys)), " "), "none")
}
