package agent

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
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
// payload too, for the adapter to read the rest.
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
	manual := p.Get("trigger").Str == "manual"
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
			h.Event, h.Text = HookWaiting, p.Get("message").Str
		}
	case "Stop":
		h.Text = p.Get("last_assistant_message").Str
		h.Running = readRunning(p.Get("background_tasks"))
	case "PreCompact":
		h.Event = HookCompact
	case "PostCompact":
		if manual { // any other is part of a turn that goes on
			h.Event = HookCompacted
		}
	}
	return h, p, nil
}

func readTool(p gjson.Result) Tool {
	return Tool{
		ID:      p.Get("tool_use_id").Str,
		Name:    p.Get("tool_name").Str,
		Summary: plain.Fit(subject(p.Get("tool_input")), summaryWidth),
	}
}

// subject is what a tool works on.
func subject(input gjson.Result) string {
	for _, field := range []string{"command", "file_path", "notebook_path", "url", "pattern", "query", "path", "description", "questions.0.question", "questions.0.title"} {
		if text := input.Get(field).Str; text != "" {
			return text
		}
	}
	return ""
}

func readRunning(tasks gjson.Result) *Running {
	if !tasks.IsArray() {
		return nil
	}
	running := &Running{}
	for _, task := range tasks.Array() {
		switch status := task.Get("status").Str; {
		case status != "" && status != "running" && status != "pending":
		case task.Get("type").Str == "subagent":
			running.Subagents = append(running.Subagents, task.Get("id").Str)
		default:
			running.Jobs++
		}
	}
	return running
}

// ReadAsks words a tool's input as the questions that its dialog puts.
func ReadAsks(input gjson.Result) []Ask {
	var asks []Ask
	for _, q := range input.Get("questions").Array() {
		ask := Ask{Kind: api.KindQuestion, Text: cmp.Or(q.Get("question").Str, q.Get("title").Str), Multi: q.Get("multiSelect").Bool()}
		for _, option := range q.Get("options").Array() {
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
	switch {
	case input.Get("old_string").Exists():
		return marked("-", input.Get("old_string").Str) + marked("+", input.Get("new_string").Str)
	case input.Get("edits").IsArray():
		var diff strings.Builder
		for _, edit := range input.Get("edits").Array() {
			diff.WriteString("@@\n" + detail(edit))
		}
		return diff.String()
	case input.Get("content").Str != "" && input.Get("file_path").Exists():
		return marked("+", input.Get("content").Str)
	case input.Get("plan").Str != "":
		return input.Get("plan").Str
	case input.Get("command").Str != "" || len(input.Map()) == 0:
		return ""
	}
	return input.Get("@pretty").Raw
}

func marked(mark, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(mark + strings.TrimSuffix(line, "\n") + "\n")
	}
	return out.String()
}

var (
	authFailure = Pattern(`(?i)\b401\b|unauthori[sz]ed|/login|not logged in|(sign|log) in again|authenticat|api key|token.* (expired|revoked)`)
	rateFailure = Pattern(`(?i)\b429\b|too many requests|(rate|usage).limit|hit your .*limit|limit reached|quota`)
)

// NewFailure tells the kind of a failure by its wording.
func NewFailure(text string) *api.Failure {
	kind := api.FailureOther
	switch {
	case rateFailure().MatchString(text):
		kind = api.FailureRateLimit
	case authFailure().MatchString(text):
		kind = api.FailureAuth
	}
	return &api.Failure{Kind: kind, Text: text}
}

// Pattern is a regular expression that is compiled on first use, which keeps
// it out of the hook command's start.
func Pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// ReadCommonReport reads the state and kind of a status sequence.
func ReadCommonReport(s Sequence) (Report, bool) {
	switch s.State {
	case "idle", "working", "done":
		return Report{State: api.State(s.State), Text: s.Message}, true
	case "clear":
		return Report{State: api.StateStarting}, true
	case "error":
		return Report{State: api.StateError, Failure: NewFailure(s.Message)}, true
	case "blocked":
		kind := api.QuestionKind(s.Kind)
		if kind != api.KindPermission && kind != api.KindQuestion && kind != api.KindAuth {
			kind = api.KindDialog
		}
		return Report{State: api.StateQuestion, Kind: kind, Text: s.Message}, true
	}
	return Report{}, false
}

// CutSpinner splits a title that begins with a braille spinner.
func CutSpinner(title string) (rest string, spinning bool) {
	first, rest, _ := strings.Cut(title, " ")
	if r := []rune(first); len(r) == 1 && r[0] > '\u2800' && r[0] <= '\u28ff' {
		return rest, true
	}
	return title, false
}
