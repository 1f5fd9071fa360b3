// Package codebuddy imitates CodeBuddy.
package codebuddy

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
)

type object = dialect.Object

// imitation is the simulated CodeBuddy.
type imitation struct {
	*dialect.Session
	source, mode string
	leaf         any // the last record's id
}

// Imitate returns the simulated CodeBuddy.
func Imitate(a *agent.Agent, s *dialect.Session, args agent.Args) dialect.Dialect {
	m := &imitation{Session: s, source: "startup"}
	s.Version, s.Model = "2.117.0", "default-model"
	s.ImitateCommon(a.Program, args)
	if m.mode = cmp.Or(args.Last("--permission-mode"), "default"); s.Bypass {
		m.mode = "bypassPermissions"
	}
	return m
}

func (m *imitation) Open() error {
	parts := strings.FieldsFunc(m.Cwd, func(r rune) bool { return strings.ContainsRune(`/\:-`, r) })
	m.ID, m.leaf = cmp.Or(m.ID, uuid.NewString()), nil
	if m.Resume != "" && !m.Fork {
		m.ID, m.source = m.Resume, "resume"
	}
	// Resumed in another folder, it writes a second file with the same id.
	m.Transcript = filepath.Join(m.Root, "projects", strings.Join(parts, "-"), m.ID+".jsonl")
	if m.Resume == "" {
		return nil
	}
	path, data := dialect.Find(m.Root, "projects", "*", m.Resume+".jsonl")
	if path == "" {
		return fmt.Errorf("No conversation found with session ID: %s", m.Resume) //nolint:staticcheck // the agent's words
	}
	for line := range bytes.Lines(data) {
		record := gjson.ParseBytes(line)
		if id := record.Get("id"); id.Exists() {
			m.leaf = id.String()
		}
		m.Remember(record.Get("role").String(), record.Get("content.0.text").String())
	}
	if m.Fork {
		m.Append(m.Transcript, data)
		m.Append(strings.TrimSuffix(m.Transcript, ".jsonl")+".meta.json", dialect.Merge(object{"forkedFrom": m.Resume}))
	}
	return nil
}

func (m *imitation) Play(b dialect.Beat) {
	switch b.Moment {
	case dialect.Ready:
		m.hook("SessionStart", object{"source": m.source, "cwd": nil})
	case dialect.Prompted:
		m.Title("⠋ " + m.Topic)
		m.hook("UserPromptSubmit", object{"prompt": b.Text})
		m.record("message", object{"role": "user", "content": []object{{"type": "input_text", "text": b.Text}}})
		m.Record(object{"type": "ai-title", "aiTitle": m.Topic, "sessionId": m.ID, "cwd": m.Cwd, "timestamp": m.Now().UnixMilli()})
	case dialect.Said:
		m.assistant(b.Text, object{
			"status":  "completed",
			"message": object{"usage": object{"input_tokens": 1200, "output_tokens": 34, "cache_read_input_tokens": 200}},
		})
	case dialect.Calling, dialect.Asking, dialect.Allowed, dialect.Returned:
		m.playCall(b.Moment, b.Call)
	case dialect.Finished:
		m.stop("completed", b.Text)
	case dialect.Failed:
		text := simulatedFailure(b.Status)
		m.assistant(text, object{"status": "incomplete", "providerData": object{
			"skipRun": true, "agent": "cli", "error": object{"status": b.Status, "message": text},
		}})
		m.stop("failed", text)
	case dialect.Interrupted:
		if b.Call != nil {
			m.stop("interrupted", nil)
		} else {
			m.stop("cancelled", nil)
		}
	case dialect.Closing:
		m.hook("SessionEnd", object{"reason": map[string]string{"exit": "prompt_input_exit", "clear": "clear", "signal": "other"}[b.Text]})
		m.source = b.Text
	}
}

func (m *imitation) playCall(moment dialect.Moment, c *dialect.Call) {
	name, input := c.CommonTool()
	tool := object{"tool_name": name, "tool_input": input, "tool_use_id": c.ID}
	// A question's hooks follow its answer; a permission's come before it and again after.
	announce := func(asks bool) {
		m.hook("PreToolUse", tool)
		if asks {
			m.hook("PermissionRequest", tool)
		}
	}
	switch moment {
	case dialect.Calling:
		m.record("function_call", object{"name": name, "callId": c.ID, "arguments": string(dialect.Merge(input))})
		if c.Verb != script.Ask {
			announce(!c.Routine)
		}
	case dialect.Asking:
		m.hook("Notification", object{"notification_type": "permission_prompt", "message": "needs your permission to use " + name})
	case dialect.Allowed:
		announce(c.Verb != script.Ask)
	case dialect.Returned:
		m.record("function_call_result", object{"name": name, "callId": c.ID, "status": "completed", "output": object{"type": "text", "text": c.Output}})
		m.hook("PostToolUse", tool, object{"tool_response": c.Output})
	}
}

func simulatedFailure(status int) string {
	reasons := map[int]string{401: "Unauthorized", 429: "Too Many Requests"}
	return fmt.Sprint(status, " ", cmp.Or(reasons[status], "Internal Server Error"))
}

func (m *imitation) stop(reason string, answer any) {
	m.hook("Stop", object{"last_assistant_message": answer, "stop_hook_active": false, "background_tasks": []any{}})
	m.hook("FinalStop", object{"final_stop_reason": reason})
	m.Title("✳ " + m.Topic)
}

func (m *imitation) hook(event string, fields ...object) {
	m.Hook(event, append(fields, object{"permission_mode": m.mode, "model": m.Model, "client": "CLI", "version": m.Version})...)
}

func (m *imitation) assistant(text string, fields object) {
	fields["role"], fields["content"] = "assistant", []object{{"type": "output_text", "text": text}}
	m.record("message", fields)
}

func (m *imitation) record(kind string, fields object) {
	id := uuid.NewString()
	m.Record(object{
		"type": kind, "id": id, "parentId": m.leaf, "timestamp": m.Now().UnixMilli(), "sessionId": m.ID, "cwd": m.Cwd,
		"providerData": object{"agent": "cli", "model": m.Model, "messageId": id},
	}, fields)
	m.leaf = id
}
