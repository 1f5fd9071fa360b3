package claude

import (
	"cmp"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// hookEvents names the hooks that readHook understands.
func hookEvents() []string {
	return []string{
		"SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse",
		"PostToolUseFailure", "Notification", "Stop", "StopFailure", "Interrupt",
		"SubagentStart", "SubagentStop", "PreCompact", "PostCompact", "SessionEnd",
	}
}

// readHook reads one hook's payload.
func readHook(payload []byte) (agent.Hook, error) {
	h, p, err := agent.ReadCommonHook(payload)
	h.Turn = p.Get("prompt_id").Str
	if h.Mode == "default" {
		h.Mode = "manual"
	}
	if h.Name == "StopFailure" {
		cause := p.Get("error").Str
		h.Event = agent.HookFailed
		h.Failure = agent.NewFailure(cmp.Or(p.Get("last_assistant_message").Str, cause))
		switch cause {
		case "authentication_failed":
			h.Failure.Kind = api.FailureAuth
		case "rate_limit":
			h.Failure.Kind = api.FailureRateLimit
		}
	}
	return h, err
}
