// Package codebuddy is the table that imitates CodeBuddy.
package codebuddy

import (
	"fmt"

	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
)

type object = dialect.Object

// Dialect returns the table.
func Dialect() dialect.Dialect {
	return dialect.Dialect{
		Version:  "2.117.0",
		Model:    "default-model",
		ReadArgs: dialect.ReadCommonArgs,
		Open:     transcripts().Open,
		On: map[dialect.Kind]func(*dialect.Session, dialect.Event){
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

func ready(s *dialect.Session, _ dialect.Event) {
	hook(s, "SessionStart", object{"source": s.Source, "cwd": nil})
}

func prompted(s *dialect.Session, e dialect.Event) {
	s.SetTitle("⠋ " + s.Topic)
	hook(s, "UserPromptSubmit", object{"prompt": e.Text})
	record(s, "message", object{"role": "user", "content": []object{{"type": "input_text", "text": e.Text}}})
	s.Record(object{"type": "ai-title", "aiTitle": s.Topic, "sessionId": s.ID, "cwd": s.Cwd, "timestamp": s.Now().UnixMilli()})
}

func said(s *dialect.Session, e dialect.Event) {
	usage := object{"input_tokens": 1200, "output_tokens": 34, "cache_read_input_tokens": 200}
	recordAssistant(s, e.Text, object{"status": "completed", "message": object{"usage": usage}})
}

func calling(s *dialect.Session, e dialect.Event) {
	name, input := e.Call.CommonTool()
	record(s, "function_call", object{"name": name, "callId": e.Call.ID, "arguments": dialect.JSON(input)})
	if e.Call.Verb == script.Ask {
		return // The hooks of a question follow its answer.
	}
	hook(s, "PreToolUse", toolFields(e.Call))
	if !e.Call.Routine {
		hook(s, "PermissionRequest", toolFields(e.Call))
	}
}

func asking(s *dialect.Session, e dialect.Event) {
	name, _ := e.Call.CommonTool()
	hook(s, "Notification", object{"notification_type": "permission_prompt", "message": "needs your permission to use " + name})
}

// allowed sends the hooks of a permission for the second time, as CodeBuddy does.
func allowed(s *dialect.Session, e dialect.Event) {
	hook(s, "PreToolUse", toolFields(e.Call))
	if e.Call.Verb != script.Ask {
		hook(s, "PermissionRequest", toolFields(e.Call))
	}
}

func returned(s *dialect.Session, e dialect.Event) {
	name, _ := e.Call.CommonTool()
	output := object{"type": "text", "text": e.Call.Output}
	record(s, "function_call_result", object{"name": name, "callId": e.Call.ID, "status": "completed", "output": output})
	hook(s, "PostToolUse", toolFields(e.Call), object{"tool_response": e.Call.Output})
}

func toolFields(call *dialect.Call) object {
	name, input := call.CommonTool()
	return object{"tool_name": name, "tool_input": input, "tool_use_id": call.ID}
}

func finished(s *dialect.Session, e dialect.Event) { endTurn(s, "completed", e.Text) }

func failed(s *dialect.Session, e dialect.Event) {
	fail(s, failureText(e.Status), object{"status": e.Status})
}

func limited(s *dialect.Session, _ dialect.Event) {
	const quotaUsedUp = 14001
	fail(s, limitText(), object{"status": dialect.StatusTooManyRequests, "code": quotaUsedUp})
}

func limitText() string { return failureText(dialect.StatusTooManyRequests) }

func fail(s *dialect.Session, text string, cause object) {
	cause["message"] = text
	provider := object{"skipRun": true, "agent": "cli", "error": cause}
	recordAssistant(s, text, object{"status": "incomplete", "providerData": provider})
	endTurn(s, "failed", text)
}

func failureText(status int) string {
	switch status {
	case dialect.StatusUnauthorized:
		return fmt.Sprintf("%d Unauthorized", status)
	case dialect.StatusTooManyRequests:
		return fmt.Sprintf("%d Too Many Requests", status)
	default:
		return fmt.Sprintf("%d Internal Server Error", status)
	}
}

func interrupted(s *dialect.Session, e dialect.Event) {
	reason := "cancelled"
	if e.Call != nil {
		reason = "interrupted"
	}
	endTurn(s, reason, nil)
}

func closing(s *dialect.Session, e dialect.Event) {
	hook(s, "SessionEnd", object{"reason": e.Reason})
}

// endTurn sends Stop however the turn ended. The answer is nil if there is none.
func endTurn(s *dialect.Session, reason string, answer any) {
	hook(s, "Stop", object{"last_assistant_message": answer, "stop_hook_active": false, "background_tasks": []any{}})
	hook(s, "FinalStop", object{"final_stop_reason": reason})
	s.SetTitle("✳ " + s.Topic)
}

func hook(s *dialect.Session, event string, fields ...object) {
	fields = append(fields, object{"permission_mode": s.Mode, "model": s.Model, "client": "CLI", "version": s.Version})
	s.RunHooks(event, fields...)
}
