// Package claude imitates Claude Code.
package claude

import (
	"bytes"
	"cmp"
	"encoding/base64"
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

// imitation is the simulated Claude Code.
type imitation struct {
	*dialect.Session
	source, mode string
	leaf         any // the last record's uuid
}

// Imitate returns the simulated Claude Code.
func Imitate(a *agent.Agent, s *dialect.Session, args agent.Args) dialect.Dialect {
	m := &imitation{Session: s, source: "startup", mode: "default"}
	s.Version, s.Model = "2.1.358", "claude-opus-5-6"
	s.ImitateCommon(a.Program, args)
	if mode := args.Last("--permission-mode"); s.Bypass {
		m.mode = "bypassPermissions"
	} else if mode != "" && mode != "manual" {
		m.mode = mode
	}
	return m
}

func (m *imitation) Open() error {
	folder := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return '-'
	}, m.Cwd)
	m.ID, m.leaf = cmp.Or(m.ID, uuid.NewString()), nil
	m.Transcript = filepath.Join(m.Root, "projects", folder[:min(len(folder), 200)], m.ID+".jsonl")
	if m.Resume == "" {
		return nil
	}
	path, data := dialect.Find(m.Root, "projects", "*", m.Resume+".jsonl")
	if path == "" {
		return fmt.Errorf("No conversation found with session ID: %s", m.Resume) //nolint:staticcheck // the agent's words
	}
	for line := range bytes.Lines(data) {
		record := gjson.ParseBytes(line)
		if id := record.Get("uuid"); id.Exists() {
			m.leaf = id.String()
		}
		text := record.Get("message.content")
		if text.IsArray() {
			text = text.Get("0.text")
		}
		if !strings.HasPrefix(text.String(), "[Request interrupted") {
			m.Remember(record.Get("type").String(), text.String())
		}
	}
	if m.Fork {
		m.source = "fork"
		m.Append(m.Transcript, bytes.ReplaceAll(data, []byte(m.Resume), []byte(m.ID)))
	} else {
		m.source, m.ID, m.Transcript = "resume", m.Resume, path
	}
	return nil
}

func (m *imitation) Play(b dialect.Beat) {
	switch b.Moment {
	case dialect.Doubting:
		m.status("blocked:kind=permission", "trust this folder")
	case dialect.Trusted:
		m.Report("state=clear")
	case dialect.Ready:
		m.Hook("SessionStart", object{"source": m.source, "model": m.Model})
		m.status("idle", "")
	case dialect.Queued:
		m.hook("UserPromptSubmit", object{"prompt": b.Text})
	case dialect.Prompted:
		m.status("working", "")
		if !b.Queue {
			m.hook("UserPromptSubmit", object{"prompt": b.Text})
		}
		m.user(b.Text, object{"origin": object{"kind": "human"}, "promptSource": "typed"})
		m.Record(object{"type": "ai-title", "aiTitle": m.Topic, "sessionId": m.ID})
	case dialect.Said:
		m.assistant(m.Model, object{"type": "text", "text": b.Text}, nil)
	case dialect.Calling, dialect.Asking, dialect.Allowed, dialect.Returned:
		m.playCall(b.Moment, b.Call)
	case dialect.Finished:
		m.hook("Stop", object{"last_assistant_message": b.Text, "stop_hook_active": false, "background_tasks": []any{}})
		m.record("system", object{"subtype": "turn_duration"})
		if !b.Queue {
			m.status("done", "")
		}
	case dialect.Failed:
		m.playFailure(b.Status)
	case dialect.Interrupted:
		reason := "stop"
		if b.Call != nil {
			reason = "permission_denied"
		}
		m.user([]object{{"type": "text", "text": "[Request interrupted by user]"}}, nil)
		m.hook("Interrupt", object{"source": "user", "reason": reason})
		m.status("idle", "")
	case dialect.Closing:
		m.Hook("SessionEnd", object{"reason": map[string]string{"exit": "prompt_input_exit", "clear": "clear", "signal": "other"}[b.Text]})
		if m.source = b.Text; b.Text != "clear" {
			m.Report("state=clear")
		}
	}
}

func (m *imitation) playCall(moment dialect.Moment, c *dialect.Call) {
	name, input := c.CommonTool()
	tool, id := object{"tool_name": name, "tool_input": input}, object{"tool_use_id": c.ID}
	switch moment {
	case dialect.Calling:
		m.assistant(m.Model, object{"type": "tool_use", "id": c.ID, "name": name, "input": input}, nil)
		m.hook("PreToolUse", tool, id)
	case dialect.Asking:
		if c.Verb == script.Ask {
			m.status("blocked:kind=question", "answer: "+script.Question+" ("+strings.Join(script.Colours(), " · ")+")")
		} else {
			m.status("blocked:kind=permission", "approve "+name+": "+c.Arg)
		}
		m.hook("PermissionRequest", tool)
	case dialect.Allowed:
		m.status("working", "")
	case dialect.Returned:
		m.user([]object{{"type": "tool_result", "tool_use_id": c.ID, "content": c.Output, "is_error": false}}, nil)
		m.hook("PostToolUse", tool, id, object{"tool_response": object{"stdout": c.Output}})
	}
}

func (m *imitation) playFailure(status int) {
	kind, state := "server_error", "error"
	switch status {
	case 401:
		kind, state = "authentication_failed", "blocked:kind=auth"
	case 429:
		kind = "rate_limit"
	}
	text := simulatedFailure(status)
	m.assistant("<synthetic>", object{"type": "text", "text": text}, object{"error": kind, "isApiErrorMessage": true})
	m.hook("StopFailure", object{"error": kind, "last_assistant_message": text})
	m.status(state, text)
}

func simulatedFailure(status int) string {
	text := fmt.Sprintf("API Error: %d scripted failure", status)
	if status == 401 {
		return "Please run /login · " + text
	}
	return text
}

// status reports a state. The title carries it too where the terminal takes no reports.
func (m *imitation) status(state, message string) {
	fields, prefix := "state="+state+":app=claude-code", ""
	if message != "" {
		fields += ":msg=" + base64.StdEncoding.EncodeToString([]byte(message))
	}
	m.Report(fields)
	if !m.Reports {
		prefix = "✳ "
		if state == "working" {
			prefix = "◐ "
		}
	}
	m.Title(prefix + cmp.Or(m.Topic, "Claude Code"))
}

func (m *imitation) hook(event string, fields ...object) {
	m.Hook(event, append(fields, object{
		"prompt_id": m.Turn, "permission_mode": m.mode, "model": m.Model,
		"context_window": object{"context_window_size": 1_000_000},
	})...)
}

func (m *imitation) user(content any, fields object) {
	m.record("user", fields, object{"promptId": m.Turn, "message": object{"role": "user", "content": content}})
}

func (m *imitation) assistant(model string, block, fields object) {
	m.record("assistant", fields, object{"message": object{
		"id": "msg_" + uuid.NewString(), "type": "message", "role": "assistant", "model": model, "content": []object{block},
		"usage": object{"input_tokens": 1200, "cache_creation_input_tokens": 100, "cache_read_input_tokens": 200, "output_tokens": 25},
	}})
}

func (m *imitation) record(kind string, fields ...object) {
	id := uuid.NewString()
	m.Record(append(fields, object{
		"type": kind, "uuid": id, "parentUuid": m.leaf, "isSidechain": false, "timestamp": m.Stamp(),
		"cwd": m.Cwd, "sessionId": m.ID, "version": m.Version, "gitBranch": m.Branch, "entrypoint": "cli",
	})...)
	m.leaf = id
}
