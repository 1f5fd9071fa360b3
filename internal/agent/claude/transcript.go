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
	case "attachment":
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
	case "summary", "queue-operation", "last-prompt", "progress", "cost-state", "mode", "permission-mode",
		"agent-name", "atis-latch", "tools-used", "call-started", "declined-call", "tag", "pr-link":
		// These are known, and hold nothing of the conversation.
	default:
		return r, agent.HasAnyPrefix(line.kind, "api-request", "file-history-")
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

func isHuman(origin gjson.Result) bool {
	kind := origin.Get("kind").Str
	return kind == "" || kind == "human"
}

func (l *transcriptLine) readUser(r *agent.Record) {
	jsonl.Items(l.message.Get("content"), func(block gjson.Result) {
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
			r.Result("", call, jsonl.Text(content), failed)
		} else if !l.injected {
			r.SayTyped(text)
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
			r.Tokens = agent.Tokens{
				Input:      value.Get("input_tokens").Int(),
				Output:     value.Get("output_tokens").Int(),
				CacheRead:  value.Get("cache_read_input_tokens").Int(),
				CacheWrite: value.Get("cache_creation_input_tokens").Int(),
			}
		}
	})
	r.Response = cmp.Or(r.Response, r.ID)
	if l.apiError || r.Model == "<synthetic>" {
		// Claude Code wrote this itself, and no model did.
		r.Model = ""
		r.Messages = []agent.Message{{Kind: api.MessageNotice, Text: jsonl.Text(content), Failed: l.apiError}}
		return
	}
	jsonl.Items(content, func(block gjson.Result) {
		switch kind := block.Get("type").Str; {
		case kind == "thinking":
			r.Say(api.MessageThinking, block.Get("thinking").Str)
		case strings.HasSuffix(kind, "tool_use"):
			r.Call(block.Get("name").Str, block.Get("id").Str, block.Get("input").Raw)
		default:
			r.Say(api.MessageAnswer, jsonl.Text(block))
		}
	})
}
