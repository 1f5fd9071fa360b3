package agent

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/jsonl"
)

// Message is one piece of a conversation. Injected context, and the copies
// that transcripts hold of each message, are not messages.
type Message struct {
	Kind api.MessageKind
	// Text is as the transcript has it, control codes included. For a tool
	// call it is the input laid out for people, the main argument first.
	Text string
	// Tool is the tool's name. Not every agent repeats it in the result:
	// match that to its call by CallID.
	Tool   string
	CallID string
	// Input is a tool call's input as the agent wrote it, usually JSON.
	Input string
	// Failed marks a tool result or notice that reports an error.
	Failed bool
	// Saved is set if Text only begins a tool's result. It is the path that the agent gave the whole.
	Saved string `json:"-"`
}

// The ranks of a title, lowest first.
const (
	TitleTopic = iota + 1
	TitleGenerated
	TitleCustom
)

// The notices that read the same for every agent.
const (
	Compacted   = "Conversation compacted"
	Interrupted = "Interrupted"
)

// Record is what one line of a transcript says. Most lines leave most of it zero.
type Record struct {
	Time     time.Time
	Messages []Message

	Cwd string
	// Moved marks a Cwd that the session itself has moved to. Any other may be where a command went.
	Moved  bool
	Branch string
	Model  string
	// Title replaces an earlier one of the same or a lower TitleRank.
	Title     string
	TitleRank int

	// Tokens is what one response used. A later record with the same Response
	// corrects it. Some agents state a running Total: see [Meter].
	Tokens   Tokens
	Total    Tokens
	Response string
	// Aside is what the response used beyond Tokens, such as to ask an advisor.
	Aside []ModelTokens
	// Window is the most tokens that the model takes, if the record says.
	Window int
	// Remaining is the size of the conversation, in a record that tells it apart from any response.
	Remaining int

	// ID and Parent chain records into a tree. A prompt whose Parent is not the
	// record before it has rewound the conversation.
	ID     string
	Parent string
	// Detached marks a record at which the chain begins anew, or which any later
	// command may name as its parent. Neither drops what came before.
	Detached bool
	// Turn is the agent's id for the turn that this record begins, if it forks by turns.
	Turn string
	// Rollback is a number of prompts that this record takes back.
	Rollback int
	// Sidechain marks a subagent's record, and Owner is the session it works for.
	Sidechain bool
	Owner     string
	// Thread is set by a header. A fork may repeat those of its ancestors.
	Thread string
	// ForkedFrom is the thread that a header's own began as a fork of.
	ForkedFrom string
	// Base is the [Source.Part] whose first BaseEnd bytes come before this file.
	Base    string
	BaseEnd int64
	// Ordinal numbers records. Those below the header's FirstOwn are inherited.
	Ordinal  int64
	FirstOwn int64
}

// ContextUsed is the size of the conversation as of the record, or 0 if that does not say.
func (r *Record) ContextUsed() int {
	return max(0, cmp.Or(r.Remaining, int(r.Tokens.Sum())))
}

// Say adds a message, unless it has no text.
func (r *Record) Say(kind api.MessageKind, text string) {
	if text != "" {
		r.Messages = append(r.Messages, Message{Kind: kind, Text: text})
	}
}

// Fail adds a notice of an error.
func (r *Record) Fail(text string) {
	r.Messages = append(r.Messages, Message{Kind: api.MessageNotice, Text: text, Failed: true})
}

// Call adds a tool call whose input is JSON or free text.
func (r *Record) Call(tool, id, input string) {
	r.Messages = append(r.Messages, Message{Kind: api.MessageToolCall, Tool: tool, CallID: id, Input: input, Text: describeInput(input)})
}

// Result adds a tool's result.
func (r *Record) Result(tool, id, text string, failed bool) {
	r.Messages = append(r.Messages, Message{Kind: api.MessageToolResult, Tool: tool, CallID: id, Text: text, Failed: failed})
}

// describeInput lays a tool's input out for people: the main argument bare, and
// then the others by name, a line each.
func describeInput(input string) string {
	if !isSafeObject(input) {
		return input
	}
	var lines []string
	hasMain := false
	jsonl.Fields(gjson.Parse(input), func(name string, value gjson.Result) {
		text := flatten(value, 0)
		if hasMain || !isMainArgument(name) {
			lines = append(lines, name+": "+text)
			return
		}
		lines = slices.Insert(lines, 0, text)
		hasMain = true
	})
	return cmp.Or(strings.Join(lines, "\n"), input)
}

func isMainArgument(name string) bool {
	return slices.Contains([]string{"command", "cmd", "file_path", "pattern", "query", "url"}, name)
}

// maxFlattenDepth bounds the work on a value that nests without end.
const maxFlattenDepth = 4

// flatten returns the scalars within a value, with spaces between them.
// In a list of objects, such as tasks or options, each has a line.
func flatten(value gjson.Result, depth int) string {
	if value.Type != gjson.JSON || depth > maxFlattenDepth {
		return value.String()
	}
	var text strings.Builder
	value.ForEach(func(_, item gjson.Result) bool {
		if text.Len() > 0 && value.IsArray() && item.IsObject() {
			text.WriteByte('\n')
		} else if text.Len() > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(flatten(item, depth+1))
		return true
	})
	return text.String()
}
