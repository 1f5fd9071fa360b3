//go:build real

package real

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

// The script compat runs the tests of this file, and the main job, on other versions of the agents.

// worksThroughATurnOfEachKind takes an agent through an answer, an approval, a denial and an interrupt.
func (c chat) worksThroughATurnOfEachKind() {
	c.t.Helper()
	c.says("[say hello]", "hello")
	turn := c.asks("[run echo allowed >> marks]")
	c.Run("answer", c.pane, "allow")
	c.Run("result", c.pane, "--turn", turn, "--wait")
	turn = c.asks("[run echo denied >> marks]")
	c.Run("answer", c.pane, "deny")
	c.wasInterrupted(turn)
	c.Await(c.pane, api.StateIdle)
	turn = c.starts("[wait 600]")
	c.Run("interrupt", c.pane)
	c.wasInterrupted(turn)
	c.says("[say last]", "last")
	c.marked("allowed")
	if c.Pane(c.pane).SessionID == "" {
		c.t.Error("its session is not known")
	}
}

func (c chat) hasHooks() bool { return strings.Contains(c.Run("explain", c.pane), "UserPromptSubmit") }

func TestAnyVersionHasHooksAndTakesEachKindOfTurn(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t, testkit.Untrusted)
		c := openChat(t, h, agent, "--trust")
		c.says("!touch marks [say text]", "text")
		c.says("/clear [say text]", "text")
		c.worksThroughATurnOfEachKind()
		if agent == "claude" {
			turn := c.asks("[ask multi]")
			c.Run("answer", c.pane, "1,2")
			c.answers(turn, "answer: Red, Blue")
		}
		if !c.hasHooks() {
			t.Error("no hook arrived")
		}
		turn := c.Run("send", c.pane, "[fail 400]")
		c.Fails(1, "400", "result", c.pane, "--turn", turn, "--wait")
	})
}

// ignoresEscInAnAnswer is true of a Codex that only Ctrl+C stops while it writes.
func ignoresEscInAnAnswer(h *testkit.Home, name string) bool {
	version := agent.ReadVersion(h.Must(h.Program(name, "--version")))
	return slices.ContainsFunc(builtin.Agents().Named(name).Lacks(version), func(lacking agent.Addition) bool {
		return strings.HasPrefix(lacking.Name, "Esc")
	})
}

func TestAnyVersionStopsInMidAnswerOrSaysThatItDidNot(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		c := openChat(t, testkit.NewReal(t), agent)
		isDeaf := ignoresEscInAnAnswer(c.Home, agent)
		turn := c.Run("send", c.pane, "[slow 25]")
		c.AwaitText(c.pane, "word15")
		if isDeaf {
			c.Fails(1, "did not confirm", "interrupt", c.pane)
			if got := c.Run("result", c.pane, "--turn", turn, "--wait"); !strings.HasSuffix(got, "slow done") {
				t.Errorf("the turn went on, and its answer is %q", got)
			}
		} else {
			c.Run("interrupt", c.pane)
			c.wasInterrupted(turn)
		}
		c.says("[say next]", "next")
	})
}

func TestAnyVersionRunsResumesAndKeepsItsChecks(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		h.Write(testkit.ClaudeSettings, `{"permissions": {"defaultMode": "bypassPermissions"}}`)
		h.Write(testkit.CodexSettings, strings.Replace(h.Read(testkit.CodexSettings), "read-only", "danger-full-access", 1))
		var first struct {
			Session string `json:"sessionId"`
		}
		h.JSON(&first, "run", "--agent", agent, "--safe-tools", "--output", "json", "[say one]")
		if got := h.Run("run", "--resume", first.Session, "--safe-tools", "[recall]"); got != "first prompt: [say one]" {
			t.Errorf("the resumed session recalls %q", got)
		}
		h.Fails(1, "waits at a question", "run", "--resume", first.Session, "--safe-tools", "[run touch ~/ran]")
		h.Try("run", "--agent", agent, "--safe-tools", "--print", "[run echo ran > ~/ran]")
		if _, err := os.Stat(h.Path("~/ran")); err == nil {
			t.Error("a command ran that nobody approved")
		}
	})
}

func TestAnyVersionTakesAPromptAsItStarts(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	// An older Codex is started twice, draws a box before it takes input, and reports the start of a server as work.
	server := fmt.Sprintf("sleep 1; exec node %s/test/real/testdata/mcp.js marks", testkit.Checkout())
	h.Write(testkit.CodexSettings, h.Read(testkit.CodexSettings)+fmt.Sprintf("\n[mcp_servers.slow]\ncommand = 'sh'\nargs = ['-c', %q]\n", server))
	for _, record := range []string{"first", "second"} {
		if got := h.Run("result", h.Run("new", "codex", "--record", record, "--prompt", "hello"), "--wait"); got != "echo: hello" {
			t.Errorf("the answer is %q", got)
		}
		heardOnce(t, h, record)
	}
	pane := h.Open("codex")
	time.Sleep(500 * time.Millisecond) // This puts the prompt in the middle of the server's start.
	chat{Home: h, t: t, pane: pane}.says("[say hello]", "hello")
}

func TestAnyVersionStartsWithInstalledHooksAndPassesDoctor(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	h.Run("hooks", "install", "--agent", "claude")
	openChat(t, h, "claude").says("[say hello]", "hello")
	if got := h.Run("doctor"); !strings.Contains(got, "Claude Code fired") || !strings.Contains(got, "Codex fired") {
		t.Error(got)
	}
}
