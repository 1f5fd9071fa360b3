// Package claude is the table that imitates Claude Code.
package claude

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
)

type object = dialect.Object

// Dialect returns the table.
func Dialect() dialect.Dialect {
	return dialect.Dialect{
		Version:  "2.1.358",
		Model:    "claude-opus-5-6",
		ReadArgs: readArgs,
		Open:     transcripts().Open,
		On: map[dialect.Kind]func(*dialect.Session, dialect.Event){
			dialect.TrustAsked:  trustAsked,
			dialect.TrustGiven:  trustGiven,
			dialect.Ready:       ready,
			dialect.Queued:      submitted,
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

func readArgs(s *dialect.Session, program agent.Program, args agent.Args) {
	dialect.ReadCommonArgs(s, program, args)
	if s.Mode == "manual" {
		s.Mode = "default" // Its hooks use the mode's older name.
	}
}

func trustAsked(s *dialect.Session, _ dialect.Event) {
	report(s, "blocked:kind=permission", "trust this folder")
}

func trustGiven(s *dialect.Session, _ dialect.Event) { s.Report("state=clear") }

func ready(s *dialect.Session, _ dialect.Event) {
	s.RunHooks("SessionStart", object{"source": s.Source, "model": s.Model})
	report(s, "idle", "")
}

func submitted(s *dialect.Session, e dialect.Event) {
	turnHook(s, "UserPromptSubmit", object{"prompt": e.Text})
}

func prompted(s *dialect.Session, e dialect.Event) {
	report(s, "working", "")
	if !e.WasQueued {
		submitted(s, e)
	}
	recordUser(s, e.Text, object{"origin": object{"kind": "human"}, "promptSource": "typed"})
	s.Record(object{"type": "ai-title", "aiTitle": s.Topic, "sessionId": s.ID})
}

func said(s *dialect.Session, e dialect.Event) {
	recordAssistant(s, s.Model, object{"type": "text", "text": e.Text}, nil)
}

func calling(s *dialect.Session, e dialect.Event) {
	name, input := e.Call.CommonTool()
	recordAssistant(s, s.Model, object{"type": "tool_use", "id": e.Call.ID, "name": name, "input": input}, nil)
	turnHook(s, "PreToolUse", object{"tool_name": name, "tool_input": input, "tool_use_id": e.Call.ID})
}

func asking(s *dialect.Session, e dialect.Event) {
	name, input := e.Call.CommonTool()
	if e.Call.Verb == script.Ask {
		report(s, "blocked:kind=question", "answer: "+script.Question+" ("+strings.Join(script.Colours(), " · ")+")")
	} else {
		report(s, "blocked:kind=permission", "approve "+name+": "+e.Call.Arg)
	}
	s.RunHooksBesideDialog("PermissionRequest", object{"tool_name": name, "tool_input": input}, turnFields(s))
}

func allowed(s *dialect.Session, _ dialect.Event) { report(s, "working", "") }

func returned(s *dialect.Session, e dialect.Event) {
	call := e.Call
	name, input := call.CommonTool()
	recordUser(s, []object{{"type": "tool_result", "tool_use_id": call.ID, "content": call.Output, "is_error": false}}, nil)
	turnHook(s, "PostToolUse", object{
		"tool_name": name, "tool_input": input, "tool_use_id": call.ID, "tool_response": object{"stdout": call.Output},
	})
}

func finished(s *dialect.Session, e dialect.Event) {
	turnHook(s, "Stop", object{"last_assistant_message": e.Text, "stop_hook_active": false, "background_tasks": []any{}})
	record(s, "system", object{"subtype": "turn_duration"})
	if !e.MoreQueued {
		report(s, "done", "")
	}
}

func failed(s *dialect.Session, e dialect.Event) {
	cause := "server_error"
	state := "error"
	switch e.Status {
	case dialect.StatusUnauthorized:
		cause = "authentication_failed"
		state = "blocked:kind=auth"
	case dialect.StatusTooManyRequests:
		cause = "rate_limit"
	}
	text := failureText(e.Status)
	recordAssistant(s, "<synthetic>", object{"type": "text", "text": text}, object{"error": cause, "isApiErrorMessage": true})
	turnHook(s, "StopFailure", object{"error": cause, "last_assistant_message": text})
	report(s, state, text)
}

// limited leaves out the real agent's menu, and its own wait for the limit's end.
func limited(s *dialect.Session, e dialect.Event) {
	text := limitText(e.Until)
	quota := object{"status": "rejected", "resetsAt": e.Until.Unix(), "rateLimitType": "five_hour"}
	recordAssistant(s, "<synthetic>", object{"type": "text", "text": text}, object{"error": "rate_limit", "isApiErrorMessage": true, "quotaLimits": quota})
	turnHook(s, "StopFailure", object{"error": "rate_limit", "last_assistant_message": text})
	report(s, "error", text)
}

func limitText(until time.Time) string {
	if time.Until(until) > 24*time.Hour {
		return "You've hit your weekly limit · resets " + until.UTC().Format("Jan 2, 3:04pm (MST)")
	}
	return "You've hit your 5-hour limit · resets " + until.UTC().Format("3:04pm (MST)")
}

func failureText(status int) string {
	text := fmt.Sprintf("API Error: %d scripted failure", status)
	if status == dialect.StatusUnauthorized {
		return "Please run /login · " + text
	}
	return text
}

func interrupted(s *dialect.Session, e dialect.Event) {
	reason := "stop"
	if e.Call != nil {
		reason = "permission_denied"
	}
	recordUser(s, []object{{"type": "text", "text": interruptNote + "]"}}, nil)
	turnHook(s, "Interrupt", object{"source": "user", "reason": reason})
	report(s, "idle", "")
}

func closing(s *dialect.Session, e dialect.Event) {
	s.RunHooks("SessionEnd", object{"reason": e.Reason})
	if e.Reason != dialect.Cleared {
		s.Report("state=clear")
	}
}

// report sends a state. Where the terminal takes no status sequences, the title carries it.
func report(s *dialect.Session, state, message string) {
	fields := "state=" + state + ":app=claude-code"
	if message != "" {
		fields += ":msg=" + base64.StdEncoding.EncodeToString([]byte(message))
	}
	s.Report(fields)

	title := cmp.Or(s.Topic, "Claude Code")
	switch {
	case s.Reports:
		s.SetTitle(title)
	case state == "working":
		s.SetTitle("◐ " + title)
	default:
		s.SetTitle("✳ " + title)
	}
}

// turnHook runs a hook with the fields that all those within a turn have.
func turnHook(s *dialect.Session, event string, fields object) {
	s.RunHooks(event, fields, turnFields(s))
}

func turnFields(s *dialect.Session) object {
	return object{
		"prompt_id": s.Turn, "permission_mode": s.Mode, "model": s.Model,
		"context_window": object{"context_window_size": 1_000_000},
	}
}
