//go:build real

package real

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

// modelGot reports whether a request to the model held text.
func modelGot(h *testkit.Home, text string) bool {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)
	return slices.ContainsFunc(h.Model.Requests(), func(body string) bool {
		return strings.Contains(body, quoted.String()[1:quoted.Len()-2])
	})
}

func wantResult(t *testing.T, h *testkit.Home, pane, want string) {
	t.Helper()
	if got := h.Run("result", pane, "--wait"); got != want {
		t.Fatalf("the answer is %q, want %q", got, want)
	}
}

func TestAwkwardPromptsArriveAsText(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		pane := h.Run("new", agent)
		var lines strings.Builder
		for n := range 60 {
			fmt.Fprintf(&lines, "  line %d of a longer prompt, é 日本語 😀\n\n", n)
		}
		for _, c := range []struct{ given, arrives string }{
			{given: "!touch ran"}, {given: "/clear"}, {given: "exit"}, {given: "?"}, {given: "# note"},
			{given: `ends in \`}, {given: "ends in $word"}, {given: "ends in @word"},
			{given: strings.TrimSpace(lines.String())}, {given: strings.Repeat("wide ", 400) + "end"},
			{"a\x1b[201~\r\n!b\x1b[200~\x03\x1b[31mc", "a\n!bc"},
		} {
			if c.arrives == "" {
				c.arrives = c.given
			}
			got := h.Run("send", pane, c.given, "--wait")
			if got = strings.Replace(got, "\u2800", "", 1); !strings.HasPrefix("echo: "+c.arrives, got) || got == "" || !modelGot(h, c.arrives) {
				t.Errorf("%.40q came back as %.80q", c.given, got)
			}
		}
		huge := "[say read]" + strings.Repeat("0123456789 abcdefgh\n", 50_000) + "end"
		send := h.Command("send", pane, "-", "--wait")
		send.Stdin = strings.NewReader(huge)
		if got := h.Must(send); !modelGot(h, huge) {
			t.Errorf("1 MB did not arrive whole, and came back as %.80q", got)
		}
	})
}

func TestPromptJoinsNeitherADraftNorAnInterruptedPrompt(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		pane := h.Open(agent)
		h.Run("send", pane, "[wait 30] first")
		h.Run("wait", pane, "--for", "working")
		h.Run("interrupt", pane)
		h.Run("send", pane, "[say second]")
		wantResult(t, h, pane, "second")

		h.Run("keys", pane, "--literal", "a draft")
		h.Run("send", pane, "third")
		h.Fails(1, "draft", "wait", pane)
		h.Run("keys", pane, "C-u")
		wantResult(t, h, pane, "echo: third")

		session := h.Pane(pane).SessionID
		h.Run("send", pane, "/clear", "--command", "--wait")
		h.Run("send", pane, "[recall] fourth")
		wantResult(t, h, pane, "first prompt: [recall] fourth")
		if h.Pane(pane).SessionID == session {
			t.Error("the command began no new session")
		}
		h.Run("send", pane, "/exit", "--command", "--wait")
		h.Run("wait", pane, "--for", "exited")
	})
}

func TestEveryKindOfAnswer(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t, testkit.Untrusted)
		pane := h.Run("new", agent, "--trust")
		h.Run("wait", pane)
		answer := func(prompt string, words ...string) {
			t.Helper()
			h.Fails(3, "", "send", pane, prompt, "--wait")
			h.Run(append([]string{"answer", pane}, words...)...)
		}
		answer("[say before] [run echo hi]", "allow")
		wantResult(t, h, pane, "before\n\nran: hi")
		answer("[run touch denied]", "deny", "--text", "[say instead]")
		wantResult(t, h, pane, "instead")
		answer("[ask]", "2")
		wantResult(t, h, pane, "answer: Blue")
		answer("[ask]", "--text", "green")
		wantResult(t, h, pane, "answer: green")
		answer("[ask]", "deny")
		h.Fails(1, "interrupted", "result", pane, "--wait")
		if agent == "claude" {
			answer("[ask multi]", "1", "--text", "green")
			wantResult(t, h, pane, "answer: Red, green")
			answer("[ask multi]", "1,2")
			wantResult(t, h, pane, "answer: Red, Blue")
			answer("[ask form]", "2")
			h.Fails(3, "Which size?", "wait", pane, "--timeout", "20")
			h.Run("answer", pane, "2")
			if h.Run("result", pane, "--wait"); !modelGot(h, `"Which size?"="L"`) {
				t.Error("the form's second answer did not arrive")
			}
		}
		answer("[write kept.txt]", "allow", "--always")
		h.Run("wait", pane)

		h.Run("send", pane, "[slow 2] [run echo again]")
		h.Run("wait", pane, "--for", "working")
		h.Run("keys", pane, "--literal", "my draft")
		h.Await(pane, api.StateQuestion)
		h.Run("answer", pane, "allow")
		h.Run("result", pane, "--wait")
		h.AwaitText(pane, "my draft")
	})
}

func TestBlockingQuestionInANarrowPane(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	pane := h.Run("new", "codex", "--model", "gpt-5.5", "--size", "40x20")
	h.Await(pane, api.StateQuestion) // it offers a newer model
	h.Run("answer", pane, "2")
	h.Run("send", pane, "/plan", "--command", "--wait")
	for _, c := range [][2]string{{"2", "Blue"}, {"--text=green", "green"}} {
		h.Fails(3, "Which colour?", "send", pane, "[ask]", "--wait")
		h.Run("answer", pane, c[0])
		if got := h.Run("result", pane, "--wait"); !strings.Contains(got, c[1]) && !modelGot(h, "user_note: "+c[1]) {
			t.Errorf("the answer is %q", got)
		}
	}
}

func TestTrustAcceptsNoOtherDialog(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t, testkit.Untrusted)
	h.Write(".mcp.json", `{"mcpServers": {"db": {"command": "true"}}}`)
	pane := h.Run("new", "claude", "--trust", "--prompt", "hello")
	h.Fails(3, "MCP server", "wait", pane)
	if got := h.Pane(pane); got.HeldBy != api.HeldByQuestion || modelGot(h, "hello") {
		t.Errorf("the prompt was not held: %+v", got)
	}
}

// mcpServer is a server that records its secret and serves nothing.
const mcpServer = "#!/bin/sh\necho \"$SECRET\" > \"$1\"\n"

func TestProfileReachesTheAgentAndUsersHooksStillRun(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		hooks := fmt.Sprintf(`"hooks":{"Stop":[{"hooks":[{"type":"command","command":"echo ran > %s"}]}]}`, h.Path("hook"))
		settings, args := testkit.ClaudeSettings, `[]`
		if agent == "codex" {
			settings, args = "~/.codex/hooks.json", `["--dangerously-bypass-hook-trust"]`
		}
		h.Write(settings, "{"+hooks+"}")
		h.Configure(fmt.Sprintf(`[profiles.p]
agent = %q
command = [%q]
args = %s
model = "some-model"
effort = "low"
instructions = "Standing \"orders\"."
mcp.db = { command = %q, args = [%q], env = { SECRET = "hush" } }
`, agent, h.Write("wrapper", "#!/bin/sh\necho \"$@\" > argv\nexec "+agent+" \"$@\"\n"), args, h.Write("mcp", mcpServer), h.Path("secret")))
		pane := h.Run("new", "--profile", "p", "--prompt", "hello")
		wantResult(t, h, pane, "echo: hello")
		h.Eventually("the user's hook and the MCP server have run", func() bool { return h.Read("hook") == "ran\n" && h.Read("secret") == "hush\n" })
		if !modelGot(h, "some-model") || !modelGot(h, `Standing "orders".`) {
			t.Error("the model or the instructions did not arrive")
		}
		if argv := h.Read("argv"); argv == "" || strings.Contains(argv, "hush") {
			t.Errorf("the wrapper got %q", argv)
		}
		if h.Read(settings) != "{"+hooks+"}" || strings.Contains(h.Read(testkit.CodexSettings), "hook") {
			t.Error("a settings file was written")
		}
	})
}

func TestScriptsInTheDocs(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	h.Setenv("AGENTS", "claude codex claude")
	blocks := strings.Split(h.Read(testkit.Checkout()+"/docs/scripting.md"), "```sh\n# example\n")[1:]
	for i, want := range []struct {
		text  string
		times int
	}{{"echo: Name one risk", 3}, {"ran: ", 1}} {
		script, _, _ := strings.Cut(blocks[i], "```")
		if out := h.Must(h.Program("sh", "-e", "-c", script)); strings.Count(out, want.text) != want.times {
			t.Errorf("script %d printed:\n%s", i+1, out)
		}
	}
}
