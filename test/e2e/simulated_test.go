package e2e

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestSimulatedAgentConversesWithoutAServer(t *testing.T) {
	t.Parallel()
	testkit.EachAgent(t, func(t *testing.T, agent string) {
		h := testkit.New(t)
		session := h.Past(agent, 0, "remember the walrus")
		resume := []string{"--resume", session}
		if agent == "codex" {
			resume[0] = "resume"
		}
		term := h.Terminal(testkit.Window{Cols: 70, Rows: 24}, h.Program(agent, resume...))
		term.Await("(simulated)", "echo: remember the walrus")

		term.Paste("[recall] [write notes.txt] [ask] [slow 60]")
		term.Press("Enter")
		term.Await("first prompt: remember the walrus", "1. Yes")
		if h.Read("notes.txt") != "" {
			t.Fatal("the file was written before it was allowed")
		}
		term.Press("Enter")
		term.Await("2. Blue")
		term.Press("2")
		term.Await("answer: Blue", "word2")
		if !strings.Contains(h.Read("notes.txt"), "written") {
			t.Error("the allowed file was not written")
		}

		term.Resize(50, 12)
		term.Press("Escape")
		term.Await("nterrupted")
		term.Type("/exit\r")
		if code := term.Exit(); code != 0 || term.Engine.Modes().AltScreen {
			t.Errorf("exited %d with modes %+v", code, term.Engine.Modes())
		}
	})
}

func TestTheSimulatedAgentsAreReadLikeRealOnes(t *testing.T) {
	t.Parallel()
	testkit.EachAgent(t, func(t *testing.T, agent string) {
		h := testkit.New(t, testkit.Untrusted)
		pane := h.Run("new", agent)
		asks := func(kind api.QuestionKind, options int, answer ...string) {
			t.Helper()
			h.AwaitPane(pane, "ask", func(p api.Pane) bool {
				return p.Question != nil && p.Question.Kind == kind && len(p.Question.Options) >= options
			})
			h.Run(append([]string{"answer", pane}, answer...)...)
		}
		asks(api.KindTrust, 2, "allow")

		h.Run("send", pane, "[write notes.txt] [ask]")
		asks(api.KindPermission, 3, "allow")
		asks(api.KindQuestion, 3, "2")
		if got := h.Await(pane, api.StateDone).LastMessage; got != "answer: Blue" {
			t.Errorf("the last message is %q", got)
		}

		h.Run("send", pane, "[run echo no]")
		asks(api.KindPermission, 2, "deny")
		h.Await(pane, api.StateIdle)

		h.Run("send", pane, "[fail 429]")
		if got := h.Await(pane, api.StateError).Error; got.Kind != api.FailureRateLimit {
			t.Errorf("the failure is %+v", got)
		}

		fork := h.Run("resume", string(h.Pane(pane).SessionID), "--fork")
		pane = fork
		asks(api.KindTrust, 2, "allow")
		if got := h.Run("send", fork, "[recall]", "--wait"); got != "first prompt: [write notes.txt] [ask]" {
			t.Errorf("the fork recalls %q", got)
		}
	})
}
