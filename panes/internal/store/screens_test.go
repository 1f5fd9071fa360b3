package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

var running = Pane{ID: "p1", Process: proc.ID{PID: 7}}

// screensWith returns a store in which p1 has that checkpoint, and no log.
func screensWith(t *testing.T, checkpoint string) *Screens {
	screens := &Screens{Dir: t.TempDir(), LogDir: t.TempDir(), Trouble: func(error) {}}
	if err := os.WriteFile(filepath.Join(screens.Dir, running.ID), []byte(checkpoint), 0o600); err != nil {
		t.Fatal(err)
	}
	return screens
}

func TestAPanicInTheEmulatorFailsOnlyThatScreen(t *testing.T) {
	screens := Screens{Dir: t.TempDir()}
	// With no terminal, any use of it panics.
	if err := screens.Write(t.Context(), "p1", 1, nil, nil); err == nil {
		t.Error("the write reports no failure")
	}
}

func TestWithoutALogOnlyALastCheckpointIsWhole(t *testing.T) {
	for name, c := range map[string]struct {
		fields            string
		handedOver, whole bool
	}{
		"a crash of a server that kept no log": {},
		"a crash after the log failed":         {fields: `,"log":{"bytes":4,"resizes":1}`},
		"a crash after the exit":               {fields: `,"ended":true`, whole: true},
		"an upgrade":                           {handedOver: true, whole: true},
	} {
		screens := screensWith(t, `{"version":1,"process":7,"cols":50,"rows":5`+c.fields+"}\nkept")
		terminal := engine.New(60, 6, 0)

		screens.Resume(running, terminal, c.handedOver)

		text := terminal.Text(engine.TextOptions{})
		if !strings.HasPrefix(text, "kept\n") || strings.Contains(text, "missing") == c.whole {
			t.Errorf("after %s the screen is %q", name, text)
		}
		if cols, _ := terminal.Size(); cols != 60 || terminal.NeedsCheckpoint() {
			t.Errorf("after %s it has %d columns, and needs a checkpoint: %v", name, cols, terminal.NeedsCheckpoint())
		}
	}
}

func TestANewerScreenGoesOnlyWithItsPane(t *testing.T) {
	const newer = `{"shape":[],"version":2}` + "\nnewer"
	screens := screensWith(t, newer)
	terminal := engine.New(60, 6, 0)

	screens.Resume(running, terminal, true)
	err := screens.Write(t.Context(), running.ID, running.Process.PID, terminal, nil)
	screens.Remove(running.ID)

	if stored, _ := os.ReadFile(screens.path(running.ID)); string(stored) != newer || !errors.Is(err, versioned.ErrNewer) {
		t.Errorf("the write gave %v, and the file holds %q", err, stored)
	}
	screens.Purge(running.ID)
	if left, _ := os.ReadDir(screens.Dir); len(left) > 0 {
		t.Errorf("the closed pane left %v", left)
	}
}
