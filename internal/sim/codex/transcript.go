package codex

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
)

// rolloutLayout is the time's part in a rollout's path.
const rolloutLayout = "2006/01/02/rollout-2006-01-02T15-04-05-"

func open(s *dialect.Session) error {
	s.ID = uuid.NewString()
	s.Source = "startup"
	s.Records = 0
	s.Transcript = filepath.Join(s.Home, "sessions", s.Now().Format(rolloutLayout)+s.ID+".jsonl")
	s.Header = object{
		"id": s.ID, "session_id": s.ID, "timestamp": s.Timestamp(), "cwd": s.Cwd, "originator": "codex-tui", "source": "cli",
		"cli_version": s.Version, "thread_source": "user", "history_mode": "paginated", "git": object{"branch": s.Branch},
	}
	if s.Resume == "" {
		return nil
	}
	path, size := recall(s, s.Resume, math.MaxInt)
	if path == "" {
		return fmt.Errorf("ERROR: No saved session found with ID %s", s.Resume)
	}
	if s.Fork {
		s.Source = "fork"
		s.Header["forked_from_id"] = s.Resume
		s.Header["history_base"] = object{"thread_id": s.Resume, "end_byte_offset": size}
		return nil
	}
	s.Source = "resume"
	s.ID = s.Resume
	s.Transcript = path
	s.Header = nil
	return nil
}

// recall reads at most limit bytes of a rollout, after those that it continues.
func recall(s *dialect.Session, id string, limit int) (path string, size int) {
	path, content := s.FindFile("sessions/*/*/*/rollout-*" + id + ".jsonl")
	content = content[:min(limit, len(content))]
	for line := range strings.Lines(content) {
		payload := gjson.Get(line, "payload")
		if base := payload.Get("history_base"); base.Exists() {
			recall(s, base.Get("thread_id").String(), int(base.Get("end_byte_offset").Int()))
		}
		text := payload.Get("item.content.0.text").String()
		switch payload.Get("item.type").String() {
		case "UserMessage":
			s.Recall("user", text)
		case "AgentMessage":
			s.Recall("assistant", text)
		}
		s.Records++
	}
	return path, len(content)
}

// beginRollout writes the header and the session's name, unless that was done.
func beginRollout(s *dialect.Session) {
	if s.Header == nil {
		return
	}
	record(s, "session_meta", s.Header)
	s.Header = nil
	name := dialect.JSON(object{"id": s.ID, "thread_name": s.Topic, "updated_at": s.Timestamp()})
	s.Append(filepath.Join(s.Home, "session_index.jsonl"), name+"\n")
}

// callItem describes a call as the transcript does.
func callItem(call *dialect.Call) object {
	item := object{"type": callType(call), "call_id": call.ID}
	switch call.Verb {
	case script.Write:
		item["name"] = "apply_patch"
		item["input"] = patch(call)
	case script.Ask:
		item["name"] = "request_user_input"
		item["arguments"] = dialect.JSON(questions())
	default:
		item["name"] = "exec_command"
		item["arguments"] = dialect.JSON(object{"cmd": call.Arg})
	}
	return item
}

func callType(call *dialect.Call) string {
	if call.Verb == script.Write {
		return "custom_tool_call"
	}
	return "function_call"
}

func patch(call *dialect.Call) string {
	lines := strings.Split(strings.TrimSuffix(call.Content, "\n"), "\n")
	return "*** Begin Patch\n*** Add File: " + call.Arg + "\n+" + strings.Join(lines, "\n+") + "\n*** End Patch\n"
}

func questions() object { return object{"questions": []object{dialect.Question()}} }

func recordMessage(s *dialect.Session, kind string, block object) {
	item := object{"type": kind, "id": uuid.NewString(), "content": []object{block}}
	recordEvent(s, "item_completed", object{"item": item})
}

func recordEvent(s *dialect.Session, kind string, payload object) {
	payload["type"] = kind
	payload["turn_id"] = s.Turn
	record(s, "event_msg", payload)
}

func record(s *dialect.Session, kind string, payload object) {
	s.Record(object{"timestamp": s.Timestamp(), "ordinal": s.Records, "type": kind, "payload": payload})
	s.Records++
}
