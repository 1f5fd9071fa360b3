//go:build real

package real

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestOneAnswerApprovesOneOfSeveralAlikeCommands(t *testing.T) {
	t.Parallel()
	// In the short pane, nothing on the screen tells one dialog from the next.
	for _, size := range []string{"100x40", "83x10"} {
		t.Run(size, func(t *testing.T) {
			t.Parallel()
			c := openChat(t, testkit.NewReal(t), "codex", "--size", size)
			turn := c.asks("[run " + strings.Repeat("echo x >> marks ||| ", 3) + "echo x >> marks]")
			first := c.question()
			c.Run("answer", c.pane, "allow", "--question", first.ID)
			c.Fails(1, "question", "answer", c.pane, "allow", "--question", first.ID)
			c.awaitMarks(1)

			// A person and a script both answer while the agent lags.
			second := c.question()
			c.stall(time.Second)
			c.Run("keys", c.pane, "Enter")
			c.Fails(1, "question", "answer", c.pane, "allow", "--question", second.ID)
			c.awaitMarks(2)

			c.AwaitPane(c.pane, "ask again", func(p api.Pane) bool { return p.Question != nil && p.Question.ID != second.ID })
			c.Run("answer", c.pane, "deny")
			c.wasInterrupted(turn)
			c.says("[say over]", "over")
			c.marked("x", "x")
		})
	}
}

// openWithMCP returns once the agent has the tools of testdata/mcp.js.
func openWithMCP(t *testing.T, agent string) chat {
	t.Helper()
	h := testkit.NewReal(t)
	server := testkit.Checkout() + "/test/real/testdata/mcp.js"
	h.Configure(fmt.Sprintf("[profiles.p]\nagent = %q\nmcp.marks = { command = \"node\", args = [%q, %q] }\n", agent, server, h.Path("marks")))
	c := openChat(t, h, "--profile", "p")
	// The agent takes prompts before it has the server's tools.
	c.Eventually("the model is offered the tools", func() bool {
		c.says("[say ready]", "ready")
		return modelGot(h, "mcp__marks")
	})
	return c
}

func TestAnMCPServersRequestsAreAllowedAndDenied(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		c := openWithMCP(t, agent)
		turn := c.asks("[run mcp__marks__touch]")
		c.Run("answer", c.pane, "deny")
		if agent == "claude" {
			c.wasInterrupted(turn)
		} else {
			c.answers(turn, "ran: user cancelled MCP tool call")
		}
		turn = c.asks("[run mcp__marks__touch]")
		c.Run("answer", c.pane, "allow")
		c.answers(turn, "ran: touched")

		for _, reply := range []struct{ effect, answer string }{{"deny", "ran: refused"}, {"allow", "ran: accepted"}} {
			turn = c.asks("[run mcp__marks__confirm]")
			c.Run("answer", c.pane, "allow")
			c.Fails(3, "Leave a mark?", "result", c.pane, "--wait")
			c.Run("answer", c.pane, reply.effect)
			c.answers(turn, reply.answer)
		}
		c.marked("touched", "accepted")
	})
}

func TestASubagentsCommandIsAllowedAndDenied(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		c := openChat(t, testkit.NewReal(t), agent)
		c.asks("[sub [run echo allowed >> marks]]")
		if q := c.question(); !strings.Contains(q.Text, "echo allowed >> marks") {
			t.Errorf("it asks %+v", q)
		}
		c.Run("answer", c.pane, "allow")
		if got := c.Run("result", c.pane, "--wait"); !strings.HasSuffix(got, "sub done") {
			t.Errorf("the answer is %q", got)
		}

		// A denial ends only the subagent, for which Codex then goes on waiting.
		turn := c.asks("[sub [run echo denied >> marks]]")
		c.Run("answer", c.pane, "deny")
		if agent == "codex" {
			c.Run("interrupt", c.pane)
			c.wasInterrupted(turn)
		} else {
			c.Run("result", c.pane, "--wait")
		}
		c.says("[say over]", "over")
		c.marked("allowed")
	})
}

func TestClaudeCodeIsAnsweredThroughItsWaitingHook(t *testing.T) {
	t.Parallel()
	c := openChat(t, testkit.NewReal(t), "claude")
	// The dialog opens above a draft, and takes no keys there.
	askAboveDraft := func(word string) (turn string) {
		turn = c.starts("[wait 3] [run echo " + word + " | tee -a marks]")
		c.Run("keys", c.pane, "--literal", "my draft")
		c.question()
		return turn
	}
	clearDraft := func() {
		c.AwaitText(c.pane, "my draft")
		c.Run("keys", c.pane, "C-u")
	}

	turn := askAboveDraft("allowed")
	c.Run("answer", c.pane, "allow")
	c.answers(turn, "ran: allowed")
	c.AwaitText(c.pane, "Allowed by PermissionRequest hook")
	clearDraft()

	turn = askAboveDraft("denied")
	c.Run("answer", c.pane, "deny")
	c.wasInterrupted(turn)
	clearDraft()

	answerAfterRestart := func(effect string) (turn string) {
		turn = c.asks("[run echo " + effect + "-later | tee -a marks]")
		asked := c.question()
		c.Run("server", "restart")
		c.Run("answer", c.pane, effect, "--question", asked.ID)
		return turn
	}
	c.wasInterrupted(answerAfterRestart("deny"))
	c.answers(answerAfterRestart("allow"), "ran: allow-later")
	c.marked("allowed", "allow-later")
}
