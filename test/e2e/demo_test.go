package e2e

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

var pictures = flag.String("pictures", "", "draw the manual's pictures into this folder")

func drawPicture(term *testkit.Terminal, name string) {
	if *pictures != "" {
		term.Picture(filepath.Join(*pictures, name))
	}
}

func TestDemoShowsThreeAgentsAtWorkAndTheirPast(t *testing.T) {
	t.Parallel()
	h := testkit.New(t, testkit.NoAgents)
	term := h.AttachIn(testkit.Window{Cols: 156, Rows: 46}, "demo")
	term.Await("Do you want to proceed?", "The menu is in.", "spread the load.", "(simulated)", "2 tour")
	for _, state := range []api.State{api.StateQuestion, api.StateDone, api.StateWorking} {
		term.Frame(state)
	}
	drawPicture(term, "demo.png")

	term.Press(testkit.Prefix, "h")
	term.Type("webhook")
	term.Await("Flaky webhook test")
}

func TestTheDemosTourLeadsFromOnePromptToAMergedMain(t *testing.T) {
	t.Parallel()
	h := testkit.New(t, testkit.NoAgents)
	term := h.AttachIn(testkit.Window{Cols: 80, Rows: 24}, "demo")
	term.Await("4 tour")
	term.Press(testkit.Prefix, "4", testkit.Prefix, "n")
	term.Await("New pane", "Folder    ~/tour", "Prompt    Give 10% off from ten items")
	term.Press("Space", "Right", "Space", "Right", "Space", "Down")
	term.Type("~/tour")
	term.Press("Down")
	term.Type("discount")
	term.Press("Down", "Down") // past Base
	term.Type("Give 10% off from ten items\r")
	term.Await("Large orders now get 10% off.")
	term.Press(testkit.Prefix, "A")
	awaitAllDone := func(answers ...string) {
		t.Helper()
		term.Await(answers...)
		h.Eventually("each attempt is done", func() bool { return strings.Count(term.Text(), "✓ done  ") == 3 })
	}
	awaitAllDone("Large orders", "Ten items or more", "The discount has")

	term.Press("c")
	term.Await("Trust it and run it")
	term.Press("y")
	term.Await("check failed", "FAIL 10 items at 100")
	term.Press("f")
	awaitAllDone("Exactly ten items")

	term.Press("Enter")
	term.Await("-ge 10")
	term.Type("cTest the edges.\rS")
	term.Await("edges.txt")
	term.Press("m")
	term.Await("Land discount-claude", "3 files not committed", "no conflicts")
	term.Press("Enter")
	term.Await("2 attempts")

	term.Press("m")
	term.Await("It conflicts with main in price.sh.")
	term.Press("a")
	term.Await("I merged main")
	term.Press(testkit.Prefix, "M")
	term.Await("Land discount-codex", "▌ Merge")
	term.Press("Enter")
	term.Await("Merged discount-codex into main.")

	term.Press(testkit.Prefix, "5", testkit.Prefix, "M")
	term.Await("Land discount-codebuddy", "Discard")
	term.Click(term.Find("Discard"))
	term.Await("this would be lost")
	term.Press("r", "y")
	term.Await("Closed the pane and removed its worktree.")

	project, _ := filepath.Glob(filepath.Join(h.Path("~/.."), "*", "hailmux-demo-*", "tour"))
	if len(project) != 1 {
		t.Fatalf("the tour's project is one of %q", project)
	}
	check := h.Program("sh", "scripts/check")
	check.Dir = project[0]
	if got := h.Start(check)(); got.Stdout != "8 passed, 0 failed\n" {
		t.Errorf("the check of main gave %+v", got)
	}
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
