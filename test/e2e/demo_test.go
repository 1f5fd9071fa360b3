package e2e

import (
	"flag"
	"io/fs"
	"os"
	"slices"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

var picture = flag.String("picture", "", "save the demo's screen to this PNG file")

func TestDemoShowsThreeAgentsAtWorkAndTheirPast(t *testing.T) {
	t.Parallel()
	h := testkit.New(t, testkit.NoAgents)
	term := h.AttachIn(testkit.Window{Cols: 156, Rows: 46}, "demo")
	term.Await("Do you want to proceed?", "The menu is in.", "spread the load.", "(simulated)")
	for _, state := range []api.State{api.StateQuestion, api.StateDone, api.StateWorking} {
		term.Frame(state)
	}
	if *picture != "" {
		term.Picture(*picture)
	}

	term.Press(testkit.Prefix, "h")
	term.Type("webhook")
	term.Await("Flaky webhook test")
}

func TestDemoLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]func(*testkit.Terminal){
		"detach":  func(term *testkit.Terminal) { term.Detach(); term.Await("the demo is over") },
		"hang-up": func(term *testkit.Terminal) { term.HangUp(); term.Exit() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testkit.New(t, testkit.NoAgents)
			files := func() []string {
				names, _ := fs.Glob(os.DirFS(h.Path("~/..")), "*/*")
				return names
			}
			before := files()
			term := h.AttachIn(testkit.Window{Cols: 80, Rows: 24}, "demo")
			term.Await("simulated")
			leave(term)
			if after := files(); !slices.Equal(before, after) {
				t.Errorf("the files were %q and are now %q", before, after)
			}
			h.Eventually("the demo's processes are gone", func() bool { return len(h.Processes()) == 0 })
		})
	}
}

func TestDemoNeedsATerminal(t *testing.T) {
	t.Parallel()
	testkit.New(t).Fails(2, "needs a terminal", "demo")
}
