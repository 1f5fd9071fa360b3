package e2e

import (
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestTheInboxAllowsDeniesAndRepliesByKeys(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	first, second := h.Open("claude"), h.Open("codex")
	h.Run("send", first, "[run touch allowed]")
	h.Await(first, api.StateQuestion)
	h.Run("send", second, "[write denied.txt]")
	h.Await(second, api.StateQuestion)
	term := h.Attach("attach", h.Open())

	term.Press(testkit.Prefix, "i")
	term.Await("2 waiting", "Allow Bash?")
	term.Press("y")
	h.Await(first, api.StateDone)
	term.Press("Tab", "n")
	h.Await(second, api.StateIdle)
	if h.Read("denied.txt") != "" {
		t.Error("the denied file was written")
	}

	term.Await("1 waiting")
	term.Type("\tr[say thanks]\r")
	h.AwaitPane(first, "answer the reply", func(p api.Pane) bool { return p.LastMessage == "thanks" && p.Unseen })
	term.Await("replied", "1 waiting")
	term.Press("Tab", "x")
	h.AwaitPane(first, "be seen", func(p api.Pane) bool { return !p.Unseen })
}

func TestTheInboxPicksAnOptionByMouse(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("claude")
	term := h.Attach("attach", h.Open())
	term.Press(testkit.Prefix, "i")
	term.Await("Nobody is waiting")

	h.Run("send", pane, "[ask]")
	term.Click(term.Find("2 Blue"))
	h.AwaitText(pane, "answer: Blue")
	term.Await("chose Blue")
}
