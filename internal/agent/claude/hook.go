package claude

import (
	"cmp"
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// hookEvents names the hooks that readHook understands.
func hookEvents() []string {
	return []string{
		"SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse",
		"PostToolUseFailure", "Notification", "Stop", "StopFailure", "Interrupt",
		"SubagentStart", "SubagentStop", "PreCompact", "PostCompact", "PostModelSwitch", "SessionEnd",
	}
}

// readHook reads one hook's payload.
func readHook(payload []byte) (agent.Hook, error) {
	h, p, err := agent.ReadCommonHook(payload)
	h.Turn = p.Get("prompt_id").Str
	if h.Mode == "default" {
		h.Mode = "manual"
	}
	if h.Subagent == "" {
		h.Window = int(p.Get("context_window.context_window_size").Int())
		h.Effort = p.Get("effort.level").Str
	}
	// The dialog adds this answer to every question, and a short pane hides it.
	for i, ask := range h.Asks {
		if ask.Kind == api.KindQuestion && len(ask.Options) > 0 {
			h.Asks[i].Options = append(h.Asks[i].Options, api.Option{Label: "Type something else", Effect: api.EffectText})
		}
	}
	switch h.Name {
	case "UserPromptSubmit":
		h.Text = withoutPasteTags(h.Text)
	case "PermissionRequest":
		// A subagent's dialog stays hidden for as long as a hook waits.
		h.Decidable = h.Subagent == "" && hookDecides(h.Tool.Name)
	case "PostModelSwitch":
		h.Model = p.Get("to_model").Str
		if source := p.Get("source").Str; source == "command" || source == "picker" {
			h.Chosen = cmp.Or(p.Get("requested_model").Str, h.Model)
		}
	case meterEvent:
		readMeter(&h, p)
	case "StopFailure":
		h.Event = agent.HookFailed
		h.Failure = failure(p.Get("error").Str, p.Get("last_assistant_message").Str)
	}
	return h, err
}

// hookDecides reports whether a hook's allow closes the tool's dialog. It leaves
// a question or a plan open, and so may any tool that is not known here.
func hookDecides(tool string) bool {
	return slices.Contains([]string{"Bash", "Read", "Write", "Edit", "WebSearch"}, tool)
}

// decision is a waiting hook's answer. A denial ends the turn, as the dialog's No does.
func decision(allow bool) string {
	verdict := `{"behavior":"deny","interrupt":true}`
	if allow {
		verdict = `{"behavior":"allow"}`
	}
	return `{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":` + verdict + `}}`
}

// failure describes a failed turn by Claude Code's name for the cause and by its message.
func failure(cause, message string) *api.Failure {
	f := agent.NewFailure(cmp.Or(message, cause))
	switch cause {
	case "authentication_failed":
		f.Kind = api.FailureAuth
	case "rate_limit":
		f.Kind = api.FailureRateLimit
	}
	return f
}
