package codebuddy

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/jsonl"
)

func transcripts() agent.Transcripts {
	return agent.Transcripts{
		Parse:    parseRecord,
		Trees:    []string{"projects"},
		Identify: agent.IdentifyInProjects, Retention: agent.CleanupPeriod,
	}
}

// transcriptLine holds the members of a line whose meaning depends on its type.
type transcriptLine struct {
	kind, role, status, tool, call, title, failure string
	content, thinking, arguments, output           gjson.Result
	injected, compaction, command                  bool
}

func parseRecord(text string) (agent.Record, bool) {
	var r agent.Record
	var line transcriptLine
	jsonl.Fields(gjson.Parse(text), func(key string, value gjson.Result) { line.set(&r, key, value) })
	r.Response = cmp.Or(r.Response, r.ID)
	switch line.kind {
	case "message":
		line.readMessage(&r)
	case "reasoning":
		r.Say(agent.MessageThinking, jsonl.Text(line.thinking))
	case "function_call":
		r.Call(line.tool, line.call, line.arguments.String())
	case "function_call_result":
		r.Result(line.tool, line.call, jsonl.Text(line.output), line.status != "" && line.status != "completed")
	case "custom-title":
		r.Title, r.TitleRank = line.title, agent.TitleCustom
	case "ai-title":
		r.Title, r.TitleRank = line.generatedTitle(), agent.TitleGenerated
	case "topic":
		r.Title, r.TitleRank = line.generatedTitle(), agent.TitleTopic
	case "file-history-snapshot", "summary", "session-meta", "turn-metrics":
		r.ID = "" // these have one, but stand outside the chain
	default:
		return r, false
	}
	return r, true
}

func (l *transcriptLine) set(r *agent.Record, key string, value gjson.Result) {
	switch key {
	case "type":
		l.kind = value.Str
	case "role":
		l.role = value.Str
	case "status":
		l.status = value.Str
	case "name":
		l.tool = value.Str
	case "callId":
		l.call = value.Str
	case "customTitle", "aiTitle", "topic":
		l.title = value.Str
	case "content":
		l.content = value
	case "rawContent":
		l.thinking = value
	case "arguments":
		l.arguments = value
	case "output":
		l.output = value
	case "providerData":
		jsonl.Fields(value, func(key string, value gjson.Result) { l.setProvider(r, key, value) })
	case "message":
		cached := value.Get("usage.cache_read_input_tokens").Int()
		r.Tokens = agent.Tokens{
			Input: max(value.Get("usage.input_tokens").Int()-cached, 0), CacheRead: cached, Output: value.Get("usage.output_tokens").Int(),
		}
	case "id":
		r.ID = value.Str
	case "parentId", "logicalParentId":
		r.Parent = cmp.Or(r.Parent, value.Str)
	case "timestamp":
		r.Time = jsonl.Time(value)
	case "cwd":
		r.Cwd = value.Str
	}
}

func (l *transcriptLine) setProvider(r *agent.Record, key string, value gjson.Result) {
	switch key {
	case "model":
		r.Model = value.Str
	case "messageId":
		r.Response = value.Str
	case "agent":
		l.compaction = l.compaction || value.Str == "compact"
	case "isCompactInternal":
		l.compaction = l.compaction || value.Bool()
	case "isMeta", "teammateMessage":
		l.injected = l.injected || value.Bool() || value.IsObject()
	case "skipRun":
		l.command = value.Bool()
	case "error":
		l.failure = cmp.Or(value.Get("message").Str, value.Str)
	}
}

// generatedTitle is empty for a placeholder.
func (l *transcriptLine) generatedTitle() string {
	if agent.HasAnyPrefix(l.title, "/", "<", "(No content)") {
		return ""
	}
	return l.title
}

func (l *transcriptLine) readMessage(r *agent.Record) {
	text := jsonl.Text(l.content)
	switch {
	case l.compaction && l.role == "assistant":
		r.Say(agent.MessageNotice, agent.Compacted)
	case l.compaction || l.injected:
	case l.failure != "":
		r.Messages = []agent.Message{{Kind: agent.MessageNotice, Text: l.failure, Failed: true}}
	case l.command && strings.HasPrefix(text, "/"):
		r.Say(agent.MessageCommand, text)
	case l.command && !agent.HasAnyPrefix(text, "<command-", "<bash-input>"): // a command's output
	case l.role == "user":
		jsonl.Items(l.content, func(block gjson.Result) { r.SayTyped(jsonl.Text(block)) })
	case l.role == "assistant":
		r.Say(agent.MessageAnswer, text)
	}
}
