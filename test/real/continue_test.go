//go:build real

package real

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

// subscribed returns a home whose Claude Code takes itself to have a plan, and so reads its limits.
func subscribed(t *testing.T) *testkit.Home {
	h := testkit.NewReal(t)
	h.Setenv("ANTHROPIC_AUTH_TOKEN", "")
	h.Setenv("CLAUDE_CODE_OAUTH_TOKEN", "scripted")
	h.Setenv("CLAUDE_CODE_SUBSCRIPTION_TYPE", "pro")
	return h
}

func TestAWeeklyLimitAndARebootAreContinued(t *testing.T) {
	t.Parallel()
	testkit.EachAgent(t, func(t *testing.T, agent string) {
		h := subscribed(t)
		h.Setenv("TZ", "Asia/Kolkata")
		pane := h.Open(agent)
		const length = 200000 * time.Second
		sent := time.Now()
		h.Run("send", pane, "[limit 200000]")
		until := h.AwaitPane(pane, "be limited", func(p api.Pane) bool { return p.Limited }).LimitedUntil
		if until == nil || until.Before(sent.Add(length)) || until.After(time.Now().Add(length+time.Second)) {
			t.Fatalf("the limit that began at %v ends at %v", sent, until)
		}
		h.Model.LiftLimit()
		h.Run("continue", pane, "--wait") // Claude Code has opened a menu, which offers an upgrade.

		const cutOff = "[wait 600] the cut-off task"
		h.Run("send", pane, cutOff)
		hasIt := func(request string) bool { return strings.Contains(request, cutOff) }
		h.Eventually("the model has the prompt", func() bool { return slices.ContainsFunc(h.Model.Requests(), hasIt) })
		h.Reboot()
		before := len(h.Model.Requests())
		h.Run("continue", pane)
		h.Eventually("the model has it again", func() bool { return slices.ContainsFunc(h.Model.Requests()[before:], hasIt) })
	}, "claude", "codex")
}

func TestClaudeWaitsForAShortLimitByItself(t *testing.T) {
	t.Parallel()
	h := subscribed(t)
	pane := h.Open("claude")
	h.Run("send", pane, "[limit 600]")
	h.AwaitPane(pane, "plan to go on", func(p api.Pane) bool { return p.ContinuesAt != nil })
	h.Fails(1, "goes on by itself", "continue", pane, "--cancel")
	h.Run("keys", pane, "Escape")
	h.AwaitPane(pane, "wait for a person", func(p api.Pane) bool { return p.Limited && p.ContinuesAt == nil })
}
