package pi

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/jsonl"
)

// A session is sessions/--FOLDER--/TIME_ID.jsonl. Its lines are a tree: each
// names its parent, and going back to a prompt begins a branch.

// queueDelay is longer than pi takes to record a prompt that did not have to wait.
const queueDelay = 20 * time.Millisecond

// transcripts says where pi's transcripts are, and how to read them.
func transcripts() agent.Transcripts {
	return agent.Transcripts{Trees: []string{"sessions"}, Identify: identify, Parse: parseRecord, Candidates: finder().Candidates}
}

func identify(file string) (agent.Source, bool) {
	id, began := readName(path.Base(file))
	return agent.Source{Session: id}, !began.IsZero() && strings.Count(file, "/") == 2
}

// readName reads a name such as 2026-01-05T10-00-00-000Z_ID.jsonl. The time is zero for any other.
func readName(file string) (id string, began time.Time) {
	name, isJSONL := strings.CutSuffix(file, ".jsonl")
	stamp, id, _ := strings.Cut(name, "_")
	lastDash := strings.LastIndex(stamp, "-")
	if !isJSONL || id == "" || lastDash < 0 {
		return "", time.Time{}
	}
	began, _ = time.Parse("2006-01-02T15-04-05.000Z", stamp[:lastDash]+"."+stamp[lastDash+1:])
	return id, began
}

// findTranscript is [agent.Resuming.Transcript].
func findTranscript(home, session string) string {
	names, _ := fs.Glob(os.DirFS(home), "sessions/*/*.jsonl")
	for _, name := range names {
		if source, ok := identify(name); ok && source.Session == session {
			return filepath.Join(home, name)
		}
	}
	return ""
}

// findSession is [agent.Signals.Session]. A new session has no file until its first answer.
func findSession(home string, pid int) (id, transcript string) { return finder().Find(home, pid) }

func finder() agent.SessionFinder {
	return agent.SessionFinder{Command: "pi", Written: writtenSessions}
}

func writtenSessions(home, folder string, since time.Time) (sessions []agent.FolderSession) {
	name := "--" + strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimPrefix(folder, "/")) + "--"
	for _, session := range agent.WrittenIn(filepath.Join(home, "sessions", name), since) {
		session.ID, session.Began = readName(filepath.Base(session.Transcript))
		if !session.Began.IsZero() {
			sessions = append(sessions, session)
		}
	}
	return sessions
}

func parseRecord(text string) (agent.Record, bool) {
	var r agent.Record
	var kind string
	var message gjson.Result
	jsonl.Fields(gjson.Parse(text), func(key string, value gjson.Result) {
		switch key {
		case "type":
			kind = value.Str
		case "id":
			r.ID = value.Str
		case "parentId":
			r.Parent = value.Str
		case "timestamp":
			r.Time = jsonl.Time(value)
		case "cwd":
			r.Cwd = value.Str
		case "modelId":
			r.Model = value.Str
		case "name":
			r.Title = value.Str
			r.TitleRank = agent.TitleCustom
		case "message":
			message = value
		}
	})
	switch kind {
	case "session":
		r.ID = "" // It is the session's, and stands outside the tree.
	case "message":
		readMessage(&r, message)
	case "compaction":
		r.Say(api.MessageNotice, agent.Compacted)
	case "model_change", "thinking_level_change", "session_info", "branch_summary", "label", "custom", "custom_message":
	default:
		return r, false
	}
	return r, true
}

func readMessage(r *agent.Record, message gjson.Result) {
	switch message.Get("role").Str {
	case "user":
		r.Say(api.MessagePrompt, asTyped(jsonl.Text(message.Get("content"))))
	case "assistant":
		readResponse(r, message)
	case "toolResult":
		r.Result(message.Get("toolName").Str, message.Get("toolCallId").Str, jsonl.Text(message.Get("content")), message.Get("isError").Bool())
	case "bashExecution":
		r.Say(api.MessageCommand, "!"+message.Get("command").Str)
		r.Result("bash", "", message.Get("output").Str, message.Get("exitCode").Int() != 0)
	}
}

// asTyped puts back the command in whose place pi has put a skill's text.
func asTyped(prompt string) string {
	skill, isSkill := strings.CutPrefix(prompt, `<skill name="`)
	name, _, _ := strings.Cut(skill, `"`)
	_, rest, isWhole := strings.Cut(skill, "\n</skill>")
	if !isSkill || !isWhole {
		return prompt
	}
	return strings.TrimSpace("/skill:" + name + " " + strings.TrimSpace(rest))
}

func readResponse(r *agent.Record, message gjson.Result) {
	r.Model = message.Get("model").Str
	// A fork repeats both the id, which is short, and the time.
	r.Response = r.ID + message.Get("timestamp").Raw
	usage := message.Get("usage")
	r.Tokens = agent.Tokens{
		Input:      usage.Get("input").Int(),
		CacheRead:  usage.Get("cacheRead").Int(),
		CacheWrite: usage.Get("cacheWrite").Int(),
		Output:     usage.Get("output").Int(),
	}
	jsonl.Items(message.Get("content"), func(block gjson.Result) {
		switch block.Get("type").Str {
		case "text":
			r.Say(api.MessageAnswer, block.Get("text").Str)
		case "thinking":
			r.Say(api.MessageThinking, block.Get("thinking").Str)
		case "toolCall":
			r.Call(block.Get("name").Str, block.Get("id").Str, block.Get("arguments").Raw)
		}
	})
	switch message.Get("stopReason").Str {
	case "error":
		r.Fail(failureOf(message))
	case "aborted":
		r.Say(api.MessageNotice, agent.Interrupted)
	}
}

func failureOf(message gjson.Result) string {
	return cmp.Or(message.Get("errorMessage").Str, "the request failed")
}

// readMark is [agent.Signals.Mark]. A failure that pi tries again is opened again by the answer.
func readMark(text string) agent.Mark {
	line := gjson.Parse(text)
	message := line.Get("message")
	switch message.Get("role").Str {
	case "user":
		waited := jsonl.Time(line.Get("timestamp")).Sub(jsonl.Time(message.Get("timestamp")))
		return agent.Mark{Begins: true, Joins: waited > queueDelay}
	case "bashExecution":
		return agent.Mark{Begins: true, Outcome: api.TurnDone}
	}
	switch message.Get("stopReason").Str {
	case "stop", "length":
		return agent.Mark{Outcome: api.TurnDone}
	case "aborted":
		return agent.Mark{Outcome: api.TurnInterrupted}
	case "error":
		return agent.Mark{Outcome: api.TurnFailed, Failure: agent.NewFailure(failureOf(message))}
	}
	return agent.Mark{}
}
