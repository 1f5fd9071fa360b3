package e2e

import (
	"os"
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

func TestAHandoffTakesAnInterruptedPromptAndQueuedImagesAlong(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	first := h.Open("codebuddy")
	h.Run("send", first, "[say begun] mend @the/cache", "--wait")
	second := h.Run("handoff", first, "--to", "claude", "--prompt", "[recall]")
	if got := h.Run("result", second, "--wait"); !strings.Contains(got, `mend \@the/cache`) {
		t.Errorf("after CodeBuddy, the brief is %q", got)
	}

	image, _ := h.Image("shot.png")
	h.Run("send", second, "[wait 600]")
	h.Await(second, api.StateWorking)
	h.Run("send", second, "the picture", "--image", image)
	h.Run("interrupt", second)
	third := h.Run("handoff", second, "--to", "codex", "--prompt", "[recall]")
	if got := h.Run("result", third, "--turn", "t1", "--wait"); !strings.Contains(got, "> [wait 600]") {
		t.Errorf("the brief lacks the interrupted prompt: %q", got)
	}
	h.Run("close", second)
	h.Run("queue", third, "resume")
	if got := h.Run("result", third, "--turn", "t2", "--wait"); !strings.Contains(got, "the picture") {
		t.Errorf("the prompt with the image got %q", got)
	}
	h.AwaitText(third, "[Image #1]")

	fourth := h.Run("handoff", third, "--to", "codebuddy", "--prompt", "[recall]")
	if got := h.Run("result", fourth, "--turn", "t1", "--wait"); !strings.Contains(got, "the/cache") {
		t.Errorf("CodeBuddy's brief is %q", got)
	}
}

func TestThePaneOfARunOrAnAgentIsItsCallersToHandOff(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Configure("on_limit = 'spare'\n[profiles.spare]\nagent = 'codex'\n")
	h.Write("~/task", "[limit 600] the task")
	lead := h.Open("claude")
	for refusal, spec := range map[string]api.Spec{"belongs to a run": {Owner: os.Getpid()}, "is ephemeral": {Ephemeral: true}} {
		spec.Agent = "claude"
		spec.Cwd = h.Project
		spec.Env = h.Env
		opened, err := testkit.Call(h, api.Open, spec)
		if err != nil {
			t.Fatal(err)
		}
		h.Fails(1, refusal, "handoff", opened.Pane.ID, "--to", "codex")
		h.Run("close", opened.Pane.ID)
	}

	h.AsAgent(lead, "hailmux new claude --name kid --prompt \"$(cat ~/task)\"")
	h.AwaitPane("kid", "leave its limit to a person", func(p api.Pane) bool { return p.Limited && len(p.Inbox) > 0 })
	next := h.Pane(h.Run("handoff", "kid", "--to", "claude"))
	if string(next.Parent) != lead || len(h.Panes()) != 3 {
		t.Errorf("the panes are %+v", h.Panes())
	}
}
