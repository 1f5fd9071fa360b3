package codex

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/filelock"
	"github.com/hailmux/hailmux/internal/text/jsonl"
)

const (
	shellTag      = "<user_shell_command>"
	rolloutPrefix = "rollout-"
	// rolloutStamp is the form of what stands before the id in a rollout's name.
	rolloutStamp = rolloutPrefix + "2006-01-02T15-04-05-"
)

// databases have the rows that `codex delete` removes and rm leaves. The row of a
// missing rollout also goes when Codex fills the table of threads anew, or when an
// older version opens its resume picker. So the query rules out both: the table was
// filled before the session's last use, and by a version that has migration 64.
func databases() []agent.Database {
	state := agent.Database{
		File:     "state_*.sqlite",
		Sessions: `SELECT id FROM threads`,
		Dropped: `SELECT NOT EXISTS (SELECT 1 FROM threads WHERE id = ?1)
			AND EXISTS (SELECT 1 FROM backfill_state WHERE status = 'complete' AND last_success_at <= ?2)
			AND EXISTS (SELECT 1 FROM _sqlx_migrations WHERE version >= 64)`,
	}
	turns := agent.Database{
		File:    "thread_history_*.sqlite",
		Dropped: `SELECT NOT EXISTS (SELECT 1 FROM thread_turns WHERE thread_id = ?1)`,
	}
	return []agent.Database{state, turns}
}

func transcripts() agent.Transcripts {
	return agent.Transcripts{
		Trees:      []string{"sessions", "archived_sessions"},
		Identify:   identifyRollout,
		Parse:      parseRecord,
		Titles:     "session_index.jsonl",
		ParseTitle: parseTitle,
		InUse:      writerLocked,
		Traces:     traces,
		Databases:  databases(),
	}
}

// traces has what `codex delete` leaves too: the prompts in history.jsonl, and a shell's snapshot.
func traces(session string) agent.Traces {
	return agent.Traces{
		Files: []string{"shell_snapshots/" + session + ".*"},
		Lists: []agent.List{
			{File: "history.jsonl", Member: "session_id", LockFile: "history.jsonl"},
			{File: "session_index.jsonl", Member: "id", LockFile: "session_index.jsonl.lock"},
		},
		Command:   []string{"delete", "--force", session},
		Databases: "*.sqlite",
	}
}

// identifyRollout reads rollout-TIME-ID.jsonl, or rollout-TIME-ID_PART.jsonl after a rewind.
func identifyRollout(file string) (agent.Source, bool) {
	name, isJSONL := strings.CutSuffix(path.Base(file), ".jsonl")
	if !isJSONL || !strings.HasPrefix(name, rolloutPrefix) {
		return agent.Source{}, false
	}
	var session, part string
	if hasStamp(name) {
		session, part, _ = strings.Cut(name[len(rolloutStamp):], "_")
	}
	source := agent.Source{Session: session, Part: cmp.Or(part, session, name)}
	if strings.HasPrefix(file, "archived_sessions/") {
		source.Caveat = "Codex has archived this session and will not continue it until it is unarchived: answer its question in the pane"
	}
	return source, true
}

// hasStamp is false for the oldest rollouts, whose names have a date but no time.
func hasStamp(name string) bool {
	return len(name) > len(rolloutStamp) && name[strings.IndexByte(rolloutStamp, 'T')] == 'T'
}

func parseTitle(line string) (session, title string) {
	return gjson.Get(line, "id").Str, gjson.Get(line, "thread_name").Str
}

// writerLocked tests the lock that lets one Codex at a time write to a session.
func writerLocked(root, session string) bool {
	return filelock.Held(filepath.Join(root, "thread-writer-locks", session+".lock"))
}

// parseRecord takes prompts from events, which
// hold only what was typed, and all else from response items.
func parseRecord(text string) (agent.Record, bool) {
	var r agent.Record
	var kind string
	var payload gjson.Result
	line := gjson.Parse(text)
	jsonl.Fields(line, func(key string, value gjson.Result) {
		switch key {
		case "timestamp":
			r.Time = jsonl.Time(value)
		case "ordinal":
			r.Ordinal = value.Int()
		case "type":
			kind = value.Str
		case "payload":
			payload = value
		}
	})
	switch kind {
	case "session_meta":
		readRolloutHeader(&r, payload)
	case "turn_context":
		r.Model = payload.Get("model").Str
		r.Cwd = payload.Get("cwd").Str
	case "event_msg":
		readRolloutEvent(&r, payload)
	case "response_item":
		known := readRolloutItem(&r, payload)
		return r, known
	case "compacted":
		r.Say(api.MessageNotice, agent.Compacted)
	case "token_usage_record":
		r.Response = payload.Get("response_id").Str // An event follows with its tokens.
	case "world_state", "retained_context", "inter_agent_communication", "inter_agent_communication_metadata",
		"dynamic_tools_updated", "security_risk_score", "realtime_item":
		// These are known, and hold nothing of the conversation.
	default:
		if payload.Exists() {
			return r, false
		}
		known := readUnwrapped(&r, kind, line)
		return r, known
	}
	return r, true
}

// readUnwrapped reads the oldest format, whose lines are a bare header and bare items.
func readUnwrapped(r *agent.Record, kind string, line gjson.Result) bool {
	switch {
	case kind == "" && line.Get("id").Exists():
		readRolloutHeader(r, line)
	case kind == "":
		return line.Get("record_type").Exists()
	case kind == "message" && line.Get("role").Str == "user":
		jsonl.Items(line.Get("content"), func(block gjson.Result) { readUnwrappedPrompt(r, jsonl.Text(block)) })
	default:
		return readRolloutItem(r, line)
	}
	return true
}

// readUnwrappedPrompt reads user text of the oldest format, which has no events
// to tell a prompt from the context that Codex adds.
func readUnwrappedPrompt(r *agent.Record, text string) {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "<environment_context>") {
		_, untagged, _ := strings.Cut(text, "Current working directory: ")
		untagged, _, _ = strings.Cut(untagged, "\n")
		r.Cwd = cmp.Or(agent.Tagged(text, "cwd"), untagged)
		return
	}
	if strings.HasPrefix(text, shellTag) {
		readShellCommand(r, text)
	} else if !agent.HasAnyPrefix(text, "# AGENTS.md instructions", "<user_instructions>", "<turn_aborted>") {
		r.Say(api.MessagePrompt, withoutEditorContext(text))
	}
}

// withoutEditorContext returns what was typed, without the list of files and tabs that an editor puts before it.
func withoutEditorContext(prompt string) string {
	if !agent.HasAnyPrefix(strings.TrimSpace(prompt), "# Files mentioned by the user", "# Context from my IDE", "# Selected text", "# In app browser") {
		return prompt
	}
	_, request, _ := strings.Cut(prompt, "## My request for Codex:")
	return cmp.Or(strings.TrimSpace(request), prompt)
}

// readShellCommand reads a command that was typed after a "!", and its output.
func readShellCommand(r *agent.Record, text string) {
	r.Say(api.MessageCommand, "!"+agent.Tagged(text, "command"))
	if result := agent.Tagged(text, "result"); result != "" {
		r.Result("", "", result, reportsFailure(result))
	}
}

// reportsFailure reads the lines that Codex puts before a tool's output, since no member says how it went.
func reportsFailure(result string) bool {
	if agent.HasAnyPrefix(result, "Script failed", "apply_patch verification failed", "patch rejected", "aborted") {
		return true
	}
	const maxHead = 200
	head, _, isHeaded := strings.Cut(result[:min(len(result), maxHead)], "Output:")
	if !isHeaded {
		return false
	}
	for line := range strings.Lines(head) {
		if agent.HasAnyPrefix(line, "Exit code: ", "Process exited with code ") {
			return !strings.HasSuffix(line, " 0\n")
		}
	}
	return false
}

func readRolloutHeader(r *agent.Record, header gjson.Result) {
	var root, parent string
	jsonl.Fields(header, func(key string, value gjson.Result) {
		switch key {
		case "id":
			r.Thread = value.Str
		case "session_id":
			root = value.Str
		case "cwd":
			r.Cwd = value.Str
		case "git":
			r.Branch = value.Get("branch").Str
		case "source":
			r.Sidechain = value.Get("subagent").Exists() || value.Get("internal").Exists()
			parent = cmp.Or(parent, value.Get("subagent.thread_spawn.parent_thread_id").Str)
		case "parent_thread_id":
			parent = cmp.Or(value.Str, parent)
		case "forked_from_id":
			r.ForkedFrom = value.Str
		case "history_base":
			r.Base = value.Get("thread_id").Str
			r.BaseEnd = value.Get("end_byte_offset").Int()
		case "subagent_history_start_ordinal":
			r.FirstOwn = value.Int()
		}
	})
	if r.Sidechain {
		r.Owner = cmp.Or(parent, root)
	}
}

func readRolloutEvent(r *agent.Record, event gjson.Result) {
	switch event.Get("type").Str {
	case "task_started":
		r.Window = int(event.Get("model_context_window").Int())
		r.Turn = event.Get("turn_id").Str
	case "user_message":
		r.Say(api.MessagePrompt, withoutEditorContext(event.Get("message").Str))
	case "item_completed":
		if event.Get("item.type").Str == "UserMessage" {
			r.Say(api.MessagePrompt, withoutEditorContext(jsonl.Text(event.Get("item.content"))))
		}
	case "token_count":
		r.Tokens = rolloutTokens(event.Get("info.last_token_usage"))
		r.Total = rolloutTokens(event.Get("info.total_token_usage"))
		r.Remaining = int(event.Get("info.last_token_usage.total_tokens").Int()) // After a compaction it has no parts.
		r.Window = int(event.Get("info.model_context_window").Int())
		// A response has no id here, so it is known by the total that it reached.
		r.Response = fmt.Sprint(r.Total)
	case "thread_rolled_back":
		r.Rollback = int(event.Get("num_turns").Int())
	case "turn_aborted":
		r.Say(api.MessageNotice, agent.Interrupted)
	case "task_complete":
		if failure := event.Get("error.message").Str; failure != "" {
			r.Fail(failure)
		}
	}
}

// rolloutTokens takes the cached tokens out of the input, where Codex counts them.
func rolloutTokens(usage gjson.Result) agent.Tokens {
	read := usage.Get("cached_input_tokens").Int()
	written := usage.Get("cache_write_input_tokens").Int()
	return agent.Tokens{
		Input:      max(usage.Get("input_tokens").Int()-read-written, 0),
		CacheRead:  read,
		CacheWrite: written,
		Output:     usage.Get("output_tokens").Int(),
	}
}

func readRolloutItem(r *agent.Record, item gjson.Result) bool {
	switch kind := item.Get("type").Str; kind {
	case "message":
		readRolloutMessage(r, item)
	case "reasoning":
		r.Say(api.MessageThinking, jsonl.Text(item.Get("summary")))
	case "function_call":
		r.Call(item.Get("name").Str, item.Get("call_id").Str, item.Get("arguments").String())
	case "custom_tool_call":
		r.Call(item.Get("name").Str, item.Get("call_id").Str, item.Get("input").String())
	case "local_shell_call", "web_search_call":
		r.Call(strings.TrimSuffix(kind, "_call"), item.Get("call_id").Str, item.Get("action").Raw)
	case "function_call_output", "custom_tool_call_output":
		text := jsonl.Text(jsonl.Member(item, "output"))
		failed := reportsFailure(text)
		if strings.HasPrefix(text, `{"output":"`) { // An older Codex wraps the output once more.
			failed = gjson.Get(text, "metadata.exit_code").Int() != 0
			text = gjson.Get(text, "output").Str
		}
		r.Result("", item.Get("call_id").Str, text, failed)
	case "additional_tools", "agent_message", "ghost_snapshot", "compaction", "tool_search_call", "tool_search_output",
		"compaction_summary", "compaction_trigger", "context_compaction", "configuration_update", "image_generation_call", "other":
		// These are known, and hold nothing of the conversation.
	default:
		return false
	}
	return true
}

func readRolloutMessage(r *agent.Record, message gjson.Result) {
	role := message.Get("role").Str
	switch {
	case role == "assistant":
		r.Say(api.MessageAnswer, jsonl.Text(message.Get("content")))
	case role == "user" && strings.Contains(message.Raw, "user_shell_command"): // Most are long context, which needs no decoding.
		if text := jsonl.Text(jsonl.Member(message, "content")); strings.HasPrefix(text, shellTag) {
			readShellCommand(r, text)
		}
	}
}
