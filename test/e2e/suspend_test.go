package e2e

import (
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestTheTimerSuspendsOnlyWhatIsOutOfSight(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	shown := h.Run("new", "claude", "--name", "shown", "--prompt", "[say one]")
	opened, err := testkit.Call(h, api.Open, api.Spec{Agent: "codex", Name: "hidden", Cwd: h.Path(""), NewTab: true, Prompt: "[say two]"})
	if err != nil {
		t.Fatal(err)
	}
	hidden := opened.Pane.ID
	item := h.AwaitPane(hidden, "have an item", func(p api.Pane) bool { return len(p.Inbox) == 1 }).Inbox[0]
	h.Await(shown, api.StateDone)
	term := h.AttachIn(testkit.Window{Cols: 80, Rows: 24}, "attach", shown)
	term.Frame(api.StateDone)

	h.Configure(`suspend_after = "50ms"`)
	if got := h.Await(hidden, api.StateSuspended); !got.Unseen || len(got.Inbox) != 1 || got.Inbox[0] != item {
		t.Errorf("the suspended pane has unseen %v and the items %v, want its unseen %v", got.Unseen, got.Inbox, item)
	}
	if got := h.Pane(shown).State; got != api.StateDone {
		t.Errorf("the pane on show is %s", got)
	}

	// One that is suspended on show stays so, until it is shown anew.
	term.Press("C-q", "Z")
	term.Await("enter wake")
	term.Resize(90, 24)
	h.AwaitPane(shown, "be wider", func(p api.Pane) bool { return p.Cols > 50 })
	term.Type("x")
	term.Await("press Enter to wake it")
	term.Press("C-q", "2")
	h.Await(hidden, api.StateIdle)
	term.Press("C-q", "1")
	h.Await(shown, api.StateIdle)
	h.Await(hidden, api.StateSuspended)
}

func TestTheCapHoldsPromptsInOrderThroughARestart(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Configure("max_working = 1")
	busy, second, first := h.Run("new", "claude"), h.Run("new", "codex"), h.Run("new", "claude")
	h.Run("send", busy, "[wait 600]")
	h.Await(busy, api.StateWorking)
	h.Run("send", first, "[wait 600]")
	h.Run("send", second, "[say second]")
	h.Run("server", "restart")
	waiting := h.Start(h.Command("wait", second))
	isHeld := func(p api.Pane) bool { return p.HeldBy == api.HeldByMaxWorking && len(p.Inbox) == 0 }
	h.AwaitPane(first, "be held", isHeld)
	term := h.AttachIn(testkit.Window{Cols: 80, Rows: 24}, "attach", first)
	term.Await("queued behind others")

	h.Run("close", busy)
	h.Await(first, api.StateWorking)
	h.AwaitPane(second, "be held", isHeld)
	h.Configure("max_working = 2")
	if got := waiting(); got.Code != 0 || h.Pane(second).LastMessage != "second" {
		t.Errorf("the wait ended with %+v, and the answer is %q", got, h.Pane(second).LastMessage)
	}
}

func TestAnAgentCanWaitForItsChildUnderACapOfOne(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Configure("max_working = 1")
	parent := h.Open("claude")
	h.Write("delegate.sh", "hailmux run --agent codex '[say from the child]' --timeout 1m")
	h.Try("send", parent, "[run sh delegate.sh]", "--wait")
	h.Run("answer", parent, "allow")
	h.Run("result", parent, "--wait")
	h.AwaitText(parent, "from the child")
}

func TestAnAgentThatCouldNotComeBackWholeIsNotSuspended(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Run("new", "claude", "--prompt", "[run sh serve.sh]")
	shell := h.Open()
	h.Run("send", shell, "codex")
	h.AwaitPane(shell, "have its agent", func(p api.Pane) bool { return p.Agent == "codex" })
	h.Fails(1, "typed into a shell", "suspend", shell)

	once, err := testkit.Call(h, api.Open, api.Spec{Agent: "claude", Cwd: h.Path(""), Ephemeral: true})
	if err != nil {
		t.Fatal(err)
	}
	h.Fails(1, "it is ephemeral", "suspend", once.Pane.ID)

	h.Write("serve.sh", "nohup sleep 600 >/dev/null 2>&1 &")
	h.Await(pane, api.StateQuestion)
	h.Run("answer", pane, "allow")
	h.Run("result", pane, "--wait")
	h.Fails(1, "which it has started, would end with it", "suspend", pane)
}
