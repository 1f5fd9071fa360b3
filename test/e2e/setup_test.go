package e2e

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

// gatedSetup counts its tries, and waits until the test lets it end.
const gatedSetup = `[worktree]
setup = 'echo >> ~/tries; echo try $(($(wc -l < ~/tries))); until test -f ~/go; do sleep 0.05; done; echo fin""ished'
`

func TestAPromptOutlastsASetUpThatIsInterruptedAndRebooted(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Write("hailmux.toml", gatedSetup)
	term := h.AttachIn(testkit.Window{Cols: 80, Rows: 24})
	term.Await("Welcome", "Claude Code")
	term.Click(term.Find("Worktree"))
	term.Type("fix")
	term.Press("Enter")
	term.Await("Trust this project's command?", "worktree.setup")
	term.Press("y")
	term.Await("try 1", "setting up")
	h.Run("send", "fix", "[say at last]")

	term.Press("C-c")
	term.Await("the set-up was interrupted", "set up again")
	if items := h.Pane("fix").Inbox; len(items) != 1 || items[0].Kind != api.ItemFailed {
		t.Errorf("the inbox has %+v", items)
	}
	term.Press("Enter")
	term.Await("try 2")
	term.Detach()

	h.Reboot()
	h.AwaitText("fix", "interrupted by a restart")
	h.Write("~/go", "")
	h.Run("restart", "fix")
	if pane := h.Await("fix", api.StateDone); pane.LastMessage != "at last" || pane.Setup != nil {
		t.Errorf("the pane is %+v", pane)
	}
}

func TestNewShowsASetUpThatOutlivesTheServer(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Write("hailmux.toml", gatedSetup)
	term := h.Terminal(testkit.Window{Cols: 80, Rows: 24}, h.Command("new", "claude", "--worktree", "fix", "--prompt", "[say at last]"))
	term.Await("[y/N]")
	term.Type("y\r")
	term.Await("try 1")
	// A plain call waits too, and for the same set-up.
	second := make(chan api.Opened)
	h.CrashServer()
	go func() {
		opened, _ := testkit.Call(h, api.Open, api.Spec{Name: "second", Cwd: h.Project, Worktree: "fix", Command: []string{"cat"}})
		second <- opened
	}()
	h.Eventually("the second pane is listed", func() bool { return len(h.Panes()) == 2 })
	h.AwaitText("second", "Waiting for the set-up")
	h.Write("~/go", "")
	if opened := <-second; opened.Pane.State != api.StateIdle || opened.Pane.Setup != nil {
		t.Errorf("the call gave %+v", opened)
	}
	if code := term.Exit(); code != 0 || !strings.Contains(term.Text(), "p1") {
		t.Errorf("new exited with %d:\n%s", code, term.Text())
	}
	if pane := h.Await("p1", api.StateDone); pane.LastMessage != "at last" || h.Read("~/tries") != "\n" {
		t.Errorf("it said %q after the tries %q", pane.LastMessage, h.Read("~/tries"))
	}
}

func TestTheInterfaceOpensAndSavesAProjectsTabs(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Write("hailmux.toml", "[[tabs]]\nname = 'shop'\n[[tabs.panes]]\nname = 'log'\ncommand = 'cat'\n[[tabs.panes]]\ncommand = 'no-such-program'\n")
	h.Open("--name", "mine", "--", "cat")
	term := h.AttachIn(testkit.Window{Cols: 80, Rows: 24})
	term.Await("mine")
	term.Press(testkit.Prefix, "U")
	term.Click(term.Find("Open those"))
	term.Await("Trust this project's commands?", "pane log")
	term.Press("y")
	term.Await("hailmux.toml:6", "cannot run")
	term.Press("s")
	term.Await("Saved 2 panes")
	term.Press(testkit.Prefix, "U", "o")
	term.Await("are open already")
	if file := h.Read("hailmux.toml"); !strings.Contains(file, "name = 'mine'") || strings.Contains(file, "no-such") {
		t.Errorf("the file has:\n%s", file)
	}
}

func TestUpOpensAProjectOnAnotherHost(t *testing.T) {
	t.Parallel()
	near, far := testkit.NewLinked(t)
	far.Write("hailmux.toml", "[[tabs]]\nname = 'shop'\n[[tabs.panes]]\nworktree = 'fix'\ncommand = 'cat'\n[worktree]\nsetup = 'true'")
	var workspace api.Workspace
	near.Fails(1, `"untrusted"`, "up", "--host", "far", far.Project, "--json")
	near.Run("trust", "--host", "far", far.Project)
	near.JSON(&workspace, "up", "--host", "far", far.Project, "--json")
	if pane := near.Pane(workspace.FirstPane()); pane.ID != "far:p1" || pane.Branch != "fix" {
		t.Errorf("the pane is %+v", pane)
	}
}
