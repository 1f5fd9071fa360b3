package codebuddy

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/jsonl"
)

func transcripts() agent.Transcripts {
	return agent.Transcripts{
		Trees:    []string{"projects"},
		Identify: agent.IdentifyInProjects,
		Parse:    parseRecord,
		Purges:   true,
		Traces:   traces,
	}
}

func traces(session string) agent.Traces {
	return agent.Traces{Files: []string{"projects/*/" + session, "projects/*/" + session + ".meta.json", "file-history/" + session}}
}

// transcriptLine holds the members of a line whose meaning depends on its type.
// They are gathered in one pass, since a line can be long.
type transcriptLine struct {
	kind  string
	title string

	role       string
	content    gjson.Result
	thinking   gjson.Result
	failure    string
	injected   bool // CodeBuddy wrote it in the user's name
	compaction bool
	command    bool // it is a typed command, or the output of one

	tool      string
	call      string
	status    string
	arguments gjson.Result
	output    gjson.Result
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
		r.Say(api.MessageThinking, jsonl.Text(line.thinking))
	case "function_call":
		r.Call(line.tool, line.call, line.arguments.String())
	case "function_call_result":
		failed := line.status != "" && line.status != "completed"
		r.TaggedResult(line.tool, line.call, jsonl.Text(line.output), failed)
	case "custom-title":
		r.Title = line.title
		r.TitleRank = agent.TitleCustom
	case "ai-title":
		r.Title = line.generatedTitle()
		r.TitleRank = agent.TitleGenerated
	case "topic":
		r.Title = line.generatedTitle()
		r.TitleRank = agent.TitleTopic
	case "file-history-snapshot", "summary", "session-meta", "turn-metrics", "goal-result", "goal-progress":
		r.ID = "" // These have an id, but stand outside the chain.
	case "resend-fork-notice":
		// It is a link in the chain, and says nothing.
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
		r.Tokens = readTokens(value.Get("usage"))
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

// readTokens takes the cached tokens out of the input, where CodeBuddy counts them.
func readTokens(usage gjson.Result) agent.Tokens {
	cached := usage.Get("cache_read_input_tokens").Int()
	return agent.Tokens{
		Input:     max(usage.Get("input_tokens").Int()-cached, 0),
		CacheRead: cached,
		Output:    usage.Get("output_tokens").Int(),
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
		r.Say(api.MessageNotice, agent.Compacted)
	case l.compaction || l.injected:
		// Nobody said this in the conversation.
	case l.failure != "":
		r.Fail(l.failure)
	case l.command && strings.HasPrefix(text, "/"):
		r.Say(api.MessageCommand, text)
	case l.command && !agent.HasAnyPrefix(text, "<command-", "<bash-"):
		// This is the output of a command of CodeBuddy's own.
	case l.role == "user":
		jsonl.Items(l.content, func(block gjson.Result) { r.SayTyped(jsonl.Text(block)) })
	case l.role == "assistant":
		r.Say(api.MessageAnswer, text)
	}
}
