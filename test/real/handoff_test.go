//go:build real

package real

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
	"github.com/hailmux/hailmux/internal/testkit/model"
)

// The two agents share a scripted model and so its limit, but for the profile that has another.
func TestWorkGoesToAnotherAgentAtALimitAndBack(t *testing.T) {
	t.Parallel()
	h := subscribed(t)
	spare := model.Start()
	t.Cleanup(spare.Stop)
	h.Configure(fmt.Sprintf("on_limit = 'spare'\n[profiles.spare]\nagent = 'codex'\nargs = ['-c', 'model_providers.scripted.base_url=\"%s/v1\"']\n", spare.URL))
	h.Write("~/.codex/skills/deploy/SKILL.md", "---\nname: deploy\ndescription: Ships it.\n---\nthe skill's own words\n")
	h.Write("notes.txt", "begun\n")
	has := func(m *model.Server, texts ...string) bool {
		return slices.ContainsFunc(m.Requests(), func(request string) bool {
			return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(request, text) })
		})
	}

	// Claude Code would go on by itself at the end of so short a limit.
	first := h.Open("claude")
	h.Run("send", first, "[say begun] mend the cache with $deploy")
	h.Run("send", first, "[limit 600] then the docs")
	h.Run("send", first, "[say see @notes.txt] the queued one")
	old := h.AwaitPane(first, "hand off", func(p api.Pane) bool { return p.HandedTo != "" })
	second := string(old.HandedTo)
	h.AwaitPane(second, "get through the queue", func(p api.Pane) bool { return p.LastMessage == "see @notes.txt" && p.State == api.StateDone })
	if old = h.Pane(first); old.PID != nil || old.ContinuesAt != nil || old.Queued > 0 || len(old.Inbox) > 0 {
		t.Errorf("the old pane has something left to do: %+v", old)
	}
	if !has(spare, "mend the cache", "begun", "then the docs", "notes.txt", string(old.Transcript)) || has(spare, "the skill's own words") {
		t.Errorf("Codex lacks part of the brief, or has loaded a skill from it")
	}

	h.Model.LiftLimit()
	h.Write(testkit.ClaudeSettings, `{"permissions": {"defaultMode": "acceptEdits"}}`)
	third := strings.TrimSpace(h.Run("handoff", second, "--to", "claude", "--prompt", "[say taken back]"))
	back := h.AwaitPane(third, "answer", func(p api.Pane) bool { return p.LastMessage == "taken back" })
	if mode := back.PermissionMode; mode != "default" && mode != "manual" {
		t.Errorf("after a Codex that asked before any change, Claude Code is in the mode %s", back.PermissionMode)
	}
	if !has(h.Model, "taken back", "mend the cache", "the queued one", string(h.Pane(second).Transcript)) {
		t.Errorf("Claude Code lacks part of the brief")
	}
}

func TestACodexFromAShellHandsOffAtItsLimitAndLeavesTheShellUsable(t *testing.T) {
	t.Parallel()
	h := subscribed(t)
	spare := model.Start()
	t.Cleanup(spare.Stop)
	h.Configure(fmt.Sprintf("on_limit = 'spare'\n[profiles.spare]\nagent = 'claude'\nenv = { ANTHROPIC_BASE_URL = %q }\n", spare.URL))
	shell := h.Open("--", "bash")
	h.Run("send", shell, "sleep 600 & codex")
	h.AwaitPane(shell, "start its agent", func(p api.Pane) bool { return p.Agent != "" && p.State == api.StateIdle })
	h.Run("send", shell, "[limit 600] mend the cache")

	h.AwaitPane(shell, "be a shell again", func(p api.Pane) bool { return p.Agent == "" })
	h.AwaitPane("spare", "get the brief", func(p api.Pane) bool { return strings.Contains(string(p.LastMessage), "Take over") })
	h.Run("send", shell, "jobs")
	h.AwaitText(shell, "Running")
	if screen := h.Screen(shell); strings.Contains(screen, "OpenAI Codex") {
		t.Errorf("the shell is on the agent's screen:\n%s", screen)
	}
}
