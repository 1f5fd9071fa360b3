package agent

import (
	"html"
	"path"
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
// tags, a shell's output, an interrupt, or injected context, which is dropped.
func (r *Record) SayTyped(text string) {
	text = strings.TrimSpace(withoutReminders(trimLeadingContext(text)))
	switch {
	case HasAnyPrefix(text, "<command-name>", "<command-message>"):
		command := Tagged(text, "command-name") + " " + Tagged(text, "command-args")
		command = strings.TrimSpace(command)
		r.Say(api.MessageCommand, command)
		r.Detached = r.Detached || command == "/clear"
	case strings.HasPrefix(text, "<bash-input>"):
		r.Say(api.MessageCommand, "!"+Tagged(text, "bash-input"))
	case HasAnyPrefix(text, "<bash-stdout>", "<bash-stderr>"):
		output := strings.TrimSpace(Tagged(text, "bash-stdout") + "\n" + Tagged(text, "bash-stderr"))
		if output != "" {
			r.TaggedResult("", "", html.UnescapeString(output), false)
		}
	case strings.HasPrefix(text, "[Request interrupted by user"):
		r.Say(api.MessageNotice, Interrupted)
	case !isInjected(text):
		r.Say(api.MessagePrompt, text)
	}
}

// SavedTag begins the preview of a result that was too large for its transcript.
const SavedTag = "persisted-output"

// TaggedResult is [Record.Result] for an agent that adds reminders to a result,
// and saves a large one in a file of its own.
func (r *Record) TaggedResult(tool, id, text string, failed bool) {
	r.Result(tool, id, withoutReminders(text), failed)
	if preview, isSaved := strings.CutPrefix(text, "<"+SavedTag+">\n"); isSaved {
		notice, _, _ := strings.Cut(preview, "\n")
		_, r.Messages[len(r.Messages)-1].Saved, _ = strings.Cut(notice, "saved to: ")
	}
}

// SavedFile returns the folder of the session whose transcript is at an absolute
// path, and the name in it of a [Message.Saved]. Any tool can print a preview, so
// the path must end in that session's tool-results. Its start is ignored, since a root can move.
func (t Transcripts) SavedFile(transcript, saved string) (folder, name string, ok bool) {
	root := t.RootOf(transcript)
	if root == "" {
		return "", "", false
	}
	own := splitPath(strings.TrimSuffix(transcript[len(root):], ".jsonl")) // the tree, the project, the session
	given := splitPath(saved)                                              // at its end the session, tool-results, the file
	if len(own) < 3 || len(given) < 3 {
		return "", "", false
	}
	given = given[len(given)-3:]
	if given[0] != own[2] || given[1] != "tool-results" {
		return "", "", false
	}
	return path.Join(root, path.Join(own[:3]...)), path.Join(given[1:]...), true
}

// splitPath returns the names in a path, which may have been written on Windows.
func splitPath(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
}

// withoutReminders drops each reminder that begins a line. Any other is only quoted.
func withoutReminders(text string) string {
	const begin, end = "<system-reminder", "</system-reminder>"
	if !strings.Contains(text, begin) {
		return text
	}
	var kept strings.Builder
	for rest := "\n" + text; ; {
		before, reminder, _ := strings.Cut(rest, "\n"+begin)
		_, after, isWhole := strings.Cut(reminder, end)
		if !isWhole {
			return strings.Trim(kept.String()+rest, "\n")
		}
		kept.WriteString(before)
		rest = after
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
		"<local-command-", "<task-notification>", "<system-reminder",
		"<ide_", "<user-prompt-submit-hook>", "<teammate-message", "Caveat: The messages below")
}
