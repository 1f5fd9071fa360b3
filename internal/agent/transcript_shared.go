package agent

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/text/jsonl"
)

// What follows is for adapters: the conventions that several agents' transcripts share.

// The ranks of a title.
const (
	TitleTopic = iota + 1
	TitleGenerated
	TitleCustom
)

// Compacted is the notice that stands where a conversation was summarised.
const Compacted = "Conversation compacted"

// UsualRetention is how long the agents that delete transcripts keep them by default.
const UsualRetention = 30 * 24 * time.Hour

// IdentifyInProjects is [Transcripts.Identify] for projects/PROJECT/ID.jsonl, with
// subagents below projects/PROJECT/ID/subagents or, earlier, beside the sessions.
func IdentifyInProjects(file string) (Source, bool) {
	parts := strings.Split(file, "/")
	name, ok := strings.CutSuffix(path.Base(file), ".jsonl")
	subagent := strings.HasPrefix(name, "agent-")
	switch {
	case !ok:
		return Source{}, false
	case len(parts) == 3 && subagent:
		return Source{Subagent: true}, true
	case len(parts) == 3:
		return Source{Session: name}, true
	case len(parts) > 4 && parts[3] == "subagents" && subagent:
		return Source{Session: parts[2], Subagent: true}, true
	}
	return Source{}, false
}

// CleanupPeriod is [Transcripts.Retention] for a settings.json with cleanupPeriodDays.
func CleanupPeriod(root string) time.Duration {
	settings, _ := os.ReadFile(filepath.Join(root, "settings.json"))
	if days := gjson.GetBytes(settings, "cleanupPeriodDays").Int(); days > 0 {
		return time.Duration(min(days, 36500)) * 24 * time.Hour
	}
	return UsualRetention
}

// SayTyped adds a block of user text as what it is: a prompt, a command in its
// tags, an interrupt, or injected context, which is dropped.
func (r *Record) SayTyped(text string) {
	text = strings.TrimSpace(text)
	for _, tag := range []string{"system-reminder", "ide_opened_file", "ide_selection"} {
		for strings.HasPrefix(text, "<"+tag) {
			_, text, _ = strings.Cut(text, "</"+tag+">")
			text = strings.TrimSpace(text)
		}
	}
	switch {
	case HasAnyPrefix(text, "<command-name>", "<command-message>"):
		r.Say(MessageCommand, strings.TrimSpace(Tagged(text, "command-name")+" "+Tagged(text, "command-args")))
	case strings.HasPrefix(text, "<bash-input>"):
		r.Say(MessageCommand, "!"+Tagged(text, "bash-input"))
	case strings.HasPrefix(text, "[Request interrupted by user"):
		r.Say(MessageNotice, "Interrupted")
	case !HasAnyPrefix(text, "<local-command-", "<task-notification>", "<bash-stdout>", "<bash-stderr>",
		"<system-reminder", "<ide_", "<user-prompt-submit-hook>", "<teammate-message", "Caveat: The messages below"):
		r.Say(MessagePrompt, text)
	}
}

// Call adds a tool call whose input is JSON or free text.
func (r *Record) Call(tool, id, input string) {
	r.Messages = append(r.Messages, Message{Kind: MessageToolCall, Tool: tool, CallID: id, Input: input, Text: layOut(input)})
}

// Result adds a tool's result.
func (r *Record) Result(tool, id, text string, failed bool) {
	r.Messages = append(r.Messages, Message{Kind: MessageToolResult, Tool: tool, CallID: id, Text: text, Failed: failed})
}

// layOut gives the main argument bare, then the others by name, a line each.
func layOut(input string) string {
	if !strings.HasPrefix(input, "{") {
		return input
	}
	var lines []string
	hasMain := false
	jsonl.Fields(gjson.Parse(input), func(key string, value gjson.Result) {
		text := flatten(value, 0)
		if !hasMain && slices.Contains([]string{"command", "cmd", "file_path", "pattern", "query", "url"}, key) {
			lines, hasMain = slices.Insert(lines, 0, text), true
		} else {
			lines = append(lines, key+": "+text)
		}
	})
	return cmp.Or(strings.Join(lines, "\n"), input)
}

func flatten(value gjson.Result, depth int) string {
	if value.Type != gjson.JSON || depth > 4 {
		return value.String()
	}
	var parts []string
	value.ForEach(func(_, item gjson.Result) bool {
		parts = append(parts, flatten(item, depth+1))
		return true
	})
	return strings.Join(parts, " ")
}

// Tagged returns the text inside the first <tag>.
func Tagged(text, tag string) string {
	_, text, _ = strings.Cut(text, "<"+tag+">")
	text, _, _ = strings.Cut(text, "</"+tag+">")
	return strings.TrimSpace(text)
}

// HasAnyPrefix reports whether text begins with one of the prefixes.
func HasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
