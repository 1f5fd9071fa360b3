package gemini

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/jsonl"
)

// Gemini CLI's file is a log of edits to what the model is shown. A message is
// written again whenever it gains a part, a failed turn is taken back, and a
// compression writes copies of what it keeps. Retelling gives what happened:
// each thing once, in order, and as rewound only what a person took back.

const (
	foldersHeading = "- **Workspace Directories:**\n  - "
	shellPreface   = "I ran the following shell command:\n```sh\n"
	shellDivider   = "\n```\n\nThis produced the following result:\n```\n"
)

// A replay is a log as far as it has been read.
type replay struct {
	tell func(agent.Retold)
	// told has the ids of messages, and of their parts, that need no more telling.
	told map[part]bool
	// prompts are those that stand.
	prompts []prompt
	// copied has the text of each copy of a prompt, by the copy's id.
	copied map[string]string
	// held are the last messages, if they may yet prove to be copies.
	held []gjson.Result
	// inTurn is true until the last prompt is answered, or has been taken back by Gemini CLI itself.
	inTurn bool
	// restarted is true if the conversation was set up again just before the held messages.
	restarted bool
}

type part struct{ kind, id string }

type prompt struct{ id, text string }

func retell(file *io.SectionReader, tell func(agent.Retold)) error {
	r := replay{tell: tell, told: map[part]bool{}, copied: map[string]string{}}
	err := new(jsonl.Scanner).Forward(file, 0, file.Size(), func(line jsonl.Line) bool {
		if line.Fault() == "" {
			r.read(gjson.ParseBytes(line.Bytes))
		}
		return true
	})
	r.tellHeld()
	return err
}

func (r *replay) read(line gjson.Result) {
	var first string
	var value gjson.Result
	line.ForEach(func(key, member gjson.Result) bool {
		first, value = key.Str, member
		return false
	})
	switch first {
	case "$set":
		r.set(value)
	case "$patch":
		r.patch(value)
	case "$rewindTo":
		r.tellHeld()
		r.rewind(value.Str)
	case "sessionId":
		r.tellHeld()
		r.begin(line)
	default:
		r.take(line)
	}
}

func (r *replay) begin(header gjson.Result) {
	line := agent.Retold{Time: jsonl.Time(header.Get("startTime")), Title: header.Get("summary").Str}
	if header.Get("kind").Str == "subagent" {
		line.Subagent = header.Get("sessionId").Str
	}
	r.tell(line)
	jsonl.Items(header.Get("messages"), r.take)
}

func (r *replay) set(facts gjson.Result) {
	if facts.Get("sessionId").Exists() {
		r.tellHeld()
		r.restarted = true
	}
	if title := facts.Get("summary").Str; title != "" {
		r.tellHeld()
		r.tell(agent.Retold{Title: title})
	}
}

// take holds a message back if it could be a copy. Only the patch after it tells.
func (r *replay) take(message gjson.Result) {
	r.held = append(r.held, message)
	if message.Get("type").Str != "user" && !isMadeUpAnswer(message) {
		r.tellHeld()
	}
}

// isMadeUpAnswer reports whether Gemini CLI wrote a message in the model's name.
func isMadeUpAnswer(message gjson.Result) bool {
	return message.Get("type").Str == "gemini" && !message.Get("model").Exists()
}

func (r *replay) tellHeld() {
	for _, message := range r.held {
		r.tellMessage(message)
	}
	r.held = nil
	r.restarted = false
}

// patch drops the held messages that replace those which a patch removes. Its
// updates only repeat or shorten what has been told.
func (r *replay) patch(edit gjson.Result) {
	removed := map[string]bool{}
	jsonl.Items(edit.Get("removeIds"), func(id gjson.Result) { removed[id.Str] = true })
	start := len(r.held)
	for start > 0 && len(removed) > 0 && !removed[r.held[start-1].Get("id").Str] {
		start--
	}
	copies := r.held[start:]
	if !slices.ContainsFunc(copies, isMadeUpAnswer) {
		r.tellHeld()
		r.inTurn = r.inTurn && len(removed) == 0
		return
	}
	isCompression := r.restarted
	r.held = r.held[:start]
	r.tellHeld()
	for _, message := range copies {
		r.copied[message.Get("id").Str] = message.Get("content.0.text").Str
	}
	if isCompression {
		line := agent.Retold{Time: jsonl.Time(copies[0].Get("timestamp"))}
		line.Say(api.MessageNotice, agent.Compacted)
		r.tell(line)
	}
}

// rewind takes back the prompts from a message on, unless this is the end of a turn that was cut short.
func (r *replay) rewind(id string) {
	if r.inTurn {
		r.inTurn = false
		return
	}
	for i, p := range slices.Backward(r.prompts) {
		if p.id == id || p.text == r.copied[id] {
			r.tell(agent.Retold{Rollback: len(r.prompts) - i})
			r.prompts = r.prompts[:i]
			return
		}
	}
}

// markTold counts a part as told, and reports whether it was not before.
func (r *replay) markTold(kind, id string) (isNew bool) {
	key := part{kind, id}
	if r.told[key] {
		return false
	}
	r.told[part{kind, strings.Clone(id)}] = true // The id is a piece of a line, which may be long.
	return true
}

func (r *replay) tellMessage(message gjson.Result) {
	line := agent.Retold{Time: jsonl.Time(message.Get("timestamp"))}
	kind := message.Get("type").Str
	if kind != "gemini" { // A response is written again whenever it gains a part.
		if isNew := r.markTold("message", message.Get("id").Str); !isNew {
			return
		}
	}
	switch {
	case kind == "gemini":
		r.readResponse(&line, message)
	case kind == "user":
		r.readUser(&line, message)
	case kind == "error":
		line.Outcome = api.TurnFailed
		line.Failure = describeError(jsonl.Text(message.Get("content")))
		r.inTurn = false
	case kind == "info" && isCancellation(message.Get("content").Str):
		line.Outcome = api.TurnInterrupted
	}
	if len(line.Messages) > 0 || line.Outcome != "" || line.Cwd != "" || line.Tokens != (agent.Tokens{}) {
		r.tell(line)
	}
}

func isCancellation(notice string) bool {
	return agent.HasAnyPrefix(notice, "Request cancelled.", "User cancelled the request.", "Agent execution stopped")
}

// describeError takes the message out of the JSON in which an API's error comes.
func describeError(text string) string {
	body, isOfAPI := strings.CutPrefix(text, "[API Error: ")
	if !isOfAPI || len(body) > maxHead {
		return text
	}
	failure := gjson.Get(body, "error")
	if message := failure.Get("message").Str; message != "" {
		return strings.TrimSpace(failure.Get("code").String() + " " + message)
	}
	return text
}

func (r *replay) readUser(line *agent.Retold, message gjson.Result) {
	var texts []string
	content := message.Get("content")
	// What was typed stands apart if files or a command's text were put in for the model.
	if typed := message.Get("displayContent"); typed.Exists() {
		content = typed
	}
	hasResults := false
	jsonl.Items(content, func(item gjson.Result) {
		if response := item.Get("functionResponse"); response.Exists() {
			hasResults = true
			r.readResult(line, response, false)
		} else if text := jsonl.Text(item); !isInjected(text) {
			texts = append(texts, text)
		} else if _, folders, ok := strings.Cut(text, foldersHeading); ok {
			line.Cwd, _, _ = strings.Cut(folders, "\n")
		}
	})
	text := strings.TrimSpace(strings.Join(texts, "\n"))
	if text == "" || hasResults {
		return
	}
	line.Begins = true
	if shell, isShell := strings.CutPrefix(text, shellPreface); isShell {
		command, output, _ := strings.Cut(shell, shellDivider)
		line.Say(api.MessageCommand, "!"+command)
		line.Result("shell", "", strings.TrimSuffix(output, "\n```"), false)
		line.Outcome = api.TurnDone
		return
	}
	line.Say(api.MessagePrompt, text)
	r.prompts = append(r.prompts, prompt{message.Get("id").Str, text})
	r.inTurn = true
}

// isInjected reports whether Gemini CLI wrote this text in the user's name.
func isInjected(text string) bool {
	return text == "Please continue." || agent.HasAnyPrefix(text,
		"<session_context>", "<hook_context>", "<state_snapshot>", "System: Potential loop", "System: Please continue",
		"Here is the user's editor context", "Here is a summary of changes in the user's editor context")
}

func (r *replay) readResponse(line *agent.Retold, message gjson.Result) {
	id := message.Get("id").Str
	if isMadeUpAnswer(message) {
		// An empty one stands for a model that had nothing to add to a tool's result.
		if jsonl.Text(message.Get("content")) == "" && r.inTurn {
			line.Outcome = api.TurnDone
			r.inTurn = false
		}
		return
	}
	line.Model = message.Get("model").Str
	calls := message.Get("toolCalls")
	if isNew := r.markTold("message", id); isNew {
		jsonl.Items(message.Get("thoughts"), func(thought gjson.Result) {
			line.Say(api.MessageThinking, strings.TrimSpace(thought.Get("subject").Str+"\n"+thought.Get("description").Str))
		})
		line.Say(api.MessageAnswer, jsonl.Text(message.Get("content")))
		// Any calls come in the next line, and open the turn again.
		if !calls.Exists() {
			line.Outcome = api.TurnDone
			r.inTurn = false
		}
	}
	if used := message.Get("tokens"); used.IsObject() {
		if isNew := r.markTold("tokens", id); isNew {
			line.Tokens = readTokens(used)
			line.Response = id
		}
	}
	jsonl.Items(calls, func(call gjson.Result) { r.readCall(line, call) })
}

func (r *replay) readCall(line *agent.Retold, call gjson.Result) {
	id := call.Get("id").Str
	if isNew := r.markTold("call", id); isNew {
		line.Call(call.Get("name").Str, id, call.Get("args").Raw)
		r.inTurn = true
	}
	jsonl.Items(call.Get("result"), func(item gjson.Result) {
		if response := item.Get("functionResponse"); response.Exists() {
			r.readResult(line, response, call.Get("status").Str != "success")
		}
	})
}

func (r *replay) readResult(line *agent.Retold, response gjson.Result, failed bool) {
	id := response.Get("id").Str
	if isNew := r.markTold("result", id); !isNew {
		return
	}
	body := response.Get("response")
	failure := body.Get("error").String()
	text := cmp.Or(body.Get("output").String(), failure, body.Raw)
	if inner, isWrapped := strings.CutPrefix(text, "<untrusted_context>\n"); isWrapped {
		text = strings.TrimSuffix(inner, "\n</untrusted_context>")
	}
	line.Result(response.Get("name").Str, id, text, failed || failure != "")
}

// readTokens takes the cached tokens out of the input, where Gemini counts them.
func readTokens(used gjson.Result) agent.Tokens {
	cached := used.Get("cached").Int()
	return agent.Tokens{
		Input:     max(used.Get("input").Int()+used.Get("tool").Int()-cached, 0),
		CacheRead: cached,
		Output:    used.Get("output").Int() + used.Get("thoughts").Int(),
	}
}
