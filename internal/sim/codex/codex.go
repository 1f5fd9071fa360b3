// Package codex imitates Codex.
package codex

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/google/uuid"
	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
)

type object = dialect.Object

// imitation is the simulated Codex.
type imitation struct {
	*dialect.Session
	source  string // of the SessionStart that the next prompt brings, if any
	meta    object // the transcript's first record, until it is written
	ordinal int
	replies int
}

// Imitate returns the simulated Codex.
func Imitate(_ *agent.Agent, s *dialect.Session, args agent.Args) dialect.Dialect {
	m := &imitation{Session: s}
	s.Version, s.Model = "0.177.3", cmp.Or(args.Last("-m --model"), "gpt-6.3-astra")
	words := args.Operands()
	if len(words) > 1 && (words[0] == "resume" || words[0] == "fork") {
		s.Fork, s.Resume, words = words[0] == "fork", words[1], words[2:]
	}
	s.Prompt = strings.Join(words, " ")
	s.AddHooks(filepath.Join(m.Root, "hooks.json"))
	for _, arg := range args {
		var config struct {
			Hooks map[string][]struct{ Hooks []struct{ Command string } }
		}
		if !arg.Is("-c --config") || toml.Unmarshal([]byte(arg.Value()), &config) != nil {
			continue
		}
		for event, groups := range config.Hooks {
			for _, group := range groups {
				for _, hook := range group.Hooks {
					s.Hooks[event] = append(s.Hooks[event], hook.Command)
				}
			}
		}
	}
	return m
}

func (m *imitation) Open() error {
	m.ID, m.source, m.ordinal = uuid.NewString(), "startup", 0
	m.Transcript = filepath.Join(m.Root, "sessions", m.Now().Format("2006/01/02/rollout-2006-01-02T15-04-05-")+m.ID+".jsonl")
	m.meta = object{
		"id": m.ID, "session_id": m.ID, "timestamp": m.Stamp(), "cwd": m.Cwd, "originator": "codex-tui", "source": "cli",
		"cli_version": m.Version, "thread_source": "user", "history_mode": "paginated", "git": object{"branch": m.Branch},
	}
	if m.Resume == "" {
		return nil
	}
	path, size := m.recall(m.Resume, -1)
	switch {
	case path == "":
		return fmt.Errorf("ERROR: No saved session found with ID %s", m.Resume)
	case m.Fork:
		m.source, m.meta["forked_from_id"] = "fork", m.Resume
		m.meta["history_base"] = object{"thread_id": m.Resume, "end_byte_offset": size}
	default:
		m.source, m.ID, m.Transcript, m.meta = "resume", m.Resume, path, nil
	}
	return nil
}

// recall reads a rollout up to end, or whole, after those that it continues.
func (m *imitation) recall(id string, end int) (path string, size int) {
	path, data := dialect.Find(m.Root, "sessions", "*", "*", "*", "rollout-*"+id+".jsonl")
	if end >= 0 {
		data = data[:min(end, len(data))]
	}
	for line := range bytes.Lines(data) {
		payload := gjson.GetBytes(line, "payload")
		if base := payload.Get("history_base"); base.Exists() {
			m.recall(base.Get("thread_id").String(), int(base.Get("end_byte_offset").Int()))
		}
		role := map[string]string{"UserMessage": "user", "AgentMessage": "assistant"}[payload.Get("item.type").String()]
		m.Remember(role, payload.Get("item.content.0.text").String())
		m.ordinal++
	}
	return path, len(data)
}

func (m *imitation) Play(b dialect.Beat) {
	switch b.Moment {
	case dialect.Doubting:
		m.Report("state=blocked:app=codex:kind=permission:id=startup/trust")
	case dialect.Trusted:
		m.Report("state=clear:id=startup/trust")
	case dialect.Ready:
		m.status("idle", "")
	case dialect.Prompted:
		m.playPrompt(b.Text)
	case dialect.Said:
		m.message("AgentMessage", "Text", b.Text)
		m.record("response_item", object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": b.Text}}})
		m.replies++
		m.event("token_count", object{"info": object{
			"total_token_usage": simulatedUsage(m.replies), "last_token_usage": simulatedUsage(1), "model_context_window": 258400,
		}})
	case dialect.Calling, dialect.Asking, dialect.Allowed, dialect.Returned:
		m.playCall(b.Moment, b.Call)
	case dialect.Finished:
		m.responded("completed", nil)
		m.hook("Stop", object{"last_assistant_message": b.Text, "stop_hook_active": false})
		m.event("task_complete", object{"last_agent_message": b.Text})
		if !b.Queue {
			m.status("done", "")
		}
	case dialect.Failed:
		m.responded("failed", simulatedFailure(b.Status))
		m.event("task_complete", object{"error": object{"message": simulatedFailure(b.Status)}})
		m.status("error", "")
	case dialect.Interrupted:
		if b.Call != nil {
			m.status("working", "⠋ ")
		}
		m.hook("Interrupt")
		m.event("turn_aborted", object{"reason": "interrupted"})
		m.status("idle", "")
	case dialect.Closing:
		if b.Text == "exit" {
			m.Hook("SessionEnd", object{"reason": "other"})
			m.Report("state=clear")
		}
	}
}

func (m *imitation) playPrompt(text string) {
	m.status("working", "⠋ ")
	if m.meta != nil {
		m.record("session_meta", m.meta)
		name := dialect.Merge(object{"id": m.ID, "thread_name": m.Topic, "updated_at": m.Stamp()})
		m.Append(filepath.Join(m.Root, "session_index.jsonl"), append(name, '\n'))
	}
	if m.source != "" {
		m.hook("SessionStart", object{"source": m.source})
	}
	m.meta, m.source = nil, ""
	m.event("task_started", object{})
	m.record("turn_context", object{"turn_id": m.Turn, "cwd": m.Cwd, "model": m.Model})
	m.hook("UserPromptSubmit", object{"prompt": text})
	m.record("response_item", object{"type": "message", "role": "user", "content": []object{{"type": "input_text", "text": text}}})
	m.message("UserMessage", "text", text)
	m.hook("PreModelRequest", object{"kind": "sampling", "thread_id": m.ID, "attempt_number": 1})
}

func (m *imitation) playCall(moment dialect.Moment, c *dialect.Call) {
	name, input := "Bash", object{"command": c.Arg}
	kind, item := "function_call", object{"name": "exec_command", "arguments": string(dialect.Merge(object{"cmd": c.Arg}))}
	switch c.Verb {
	case script.Write:
		added := "+" + strings.ReplaceAll(strings.TrimSuffix(c.Content, "\n"), "\n", "\n+")
		input["command"] = "*** Begin Patch\n*** Add File: " + c.Arg + "\n" + added + "\n*** End Patch\n"
		name, kind, item = "apply_patch", "custom_tool_call", object{"name": "apply_patch", "input": input["command"]}
	case script.Ask:
		input = object{"questions": []object{dialect.Question()}}
		name, item = "request_user_input", object{"name": "request_user_input", "arguments": string(dialect.Merge(input))}
	}
	tool, id := object{"tool_name": name, "tool_input": input}, object{"tool_use_id": c.ID}
	switch moment {
	case dialect.Calling:
		item["type"], item["call_id"] = kind, c.ID
		m.record("response_item", item)
		m.responded("completed", nil)
		m.hook("PreToolUse", tool, id)
	case dialect.Asking:
		reason := "question"
		if c.Verb != script.Ask {
			reason = "permission"
			m.hook("PermissionRequest", tool)
		}
		m.status("blocked:kind="+reason, "[ ! ] Action Required | ")
	case dialect.Allowed:
		m.status("working", "⠋ ")
	case dialect.Returned:
		m.record("response_item", object{"type": kind + "_output", "call_id": c.ID, "output": c.Output})
		m.hook("PostToolUse", tool, id, object{"tool_response": c.Output})
		m.hook("PreModelRequest", object{"kind": "sampling", "thread_id": m.ID, "attempt_number": 1})
	}
}

func simulatedFailure(status int) string {
	return fmt.Sprintf("unexpected status %d: scripted failure", status)
}

func simulatedUsage(replies int) object {
	return object{"input_tokens": 1200 * replies, "cached_input_tokens": 200 * replies, "output_tokens": 40 * replies, "total_tokens": 1240 * replies}
}

func (m *imitation) status(state, prefix string) {
	m.Report("state=" + state + ":app=codex")
	if m.Topic != "" {
		prefix += m.Topic + " | "
	}
	m.Title(prefix + filepath.Base(m.Cwd))
}

func (m *imitation) responded(status string, failure any) {
	m.hook("PostModelRequest", object{
		"kind": "sampling", "thread_id": m.ID, "attempt_number": 1, "status": status, "error": failure, "token_usage": simulatedUsage(1),
	})
}

func (m *imitation) hook(event string, fields ...object) {
	mode := "default"
	if m.Bypass {
		mode = "bypassPermissions"
	}
	m.Hook(event, append(fields, object{"turn_id": m.Turn, "model": m.Model, "permission_mode": mode})...)
}

func (m *imitation) message(kind, block, text string) {
	m.event("item_completed", object{"item": object{"type": kind, "id": uuid.NewString(), "content": []object{{"type": block, "text": text}}}})
}

func (m *imitation) event(kind string, payload object) {
	payload["type"], payload["turn_id"] = kind, m.Turn
	m.record("event_msg", payload)
}

func (m *imitation) record(kind string, payload object) {
	m.Record(object{"timestamp": m.Stamp(), "ordinal": m.ordinal, "type": kind, "payload": payload})
	m.ordinal++
}
