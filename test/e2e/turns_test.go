package e2e

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestEachAgentIsTrustedPromptedAndAnswered(t *testing.T) {
	t.Parallel()
	testkit.EachAgent(t, func(t *testing.T, agent string) {
		h := testkit.New(t, testkit.Untrusted)
		pane := h.Run("new", agent, "--trust", "--prompt", "/not-a-command [say first] [ask]")
		h.Fails(3, "Which colour?", "wait", pane)
		h.Run("answer", pane, "--text", "green")
		if got := h.Run("result", pane, "--wait"); got != "first\n\nanswer: green" {
			t.Errorf("the answer is %q", got)
		}
	})
}

func TestWaitingSurvivesAServerRestart(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("claude")
	sent := h.Start(h.Command("send", pane, "[run echo hi]", "--wait", "--on-question", "wait"))
	question := h.Await(pane, api.StateQuestion).Question
	waited := h.Start(h.Command("wait", pane, "--for", "done"))
	h.Run("server", "restart")
	h.Run("answer", pane, "allow", "--question", question.ID)
	if got := sent(); got.Code != 0 || got.Stdout != "ran: hi\n" {
		t.Errorf("send ended with %+v", got)
	}
	if got := waited(); got.Code != 0 || got.Stdout != pane+" done\n" {
		t.Errorf("wait ended with %+v", got)
	}
}

func TestAnAgentAnswersOnlyIfTheConfigAllows(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	asking, helper := h.Open("codex"), h.Open("claude")
	h.Fails(3, "", "send", asking, "[run echo hi]", "--wait")
	byAgent := func(command string) string {
		h.Fails(3, "", "send", helper, "[run "+command+" 2>&1]", "--wait")
		h.Run("answer", helper, "allow")
		return h.Run("result", helper, "--wait")
	}
	if got := byAgent("(hailmux answer " + asking + " allow; hailmux keys " + asking + " Enter)"); strings.Count(got, "may not answer") != 2 {
		t.Errorf("the agent saw %q", got)
	}
	h.Await(asking, api.StateQuestion)
	h.Configure("agents_may_answer = true")
	h.Eventually("the config is taken up", func() bool { return !strings.Contains(byAgent("hailmux answer "+asking+" allow"), "may not") })
	h.Await(asking, api.StateDone)
}

func TestAgentTypedIntoAShellTakesPrompts(t *testing.T) {
	t.Parallel()
	testkit.EachAgent(t, func(t *testing.T, command string) {
		h := testkit.New(t)
		h.Write("~/.profile", "PATH="+h.Bin+":$PATH\nPATH=$HAILMUX_SHIMS:$PATH\n")
		pane := h.Open()
		h.Run("send", pane, command+" --version")
		h.AwaitText(pane, "simulated")
		if got := h.Pane(pane).Agent; got != "" {
			t.Errorf("printing a version made the pane %s", got)
		}
		h.Run("send", pane, command)
		h.AwaitPane(pane, "hold an agent", func(p api.Pane) bool { return p.Agent != "" })
		if got := h.Run("send", pane, "hello", "--wait"); got != "echo: hello" {
			t.Errorf("the answer is %q", got)
		}
		h.Run("send", pane, "/exit", "--command")
		h.AwaitPane(pane, "be a shell again", func(p api.Pane) bool { return p.Agent == "" && p.State == api.StateIdle })
	}, "codex", "cbc")
}
