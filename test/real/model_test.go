//go:build real

package real

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

// askedFor checks the model and the effort of the last request for a turn that has a prompt in it.
func (c chat) askedFor(prompt, model, effort string) {
	c.t.Helper()
	for _, body := range slices.Backward(c.Model.Requests()) {
		request := gjson.Parse(body)
		isForTitle := request.Get("output_config.format").Exists() || request.Get("text.format").Exists()
		if isForTitle || !strings.Contains(body, prompt) {
			continue
		}
		gotModel := request.Get("model").Str
		gotEffort := cmp.Or(request.Get("output_config.effort").Str, request.Get("reasoning.effort").Str)
		if !strings.Contains(gotModel, model) || gotEffort != effort {
			c.t.Fatalf("%q went to %s with %q effort, want %s with %s", prompt, gotModel, gotEffort, model, effort)
		}
		return
	}
	c.t.Fatalf("the model never got %q", prompt)
}

func (c chat) awaitContext(what string, fits func(api.ContextUse) bool) api.ContextUse {
	c.t.Helper()
	return *c.AwaitPane(c.pane, what, func(p api.Pane) bool { return p.Context != nil && fits(*p.Context) }).Context
}

func TestASwitchOfModelIsForOneSessionAndTheContextFollows(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		// The first two are in the agent's list. The first has another window in Codex, and the last in Claude Code.
		listed, second, unlisted, settings := "gpt-6.2-sol", "gpt-6-luna", "gpt-daybreak-red-latest", testkit.CodexSettings
		if agent == "claude" {
			listed, second, unlisted, settings = "sonnet", "haiku", "claude-opus-4-6", testkit.ClaudeSettings
		}
		c := openChat(t, testkit.NewReal(t), agent)
		c.says("the first", "echo: the first")
		before := c.Pane(c.pane)
		defaults := c.Read(settings)

		states := c.statesDuring(func() { c.Run("model", c.pane, "--model", listed, "--effort", "max") })
		if len(states) > 0 {
			t.Errorf("the pane went %v", states)
		}
		c.awaitContext("it has the new model's window", func(now api.ContextUse) bool {
			return now.Used == before.Context.Used && (agent == "claude" || now.Window != before.Context.Window)
		})
		c.says("[recall] one", "first prompt: the first")
		c.askedFor("[recall] one", listed, "max")

		// At a question the switch waits, and so does a prompt behind it. The question is untouched.
		turn := c.asks("[run echo hi]")
		question := c.question()
		c.Fails(3, "waits at a question", "model", c.pane, "--model", second, "--effort", "low", "--wait")
		next := c.Run("send", c.pane, "[recall] two")
		c.Run("answer", c.pane, "allow", "--question", question.ID)
		c.answers(turn, "ran: hi")
		c.answers(next, "first prompt: the first")
		c.askedFor("[recall] two", second, "low")
		if now := c.Pane(c.pane); *now.PID != *before.PID || c.Read(settings) != defaults {
			t.Fatalf("the process went from %d to %d, and the settings from\n%s\nto\n%s", *before.PID, *now.PID, defaults, c.Read(settings))
		}

		full := c.awaitContext("it has a context", func(api.ContextUse) bool { return true })
		c.Run("send", c.pane, "/compact", "--command", "--wait")
		compacted := c.awaitContext("it has the summary's size", func(now api.ContextUse) bool { return now.Used != full.Used })

		c.Reboot()
		c.Run("restart", c.pane)
		c.awaitContext("it has its context back", func(now api.ContextUse) bool { return now == compacted })
		c.says("after the reboot", "echo: after the reboot")
		c.askedFor("after the reboot", second, "low")

		// What the list lacks takes a restart, which waits for a draft.
		take(c.Home, c.pane, "+a draft")
		if said := c.Run("model", c.pane, "--model", unlisted); !strings.Contains(said, "draft") {
			t.Fatalf("with a draft it said %q", said)
		}
		c.AwaitText(c.pane, "a draft")
		c.Run("keys", c.pane, "C-u")
		c.says("on its own model", "echo: on its own model")
		c.askedFor("on its own model", unlisted, "low")
		// Codex counts its own starts in that file.
		if now := c.Read(settings); agent == "claude" && now != defaults || strings.Contains(now, unlisted) {
			t.Errorf("the settings went from\n%s\nto\n%s", defaults, now)
		}
		if cost := c.Pane(c.pane).CostUSD; (cost != nil) != (agent == "claude") {
			t.Errorf("the cost is %v", cost)
		}
	})
}

func TestClaudeCodeReportsItsCostBesideAStatusLineAndSwitchesBesideAJob(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	h.Write(".claude/settings.local.json", `{"statusLine": {"type": "command", "command": "cat >$HOME/status.json; echo my own line"}}`)
	c := openChat(t, h, "claude")
	c.says("one", "echo: one")
	c.AwaitText(c.pane, "my own line")
	c.AwaitPane(c.pane, "it has the cost that the status line got", func(p api.Pane) bool {
		return p.CostUSD != nil && *p.CostUSD > 0 && *p.CostUSD == gjson.Get(h.Read("~/status.json"), "cost.total_cost_usd").Num
	})

	turn := c.asks("[bg sleep 600]")
	c.Run("answer", c.pane, "allow")
	c.Run("result", c.pane, "--turn", turn, "--wait")
	c.Fails(1, "would end its work in the background", "model", c.pane, "--model", "claude-opus-4-6")
	take(h, c.pane, "+a draft")
	c.Run("model", c.pane, "--model", "sonnet")
	c.AwaitText(c.pane, "a draft")
	c.Run("keys", c.pane, "C-u")
	c.AwaitPane(c.pane, "its job runs on", func(p api.Pane) bool { return p.Background == 1 && strings.Contains(string(p.Model), "sonnet") })

	c.Run("send", c.pane, "/clear", "--command", "--wait")
	c.AwaitPane(c.pane, "it begins anew", func(p api.Pane) bool { return p.Context == nil && p.CostUSD != nil && *p.CostUSD == 0 })
}
