package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/jsonl"
	"github.com/hailmux/hailmux/internal/text/jsonshape"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const summaryWidth = 200

// commonEvents are the hooks that mean the same in every agent that has them.
var commonEvents = sync.OnceValue(func() map[string]HookEvent {
	return map[string]HookEvent{
		"SessionStart":       HookSession,
		"SessionEnd":         HookSessionEnded,
		"UserPromptSubmit":   HookPrompt,
		"PreToolUse":         HookTool,
		"PermissionRequest":  HookAsk,
		"PostToolUse":        HookToolEnded,
		"PostToolUseFailure": HookToolEnded,
		"SubagentStart":      HookSubagent,
		"SubagentStop":       HookSubagentEnded,
		"Stop":               HookStop,
		"Interrupt":          HookInterrupted,
	}
})

// ReadCommonHook reads what the agents' hooks have in common, and returns the
// payload too, for each agent's own code to read the rest.
func ReadCommonHook(payload []byte) (Hook, gjson.Result, error) {
	p := gjson.ParseBytes(payload)
	name := p.Get("hook_event_name").Str
	if name == "" || !gjson.Valid(p.Raw) {
		return Hook{}, p, errors.New("the payload is not a JSON object with a hook_event_name")
	}
	h := Hook{
		Name:     name,
		Event:    cmp.Or(commonEvents()[name], HookAlive),
		Session:  p.Get("session_id").Str,
		Subagent: p.Get("agent_id").Str,
		Tool:     readTool(p),
	}
	if h.Subagent == "" {
		h.Transcript = p.Get("transcript_path").Str
		h.Model = p.Get("model").Str
		h.Mode = p.Get("permission_mode").Str
	}
	h.Recount = h.Subagent == "" && Names("SessionStart PreToolUse PostToolUse PostCompact").Has(name)
	switch name {
	case "SessionStart":
		h.Own = p.Get("source").Str == "clear"
	case "UserPromptSubmit":
		h.Text = p.Get("prompt").Str
		h.Own = strings.HasPrefix(h.Text, "<task-notification>")
	case "PermissionRequest":
		h.Asks = ReadAsks(p.Get("tool_input"))
	case "Notification":
		if p.Get("notification_type").Str == "permission_prompt" {
			h.Event = HookWaiting
			h.Text = p.Get("message").Str
		}
	case "Stop":
		h.Text = p.Get("last_assistant_message").Str
		h.Running = readRunning(p)
	case "PreCompact":
		h.Event = HookCompact
	case "PostCompact":
		h.Shrunk = h.Subagent == ""
		if p.Get("trigger").Str == "manual" { // Any other is part of a turn that goes on.
			h.Event = HookCompacted
		}
	}
	h.readTasks(p)
	return h, p, nil
}

// CommonContext is [Signals.Context] for the agents whose hooks have the common form.
func CommonContext(text string) string {
	specific := map[string]string{"hookEventName": "UserPromptSubmit", "additionalContext": text}
	output, _ := json.Marshal(map[string]any{"hookSpecificOutput": specific}) // Strings always encode.
	return string(output)
}

func readTool(p gjson.Result) Tool {
	return NewTool(p.Get("tool_use_id").Str, p.Get("tool_name").Str, p.Get("tool_input"))
}

// NewTool sums up a call by its input.
func NewTool(id, name string, input gjson.Result) Tool {
	return Tool{ID: id, Name: name, Summary: Summarise(subject(input))}
}

// Summarise makes a [Tool.Summary] of what a tool works on.
func Summarise(subject string) string { return plain.Fit(subject, summaryWidth) }

// subject is what a tool works on.
func subject(input gjson.Result) string {
	fields := []string{
		"command", "file_path", "notebook_path", "url", "pattern", "query", "path",
		"description", "questions.0.question", "questions.0.title",
	}
	for _, field := range fields {
		if text := input.Get(field).Str; text != "" {
			return text
		}
	}
	return ""
}

// ReadAsks words a tool's input as the questions that its dialog puts.
func ReadAsks(input gjson.Result) []Ask {
	var asks []Ask
	for _, q := range jsonl.First(input.Get("questions"), MaxHookItems) {
		ask := Ask{
			Kind:  api.KindQuestion,
			Text:  cmp.Or(q.Get("question").Str, q.Get("title").Str),
			Multi: q.Get("multiSelect").Bool(),
		}
		for _, option := range jsonl.First(q.Get("options"), MaxHookItems) {
			ask.Options = append(ask.Options, api.Option{
				Label:       cmp.Or(option.Get("label").Str, option.Str),
				Description: option.Get("description").Str,
			})
		}
		asks = append(asks, ask)
	}
	if asks != nil {
		return asks
	}
	return []Ask{{Kind: api.KindPermission, Text: subject(input), Detail: detail(input)}}
}

// detail is the rest of what a person approves along with the subject.
func detail(input gjson.Result) string {
	edits := input.Get("edits")
	if !edits.IsArray() || input.Get("old_string").Exists() {
		return detailOfOne(input)
	}
	var diff strings.Builder
	jsonl.Items(edits, func(edit gjson.Result) { diff.WriteString("@@\n" + detailOfOne(edit)) })
	return diff.String()
}

func detailOfOne(input gjson.Result) string {
	switch {
	case input.Get("old_string").Exists():
		return marked("-", input.Get("old_string").Str) + marked("+", input.Get("new_string").Str)
	case input.Get("content").Str != "" && input.Get("file_path").Exists():
		return marked("+", input.Get("content").Str)
	case input.Get("plan").Str != "":
		return input.Get("plan").Str
	case input.Get("command").Str != "" || !input.IsObject() || !input.Get("*").Exists():
		return ""
	}
	return indented(input)
}

// indented leaves a value as it is if its indentation would far outweigh it.
func indented(value gjson.Result) string {
	shape := jsonshape.Measure([]byte(value.Raw))
	if shape.Depth*shape.Values > 2*len(value.Raw) {
		return value.Raw
	}
	return value.Get("@pretty").Raw
}

func marked(mark, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(mark + strings.TrimSuffix(line, "\n") + "\n")
	}
	return out.String()
}
