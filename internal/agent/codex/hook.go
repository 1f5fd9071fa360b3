package codex

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/jsonl"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// hookEvents names the hooks that readHook understands.
func hookEvents() []string {
	return []string{
		"SessionStart", "UserPromptSubmit", "PreModelRequest", "PostModelRequest", "PreToolUse", "PermissionRequest",
		"PostToolUse", "Stop", "Interrupt", "SubagentStart", "SubagentStop",
		"PreCompact", "PostCompact", "SessionEnd",
	}
}

// readHook reads one hook's payload.
func readHook(payload []byte) (agent.Hook, error) {
	h, p, err := agent.ReadCommonHook(payload)
	h.Turn = p.Get("turn_id").Str
	h.Folder = p.Get("cwd").Str
	switch h.Name {
	case "UserPromptSubmit":
		if replies, isReply := strings.CutPrefix(h.Text, replyTag); isReply {
			h.Own = true
			for _, question := range jsonl.First(gjson.Get(replies, "#.question"), agent.MaxHookItems) {
				h.Asks = append(h.Asks, agent.Ask{Text: question.Str})
			}
		}
	case "PreModelRequest":
		if h.Subagent != "" { // This shows that one whose request failed is trying again.
			h.Event = agent.HookResponse
		}
	case "PostModelRequest":
		h.Event = agent.HookResponse
		if p.Get("status").Str == "failed" {
			h.Failure = agent.NewFailure(p.Get("error").Str)
		}
		if h.Subagent == "" && p.Get("kind").Str == "sampling" {
			h.Tokens = int(p.Get("token_usage.total_tokens").Int())
			h.Recount = true // Only the transcript has the window.
		}
	case "PermissionRequest":
		h.Tool.Job = h.Tool.Name == "Bash" // The screen counts only those that needed no approval.
	case "Stop":
		// A turn that proposes a plan ends in a dialog, and often with no message.
		h.Unsure = h.Text == "" || strings.Contains(h.Text, "<proposed_plan>")
	case "PreToolUse":
		if strings.HasPrefix(h.Tool.Name, "request_user_input") {
			h.Event = agent.HookAsk
			h.Asks = readQuestions(h.Tool.Name, p.Get("tool_input"))
		}
	}
	if h.Tool.Name == "apply_patch" {
		patch := p.Get("tool_input.command").Str
		files := patchedFiles(patch)
		h.Tool.Summary = plain.Line(files)
		for i := range h.Asks {
			h.Asks[i].Text = files
			h.Asks[i].Detail = patch
		}
	}
	return h, err
}

// readQuestions reads a call of a tool with which the model asks the user.
func readQuestions(tool string, input gjson.Result) []agent.Ask {
	asks := agent.ReadAsks(input)
	if !strings.HasSuffix(tool, "_async") {
		return asks
	}
	for i := range asks {
		ask := &asks[i]
		ask.Async = true
		if len(ask.Options) > 0 { // The dialog adds this option, perhaps out of sight.
			ask.Options = append(ask.Options, api.Option{Label: "Other", Effect: api.EffectText})
		}
	}
	return asks
}

func patchedFiles(patch string) string {
	var files []string
	for line := range strings.Lines(patch) {
		if _, file, ok := strings.Cut(line, " File: "); ok && strings.HasPrefix(line, "*** ") {
			files = append(files, strings.TrimSpace(file))
		}
	}
	return strings.Join(files, ", ")
}
