// Package codex is the table that imitates Codex.
package codex

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
)

type object = dialect.Object

// Dialect returns the table.
func Dialect() dialect.Dialect {
	return dialect.Dialect{
		Version:  "0.177.3",
		Model:    "gpt-6.3-astra",
		ReadArgs: readArgs,
		Answer:   answer,
		Serve:    serve,
		Open:     open,
		On: map[dialect.Kind]func(*dialect.Session, dialect.Event){
			dialect.TrustAsked:  trustAsked,
			dialect.TrustGiven:  trustGiven,
			dialect.Ready:       ready,
			dialect.Prompted:    prompted,
			dialect.Said:        said,
			dialect.Calling:     calling,
			dialect.Asking:      asking,
			dialect.Allowed:     allowed,
			dialect.Returned:    returned,
			dialect.Finished:    finished,
			dialect.Limited:     limited,
			dialect.Failed:      failed,
			dialect.Interrupted: interrupted,
			dialect.Closing:     closing,
		},
		Look:    look(),
		Dialogs: dialect.Dialogs{Trust: trustDialog, Question: questionDialog, Permission: permissionDialog},
	}
}

func readArgs(s *dialect.Session, _ agent.Program, args agent.Args) {
	s.Model = cmp.Or(args.Last("-m --model"), s.Model)
	words := args.Operands()
	if len(words) > 1 && (words[0] == "resume" || words[0] == "fork") {
		s.Fork = words[0] == "fork"
		s.Resume = words[1]
		words = words[2:]
	}
	s.Prompt = strings.Join(words, " ")

	s.AddHooks(filepath.Join(s.Home, "hooks.json"))
	for _, arg := range args {
		if arg.Is("-c --config") {
			addOverriddenHooks(s, arg.Value())
		}
	}
}

// answer imitates the questions about its config, which is an empty one.
func answer(program agent.Program, args agent.Args) string {
	switch strings.Join(args.Operands(), " ") {
	case "mcp list":
		return "[]"
	case "debug prompt-input":
		sandbox := cmp.Or(args.Last("-s --sandbox"), "workspace-write")
		if program.HasBypass(args) {
			sandbox = "danger-full-access"
		}
		part := object{"type": "input_text", "text": "<permissions instructions>\n`sandbox_mode` is `" + sandbox + "`"}
		return "[\n" + dialect.JSON(object{"role": "developer", "content": []object{part}}) + "\n]"
	}
	return ""
}

func addOverriddenHooks(s *dialect.Session, override string) {
	type group struct {
		Hooks []struct{ Command string }
	}
	var config struct{ Hooks map[string][]group }
	if toml.Unmarshal([]byte(override), &config) != nil {
		return
	}
	for event, groups := range config.Hooks {
		for _, group := range groups {
			for _, hook := range group.Hooks {
				s.Hooks[event] = append(s.Hooks[event], hook.Command)
			}
		}
	}
}

func trustAsked(s *dialect.Session, _ dialect.Event) {
	s.Report("state=blocked:app=codex:kind=permission:id=startup/trust")
}

func trustGiven(s *dialect.Session, _ dialect.Event) { s.Report("state=clear:id=startup/trust") }

func ready(s *dialect.Session, _ dialect.Event) { report(s, "idle") }

// prompted also announces the session: Codex writes and sends nothing of it before its first prompt.
func prompted(s *dialect.Session, e dialect.Event) {
	report(s, "working")
	beginRollout(s)
	if s.Source != "" {
		turnHook(s, "SessionStart", object{"source": s.Source})
		s.Source = ""
	}
	recordEvent(s, "task_started", object{})
	record(s, "turn_context", object{"turn_id": s.Turn, "cwd": s.Cwd, "model": s.Model})
	turnHook(s, "UserPromptSubmit", object{"prompt": e.Text})
	record(s, "response_item", object{"type": "message", "role": "user", "content": []object{{"type": "input_text", "text": e.Text}}})
	recordMessage(s, "UserMessage", object{"type": "text", "text": e.Text})
	turnHook(s, "PreModelRequest", requestFields(s))
}

func said(s *dialect.Session, e dialect.Event) {
	recordMessage(s, "AgentMessage", object{"type": "Text", "text": e.Text})
	record(s, "response_item", object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": e.Text}}})
	s.Replies++
	info := object{"total_token_usage": usage(s.Replies), "last_token_usage": usage(1), "model_context_window": 258400}
	recordEvent(s, "token_count", object{"info": info})
}

func calling(s *dialect.Session, e dialect.Event) {
	record(s, "response_item", callItem(e.Call))
	modelResponded(s, object{"status": "completed"})
	turnHook(s, "PreToolUse", toolFields(e.Call), object{"tool_use_id": e.Call.ID})
}

func asking(s *dialect.Session, e dialect.Event) {
	if e.Call.Verb == script.Ask {
		report(s, "blocked:kind=question")
		return
	}
	turnHook(s, "PermissionRequest", toolFields(e.Call))
	report(s, "blocked:kind=permission")
}

func allowed(s *dialect.Session, _ dialect.Event) { report(s, "working") }

func returned(s *dialect.Session, e dialect.Event) {
	call := e.Call
	record(s, "response_item", object{"type": callType(call) + "_output", "call_id": call.ID, "output": call.Output})
	turnHook(s, "PostToolUse", toolFields(call), object{"tool_use_id": call.ID, "tool_response": call.Output})
	turnHook(s, "PreModelRequest", requestFields(s))
}

// toolFields describes a call as hooks do.
func toolFields(call *dialect.Call) object {
	switch call.Verb {
	case script.Write:
		return object{"tool_name": "apply_patch", "tool_input": object{"command": patch(call)}}
	case script.Ask:
		return object{"tool_name": "request_user_input", "tool_input": questions()}
	}
	return object{"tool_name": "Bash", "tool_input": object{"command": call.Arg}}
}

func finished(s *dialect.Session, e dialect.Event) {
	modelResponded(s, object{"status": "completed"})
	turnHook(s, "Stop", object{"last_assistant_message": e.Text, "stop_hook_active": false})
	recordEvent(s, "task_complete", object{"last_agent_message": e.Text})
	if !e.MoreQueued {
		report(s, "done")
	}
}

func failed(s *dialect.Session, e dialect.Event) {
	text := failureText(e.Status)
	modelResponded(s, object{"status": "failed", "error": text})
	recordEvent(s, "task_complete", object{"error": object{"message": text}})
	report(s, "error")
}

func limited(s *dialect.Session, e dialect.Event) {
	text := limitText(e.Until)
	modelResponded(s, object{"status": "failed", "error": text})
	recordEvent(s, "token_count", object{"rate_limits": object{"primary": object{"used_percent": 100, "resets_at": e.Until.Unix()}}})
	recordEvent(s, "task_complete", object{"error": object{"message": text, "codex_error_info": "usage_limit_exceeded"}})
	report(s, "error")
}

func limitText(until time.Time) string {
	layout := "3:04 PM"
	if until.Format(time.DateOnly) != time.Now().Format(time.DateOnly) {
		layout = "Jan 2, 2006 " + layout
	}
	return "You’ve hit your usage limit. Try again at " + until.Format(layout) + "."
}

func failureText(status int) string {
	return fmt.Sprintf("unexpected status %d: scripted failure", status)
}

func interrupted(s *dialect.Session, e dialect.Event) {
	if e.Call != nil {
		report(s, "working") // Codex works for an instant after a denial.
	}
	turnHook(s, "Interrupt")
	recordEvent(s, "turn_aborted", object{"reason": "interrupted"})
	report(s, "idle")
}

func closing(s *dialect.Session, e dialect.Event) {
	if e.Reason == dialect.Quit {
		s.RunHooks("SessionEnd", object{"reason": "other"})
		s.Report("state=clear")
	}
}

// report sends a state, and shows it in the title.
func report(s *dialect.Session, state string) {
	s.Report("state=" + state + ":app=codex")
	title := filepath.Base(s.Cwd)
	if s.Topic != "" {
		title = s.Topic + " | " + title
	}
	if state == "working" {
		title = "⠋ " + title
	}
	if strings.HasPrefix(state, "blocked") {
		title = "[ ! ] Action Required | " + title
	}
	s.SetTitle(title)
}

func requestFields(s *dialect.Session) object {
	return object{"kind": "sampling", "thread_id": s.ID, "attempt_number": 1}
}

func modelResponded(s *dialect.Session, outcome object) {
	turnHook(s, "PostModelRequest", requestFields(s), outcome, object{"token_usage": usage(1)})
}

// usage is the tokens of so many replies.
func usage(replies int) object {
	return object{
		"input_tokens": 1200 * replies, "cached_input_tokens": 200 * replies,
		"output_tokens": 40 * replies, "total_tokens": 1240 * replies,
	}
}

// turnHook runs a hook with the fields that all those within a turn have.
func turnHook(s *dialect.Session, event string, fields ...object) {
	fields = append(fields, object{"turn_id": s.Turn, "model": s.Model, "permission_mode": s.Mode})
	s.RunHooks(event, fields...)
}
