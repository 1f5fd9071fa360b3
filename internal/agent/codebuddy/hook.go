package codebuddy

import (
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// hookEvents names the hooks that readHook understands.
func hookEvents() []string {
	return []string{
		"SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse",
		"Notification", "Stop", "FinalStop", "SubagentStart", "SubagentStop",
		"SessionEnd",
	}
}

// readHook reads one hook's payload.
func readHook(payload []byte) (agent.Hook, error) {
	h, p, err := agent.ReadCommonHook(payload)
	switch h.Event {
	case agent.HookAsk, agent.HookStop:
		// PermissionRequest comes again after the answer, and Stop however a turn ends.
		h.Unsure = true
		if strings.HasPrefix(h.Text, "<conversation_history_summary>") { // That is from /compact, and no answer.
			h.Text = ""
		}
	case agent.HookWaiting:
		_, h.Tool.Name, _ = strings.Cut(h.Text, "permission to use ")
		if h.Tool.Name == "AskUserQuestion" { // Its own hooks follow the answer.
			h.Asks = []agent.Ask{{Kind: api.KindQuestion}}
		}
	}
	if h.Name == "FinalStop" {
		h.Verdict = true
		switch p.Get("final_stop_reason").Str {
		case "failed":
			h.Event = agent.HookFailed
		case "cancelled", "interrupted":
			h.Event = agent.HookInterrupted
		default:
			h.Event = agent.HookStop
		}
	}
	return h, err
}
