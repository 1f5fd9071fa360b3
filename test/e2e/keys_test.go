package e2e

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func awaitPaneCount(h *testkit.Home, count int) {
	h.Eventually("the other panes have closed", func() bool { return len(h.Panes()) == count })
}

func TestWithTmuxsKeysACopyIsPastedInAnotherTerminal(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Configure("[keys]\npreset = 'tmux'\nmode_keys = 'emacs'\n[keys.direct]\nfocus-next = 'M-j'")
	h.Open("--name", "source", "--", "sh", "-c", "printf '%s\\n' first second | tr a-z A-Z; exec cat")
	agent := h.Open("claude", "--name", "agent")
	term := h.Attach()
	term.Await("SECOND")
	term.Press("C-b", "[", "C-p", "C-p", "C-Space", "C-n", "C-e", "M-w", "C-b", "d")
	term.Exit()

	term = h.Attach()
	term.Press("M-j", "C-b", "]")
	h.AwaitText(agent, "SECOND")
	if p := h.Pane(agent); p.State != api.StateIdle || strings.Contains(h.Screen(agent), "echo: ") {
		t.Errorf("the paste's line break sent a prompt:\n%s", h.Screen(agent))
	}
}

func TestOwnCommandsRunForTheFocusedPane(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Configure(`
[commands.ask]
key = "T"
run = 'echo "$HAILMUX_PANE in ${PWD##*/}"; read -r code; echo "ending with $code"; exit "$code"'
[commands.beside]
key = "B"
run = "read -r line"
open = "split"
[commands.apart]
direct = "f5"
run = "read -r line"
open = "tab"`)
	h.Write("~/api/README", "")
	below := h.Open("--name", "below", "--cwd", h.Path("~/api"), "--", "cat")
	term := h.Attach()
	awaitLayout := func(want string) {
		h.Eventually("the tabs are "+want, func() bool {
			got, _ := testkit.Call(h, api.GetLayout, api.Nothing{})
			var tabs []string
			for _, tab := range got.Tabs {
				tabs = append(tabs, tab.Name+":"+strings.Join(tab.Panes, ","))
			}
			return strings.Join(tabs, " ") == want
		})
	}

	// A popup outlasts the server, and goes when its command succeeds.
	term.Press(testkit.Prefix, "T")
	term.Await("p1 in api", "for below")
	term.Detach()
	h.Run("server", "restart")
	awaitLayout("api:p1")
	term = h.Attach()
	term.Await("p1 in api")
	term.Type("0\r")
	awaitPaneCount(h, 1)

	// One that fails stays to be read.
	awaitFocus(term, "below")
	term.Press(testkit.Prefix, "T")
	term.Type("3\r")
	term.Await("ending with 3", "esc close")
	term.Press("Escape")
	awaitPaneCount(h, 1)

	term.Press(testkit.Prefix, "B")
	awaitLayout("api:p1,p4")
	term.Press("F5")
	awaitLayout("api:p1,p4 apart:p5")
	term.Press("Enter")
	awaitLayout("api:p1,p4")
	h.Run("close", "p4")

	// A popup whose pane closes takes its place.
	awaitFocus(term, "below")
	term.Press(testkit.Prefix, "T")
	term.Await("p1 in api")
	h.Run("close", below)
	awaitLayout("api:p6")
}

func TestAnAgentInAnOwnCommandDoesNotSpeakForTheOtherPane(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	agent := h.Open("claude")
	before := h.Pane(agent)
	other, err := testkit.Call(h, api.Open, api.Spec{Command: []string{"sh", "-c", "claude"}, Cwd: before.Cwd, For: agent, Popup: true})
	if err != nil {
		t.Fatal(err)
	}
	h.AwaitText(other.Pane.ID, "❯")
	h.Run("keys", other.Pane.ID, "--literal", "hello")
	h.AwaitText(other.Pane.ID, "hello")
	h.Run("keys", other.Pane.ID, "Enter")
	h.AwaitText(other.Pane.ID, "echo: hello")
	if after := h.Pane(agent); after.SessionID != before.SessionID || after.State != api.StateIdle {
		t.Errorf("the pane below is %s in session %s, and was in %s", after.State, after.SessionID, before.SessionID)
	}
}

func TestAPopupRunsOnItsPanesHost(t *testing.T) {
	t.Parallel()
	near, far := testkit.NewLinked(t)
	near.Configure(near.Read(near.Dirs.ConfigFile()) + "\n[commands.ask]\nkey = 'T'\nrun = 'echo \"I serve $HAILMUX_PANE\"; read -r line'")
	near.Open("--host", "far", "--", "cat")
	term := near.Attach()
	term.Press(testkit.Prefix, "T")
	term.Await("I serve p1", "for ")
	if placed, _ := testkit.Call(near, api.GetLayout, api.Nothing{}); len(placed.Tabs) != 1 || len(placed.Tabs[0].Panes) != 1 || !far.Pane("p2").Popup {
		t.Errorf("the layout is %+v", placed)
	}
	term.Press("Enter")
	awaitPaneCount(near, 1)
}
