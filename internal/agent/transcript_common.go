package agent

import (
	"path"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
)

// This file holds the conventions that the transcripts of several agents share.

// IdentifyInProjects is [Transcripts.Identify] for projects/PROJECT/ID.jsonl.
// Subagents are below projects/PROJECT/ID/subagents, or in older versions
// beside the sessions.
func IdentifyInProjects(file string) (Source, bool) {
	name, isJSONL := strings.CutSuffix(path.Base(file), ".jsonl")
	if !isJSONL {
		return Source{}, false
	}
	parts := strings.Split(file, "/")
	inProject := len(parts) == 3
	inSubagents := len(parts) > 4 && parts[3] == "subagents"
	isSubagent := strings.HasPrefix(name, "agent-")
	switch {
	case inProject && isSubagent:
		return Source{Subagent: true}, true
	case inProject:
		return Source{Session: name}, true
	case inSubagents && isSubagent:
		return Source{Session: parts[2], Subagent: true}, true
	}
	return Source{}, false
}

// SayTyped adds a block of user text as what it is: a prompt, a command in its
// tags, an interrupt, or injected context, which is dropped.
func (r *Record) SayTyped(text string) {
	text = trimLeadingContext(text)
	switch {
	case HasAnyPrefix(text, "<command-name>", "<command-message>"):
		command := Tagged(text, "command-name") + " " + Tagged(text, "command-args")
		r.Say(api.MessageCommand, strings.TrimSpace(command))
	case strings.HasPrefix(text, "<bash-input>"):
		r.Say(api.MessageCommand, "!"+Tagged(text, "bash-input"))
	case strings.HasPrefix(text, "[Request interrupted by user"):
		r.Say(api.MessageNotice, Interrupted)
	case !isInjected(text):
		r.Say(api.MessagePrompt, text)
	}
}

// trimLeadingContext drops the tags that an agent puts before what a person typed.
func trimLeadingContext(text string) string {
	text = strings.TrimSpace(text)
	for _, tag := range []string{"system-reminder", "ide_opened_file", "ide_selection"} {
		for strings.HasPrefix(text, "<"+tag) {
			_, text, _ = strings.Cut(text, "</"+tag+">")
			text = strings.TrimSpace(text)
		}
	}
	return text
}

// isInjected reports whether the agent wrote this text in the user's name.
func isInjected(text string) bool {
	return HasAnyPrefix(text,
		"<local-command-", "<task-notification>", "<bash-stdout>", "<bash-stderr>", "<system-reminder",
		"<ide_", "<user-prompt-submit-hook>", "<teammate-message", "Caveat: The messages below")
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
