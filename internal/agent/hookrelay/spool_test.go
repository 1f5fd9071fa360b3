package hookrelay

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/home"
)

func TestDrainTakesOldHooksInOrderAndLeavesNewerFiles(t *testing.T) {
	const (
		released = `{"version":1,"hook":{"pane":"p1","agent":"codex","payload":"{}"}}`
		newer    = `{"version":2,"hook":{"pane":"p9"}}`
	)
	dirs := home.Dirs{State: t.TempDir()}
	spool(dirs, api.HookParams{Pane: "p3", Time: time.Unix(20, 0)})
	spool(dirs, api.HookParams{Pane: "p2", Time: time.Unix(3, 0)})
	for name, content := range map[string]string{"00000000000000000001-1.json": released, "newer.json": newer, "damaged.json": "{"} {
		if err := os.WriteFile(filepath.Join(spoolDir(dirs), name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	var panes []string
	Drain(dirs, func(hook api.HookParams) { panes = append(panes, hook.Pane) })
	if !slices.Equal(panes, []string{"p1", "p2", "p3"}) {
		t.Errorf("took %q", panes)
	}
	left, _ := os.ReadDir(spoolDir(dirs))
	content, _ := os.ReadFile(filepath.Join(spoolDir(dirs), "newer.json"))
	if len(left) != 1 || string(content) != newer {
		t.Errorf("left %v, and the newer file holds %q", left, content)
	}
}
