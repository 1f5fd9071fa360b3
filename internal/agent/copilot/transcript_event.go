package copilot

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/jsonl"
)

// An event is one line of a transcript. A rewind cuts the file short, so the
// events need no chain.
type event struct {
	kind, id   string
	time, data gjson.Result
	bySubagent bool
}

func readEvent(text string) (e event) {
	jsonl.Fields(gjson.Parse(text), func(key string, value gjson.Result) {
		switch key {
		case "type":
			e.kind = value.Str
		case "id":
			e.id = value.Str
		case "timestamp":
			e.time = value
		case "data":
			e.data = value
		case "agentId":
			e.bySubagent = value.Str != ""
		}
	})
	return e
}

func parseRecord(text string) (agent.Record, bool) {
	e := readEvent(text)
	data := e.data
	r := agent.Record{Time: jsonl.Time(e.time), Sidechain: e.bySubagent}
	switch e.kind {
	case "session.start", "session.resume":
		r.Model = data.Get("selectedModel").Str
		r.Cwd = data.Get("context.cwd").Str
		r.Branch = data.Get("context.branch").Str
	case "session.context_changed":
		r.Cwd = data.Get("cwd").Str
		r.Branch = data.Get("branch").Str
		r.Moved = true
	case "session.model_change":
		r.Model = data.Get("newModel").Str
	case "user.message":
		if isTyped(data) {
			r.Say(api.MessagePrompt, data.Get("content").Str)
		}
	case "assistant.message":
		readResponse(&r, data)
	case "session.task_complete":
		r.Say(api.MessageAnswer, data.Get("summary").Str)
	case "tool.user_requested":
		r.Say(api.MessageCommand, "!"+data.Get("arguments.command").Str)
	case "tool.execution_complete":
		output := cmp.Or(data.Get("result.content").Str, data.Get("error.message").Str)
		failed := !data.Get("success").Bool() || data.Get("shellExecution.exitCode").Int() != 0
		r.Result("", data.Get("toolCallId").Str, output, failed)
		r.Sidechain = r.Sidechain || hasParentCall(data)
	case "session.usage_record":
		usage := data.Get("usage")
		r.Response = e.id
		r.Model = usage.Get("model").Str
		r.Tokens = readTokens(usage)
		r.Window = int(usage.Get("maxPromptTokens").Int())
		r.Sidechain = r.Sidechain || hasParentCall(usage)
	case "session.compaction_complete":
		if data.Get("success").Bool() {
			r.Say(api.MessageNotice, agent.Compacted)
			r.Response = e.id
			r.Tokens = readTokens(data.Get("compactionTokensUsed"))
			r.Remaining = int(data.Get("postCompactionTokens").Int())
			r.Window = int(data.Get("tokenLimit").Int())
		}
	case "session.error":
		r.Fail(data.Get("message").Str)
	case "abort":
		r.Say(api.MessageNotice, agent.Interrupted)
	default:
		// Each version adds events to these families, which say nothing of the conversation.
		return r, agent.HasAnyPrefix(e.kind, "session.", "assistant.", "tool", "model.", "permission.", "system.",
			"hook.", "skill.", "subagent.", "mcp.", "external_tool.", "human_response.")
	}
	return r, true
}

func hasParentCall(data gjson.Result) bool { return data.Get("parentToolCallId").Str != "" }

// isTyped is false for what Copilot CLI has written in the user's name.
func isTyped(message gjson.Result) bool {
	source := message.Get("source").Str
	isOwn := source == "system" || strings.HasPrefix(source, "skill-") || strings.HasPrefix(source, "agent-")
	return !isOwn && !message.Get("isAutopilotContinuation").Bool()
}

func readResponse(r *agent.Record, message gjson.Result) {
	r.Model = message.Get("model").Str
	r.Sidechain = r.Sidechain || hasParentCall(message)
	r.Say(api.MessageThinking, message.Get("reasoningText").Str)
	r.Say(api.MessageAnswer, message.Get("content").Str)
	jsonl.Items(message.Get("toolRequests"), func(call gjson.Result) {
		r.Call(call.Get("name").Str, call.Get("toolCallId").Str, call.Get("arguments").String())
	})
}

// readTokens takes the cached tokens out of the input, where Copilot CLI counts them.
func readTokens(usage gjson.Result) agent.Tokens {
	t := agent.Tokens{
		CacheRead:  usage.Get("cacheReadTokens").Int(),
		CacheWrite: usage.Get("cacheWriteTokens").Int(),
		Output:     usage.Get("outputTokens").Int(),
	}
	t.Input = max(usage.Get("inputTokens").Int()-t.CacheRead-t.CacheWrite, 0)
	return t
}

// readMark is [agent.Signals.Mark]. What Copilot CLI calls a turn is one request
// to the model, so its end closes nothing: an answer that calls no tool does.
func readMark(text string) agent.Mark {
	e := readEvent(text)
	data := e.data
	switch e.kind {
	case "user.message":
		return agent.Mark{Begins: isTyped(data), Joins: data.Get("delivery").Str == "steering"}
	case "tool.user_requested":
		return agent.Mark{Begins: true}
	case "tool.execution_complete":
		if data.Get("isUserRequested").Bool() {
			return agent.Mark{Outcome: api.TurnDone}
		}
	case "assistant.message":
		isLastChunk := data.Get("chunkIndex").Int()+1 >= data.Get("chunkCount").Int()
		if isLastChunk && !data.Get("toolRequests.0").Exists() {
			return agent.Mark{Outcome: api.TurnDone}
		}
	case "session.task_complete":
		return agent.Mark{Outcome: api.TurnDone}
	case "abort":
		return agent.Mark{Outcome: api.TurnInterrupted}
	case "session.error":
		return agent.Mark{Outcome: api.TurnFailed, Failure: readFailure(data)}
	}
	return agent.Mark{}
}

func readFailure(data gjson.Result) *api.Failure {
	failure := agent.NewFailure(data.Get("message").Str)
	switch data.Get("errorType").Str {
	case "rate_limit", "quota":
		failure.Kind = api.FailureRateLimit
	case "authentication":
		failure.Kind = api.FailureAuth
	}
	return failure
}
