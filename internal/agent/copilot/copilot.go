// Package copilot defines GitHub Copilot CLI, mostly in copilot.toml.
package copilot

import (
	_ "embed"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/definition"
	"github.com/hailmux/hailmux/internal/api"
)

//go:embed copilot.toml
var text string

// New returns the outline of Copilot CLI.
func New() *agent.Agent {
	return definition.BuiltIn(agent.Agent{
		Name:        "copilot",
		HomeDir:     ".copilot",
		HomeVar:     "COPILOT_HOME",
		Program:     agent.Program{Identity: []string{"COPILOT_CLI", "COPILOT_CLI_BINARY_VERSION", "COPILOT_AGENT_SESSION_ID", "COPILOT_LOADER_PID"}},
		Keys:        agent.Keys{Escape: escapeMentions},
		Signals:     agent.Signals{AmendHook: amendHook, Mark: readMark, Session: findSession},
		Transcripts: transcripts(),
		Resuming:    agent.Resuming{Transcript: findTranscript},
	}, text)
}

// escapeMentions puts a word joiner after each @, since a backslash before it does not keep the file out.
func escapeMentions(text string) string { return strings.ReplaceAll(text, "@", "@\u2060") }

// amendHook reads what a payload has in a form of its own: within a sentence, or as JSON in a string.
func amendHook(h *agent.Hook, payload gjson.Result) {
	if h.Event == agent.HookPrompt && strings.HasPrefix(h.Text, "<system_notification>") {
		h.Own = true
	}
	if h.Failure != nil {
		if reason := gjson.Get(h.Failure.Text, "message"); reason.Exists() {
			h.Failure = agent.NewFailure(strings.TrimSpace(gjson.Get(h.Failure.Text, "code").String() + " " + reason.Str))
		}
	}
	if h.Event == agent.HookAsk {
		h.Asks[0] = agent.Ask{Kind: api.KindQuestion, Text: payload.Get("tool_input.message").Str}
	}
	// PermissionRequest also fires for what is allowed already. This notice comes only with
	// a dialog, and has the whole command where the pane may show only its end.
	command, asks := strings.CutPrefix(payload.Get("message").Str, "Run command: ")
	if asks && payload.Get("notification_type").Str == "permission_prompt" {
		h.Event = agent.HookAsk
		h.Unsure = true // It may come after the answer.
		h.Tool = agent.Tool{Name: "Bash", Summary: agent.Summarise(command)}
		h.Asks = []agent.Ask{{Kind: api.KindPermission, Text: command}}
	}
}
