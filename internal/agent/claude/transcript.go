package claude

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/jsonl"
)

func transcripts() agent.Transcripts {
	return agent.Transcripts{
		Trees:     []string{"projects"},
		Identify:  agent.IdentifyInProjects,
		Parse:     parseRecord,
		Purges:    true,
		DeletedAt: deletedAt,
		Traces:    traces,
		InUse:     sessionInUse,
	}
}

// deletedAt looks for the empty file that `claude purge` leaves for each
// transcript that it removes. The purge by age leaves none.
func deletedAt(root, name string) time.Time {
	record := fmt.Sprintf("%x", sha256.Sum256([]byte(name)))
	info, err := os.Stat(filepath.Join(root, "state", "deleted-transcripts", record))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func traces(session string) agent.Traces {
	return agent.Traces{
		Files: []string{
			"projects/*/" + session, "file-history/" + session, "session-env/" + session,
			"tasks/" + session, "todos/" + session + "-agent-*.json", "debug/" + session + ".txt",
		},
		Lists: []agent.List{{File: "history.jsonl", Member: "sessionId", LockFolder: "history.jsonl.lock"}},
	}
}

// transcriptLine holds the members of a line whose meaning depends on its type.
// They are gathered in one pass, since a line can be long.
type transcriptLine struct {
	kind       string
	subtype    string
	title      string
	message    gjson.Result
	attachment gjson.Result
	progress   gjson.Result
	injected   bool // Claude Code wrote it in the user's name
	apiError   bool
}

func parseRecord(text string) (agent.Record, bool) {
	var r agent.Record
	var line transcriptLine
	jsonl.Fields(gjson.Parse(text), func(key string, value gjson.Result) { line.set(&r, key, value) })
	switch line.kind {
	case "user":
		line.readUser(&r)
	case "assistant":
		line.readAssistant(&r)
	case "progress":
		r.Detached = r.Parent == "" && restartsContext(line.progress)
	case "attachment":
		r.Detached = r.Parent == "" && restartsContext(line.attachment)
		if line.attachment.Get("type").Str == "queued_command" {
			r.SayTyped(jsonl.Text(line.attachment.Get("prompt")))
		}
	case "system":
		if line.subtype == "compact_boundary" {
			r.Say(api.MessageNotice, agent.Compacted)
			r.Remaining = int(gjson.Get(text, "compactMetadata.postTokens").Int())
		}
	case "relocated":
		r.Moved = true
	case "custom-title":
		r.Title = line.title
		r.TitleRank = agent.TitleCustom
	case "ai-title":
		r.Title = line.title
		r.TitleRank = agent.TitleGenerated
	case "summary", "queue-operation", "last-prompt", "attribution-snapshot", "speculation-accept":
		// These are known, and hold nothing of the conversation.
	default:
		// Each version adds kinds of notes on the session, such as its mode or its
		// worktree. They name the session, and stand outside the chain of its records.
		isNote := line.kind != "" && r.Owner != "" && r.ID == "" && !line.message.Exists()
		return r, isNote || agent.HasAnyPrefix(line.kind, "api-request", "file-history-")
	}
	return r, true
}

func (l *transcriptLine) set(r *agent.Record, key string, value gjson.Result) {
	switch key {
	case "type":
		l.kind = value.Str
	case "subtype":
		l.subtype = value.Str
	case "message":
		l.message = value
	case "attachment":
		l.attachment = value
	case "data":
		l.progress = value
	case "customTitle", "aiTitle":
		l.title = value.Str
	case "isMeta", "isCompactSummary":
		l.injected = l.injected || value.Bool()
	case "origin":
		l.injected = l.injected || !isHuman(value)
	case "promptSource":
		l.injected = l.injected || value.Str == "system"
	case "isApiErrorMessage":
		l.apiError = value.Bool()
	case "uuid":
		r.ID = value.Str
	case "parentUuid", "logicalParentUuid":
		r.Parent = cmp.Or(r.Parent, value.Str)
	case "isSidechain":
		r.Sidechain = value.Bool()
	case "sessionId":
		r.Owner = value.Str
	case "timestamp":
		r.Time = jsonl.Time(value)
	case "cwd", "relocatedCwd":
		r.Cwd = value.Str
	case "gitBranch":
		if value.Str != "HEAD" { // It writes HEAD outside a repository too.
			r.Branch = value.Str
		}
	}
}

// restartsContext reports whether the note of a hook says that the context has begun anew.
func restartsContext(note gjson.Result) bool {
	cause, isStart := strings.CutPrefix(note.Get("hookName").Str, "SessionStart:")
	return isStart && cause != "startup"
}

func isHuman(origin gjson.Result) bool {
	kind := origin.Get("kind").Str
	return kind == "" || kind == "human"
}

func (l *transcriptLine) readUser(r *agent.Record) {
	jsonl.Items(jsonl.Member(l.message, "content"), func(block gjson.Result) {
		var kind, call string
		var content gjson.Result
		var failed bool
		text := block.Str
		jsonl.Fields(block, func(key string, value gjson.Result) {
			switch key {
			case "type":
				kind = value.Str
			case "text":
				text = value.Str
			case "content":
				content = value
			case "tool_use_id":
				call = value.Str
			case "is_error":
				failed = value.Bool()
			}
		})
		if kind == "tool_result" {
			r.TaggedResult("", call, jsonl.Text(content), failed)
			return
		}
		if !l.injected {
			r.SayTyped(text)
		}
		// Older versions write one caveat for all of a session's commands. A plan
		// can be accepted with a cleared context, in the same file.
		if agent.HasAnyPrefix(text, "Caveat: The messages below", "Implement the following plan:") {
			r.Detached = true
		}
	})
}

func (l *transcriptLine) readAssistant(r *agent.Record) {
	var content gjson.Result
	jsonl.Fields(l.message, func(key string, value gjson.Result) {
		switch key {
		case "id":
			r.Response = value.Str
		case "model":
			r.Model = value.Str
		case "content":
			content = value
		case "usage":
			readUsage(r, value)
		}
	})
	r.Response = cmp.Or(r.Response, r.ID)
	isSynthetic := r.Model == "<synthetic>" // No model is named, though one may have begun the text.
	if l.apiError || isSynthetic {
		r.Model = ""
		if text := jsonl.Text(content); l.apiError || isFiller(text) {
			r.Messages = []agent.Message{{Kind: api.MessageNotice, Text: text, Failed: l.apiError}}
			return
		}
	}
	jsonl.Items(content, func(block gjson.Result) {
		switch kind := block.Get("type").Str; {
		case kind == "thinking":
			r.Say(api.MessageThinking, block.Get("thinking").Str)
		case strings.HasSuffix(kind, "tool_use"):
			r.Call(block.Get("name").Str, block.Get("id").Str, block.Get("input").Raw)
		case kind == "advisor_tool_result":
			if advice := jsonl.Text(block.Get("content")); advice != "" {
				r.Result("advisor", block.Get("tool_use_id").Str, advice, false)
			}
		default:
			r.Say(api.MessageAnswer, jsonl.Text(block))
		}
	})
}

// isFiller reports whether Claude Code wrote a text in the place of an answer.
func isFiller(text string) bool {
	return text == "" || agent.HasAnyPrefix(text, "No response requested", "(no content)", "[Request interrupted", "API Error")
}

// readUsage reads a response's tokens. The API may have taken several steps for
// it, of which the totals leave out an advisor's and a compaction's.
func readUsage(r *agent.Record, usage gjson.Result) {
	var steps gjson.Result
	r.Tokens, steps = readTokens(usage)
	jsonl.Items(steps, func(step gjson.Result) {
		tokens, _ := readTokens(step)
		switch step.Get("type").Str {
		case "advisor_message", "compaction":
			r.Aside = append(r.Aside, agent.ModelTokens{Model: step.Get("model").Str, Tokens: tokens})
		case "message":
			r.Remaining = int(tokens.Sum()) // The totals count the context once for each step.
		}
	})
}

func readTokens(usage gjson.Result) (tokens agent.Tokens, steps gjson.Result) {
	jsonl.Fields(usage, func(key string, value gjson.Result) {
		switch key {
		case "input_tokens":
			tokens.Input = value.Int()
		case "output_tokens":
			tokens.Output = value.Int()
		case "cache_read_input_tokens":
			tokens.CacheRead = value.Int()
		case "cache_creation_input_tokens":
			tokens.CacheWrite = value.Int()
		case "iterations":
			steps = value
		}
	})
	return tokens, steps
}
