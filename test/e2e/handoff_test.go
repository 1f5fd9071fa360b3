package e2e

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestALoopOfLimitedProfilesEndsInWaiting(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Configure("[profiles.a]\nagent = 'claude'\non_limit = 'b'\n[profiles.b]\nagent = 'codex'\non_limit = 'a'\n")
	first := h.Open("--profile", "a")
	h.Run("send", first, "[run true]")
	h.Await(first, api.StateQuestion)
	h.Run("send", first, "[limit 600]")
	h.Run("send", first, "[limit 900]")
	h.Run("answer", first, "allow")

	second := h.AwaitPane(first, "hand off", func(p api.Pane) bool { return p.HandedTo != "" }).HandedTo
	h.AwaitPane(string(second), "wait for its own limit", func(p api.Pane) bool { return p.ContinuesAt != nil })
	if panes := h.Panes(); len(panes) != 2 || panes[0].Limited || len(panes[0].Inbox) > 0 {
		t.Errorf("the panes are %+v", panes)
	}
}

func TestAFailedHandoffLeavesTheLimitToAPerson(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Configure("on_limit = 'broken'\n[profiles.broken]\ncommand = ['no-such-agent']\n")
	pane := h.Open("claude")
	h.Run("send", pane, "[limit 600] the task")
	if p := h.AwaitPane(pane, "give up", func(p api.Pane) bool { return p.HandoffError != "" }); p.PID == nil {
		t.Fatal("its agent was ended")
	}
	term := h.Attach()
	term.Press("C-q", "i")
	term.Await("not handed off to broken", "hand off")
	term.Press("o")
	term.Await("has it now")
	term.Type("[say taken]")
	term.Press("Enter")
	second := h.AwaitPane(pane, "hand off", func(p api.Pane) bool { return p.HandedTo != "" }).HandedTo
	h.AwaitPane(string(second), "answer", func(p api.Pane) bool { return p.LastMessage == "taken" })

	h.Run("send", string(second), "[run hailmux handoff "+pane+" --to claude 2>refusal]")
	h.Await(string(second), api.StateQuestion)
	h.Run("answer", string(second), "allow")
	h.Await(string(second), api.StateDone)
	if said := h.Read("refusal"); !strings.Contains(said, "an agent may not") {
		t.Errorf("an agent that called handoff was told %q", said)
	}
}
