// Package reword fits a message that was written for scripts to the screen, where
// nobody has a flag to give or an id to look up.
//
// Messages cross sockets and hosts, wrap one another and are stored, always as plain
// text. So the text itself keeps two rules, and test/architecture holds every message to them:
//
//   - The cause comes first. Advice that names a flag or a command is a later clause, after "; ".
//   - An id follows its noun, as in "pane p7" or "turn t3".
package reword

import (
	"strings"

	"github.com/hailmux/hailmux/internal/text/lazy"
)

var (
	// A clause ends at "; ", but not within quotes, where a person's own words are.
	clause = lazy.Regexp(`(?:"(?:[^"\\]|\\.)*"|[^;]|;[^ ])+;?`)
	quoted = lazy.Regexp(`"(?:[^"\\]|\\.)*"`)
	flag   = lazy.Regexp("(?:^|[ (`])--[a-z]")
	// The interface has no key for these commands, so advice to run one stays.
	terminalOnly = lazy.Regexp("`hailmux (?:server|hosts|worktree remove|history sync|trust)[^`]*`")

	// Each id is matched with the word before its noun, if that is an article.
	paneID  = lazy.Regexp(`\b(no |the |an? )?pane "?((?:[\w.-]+:)?p\d+)\b"?`)
	otherID = lazy.Regexp(`\b(no |the |an? )?(turn|question|comment|session|snapshot) "?(?:t\d+|q[0-9a-z]{8}|[A-Z2-7]{26}|[0-9a-f]{8}[0-9a-f-]*)\b"?`)
)

// ForScreen drops a message's advice for the command line, and puts words in place of its ids.
// PaneName returns "" for a pane that is not on show. Lines after the first are
// what git or a hook said, and stay as they are.
func ForScreen(message string, paneName func(id string) string) string {
	first, _, _ := strings.Cut(message, "\n")
	text := withoutAdvice(first)
	text = otherID().ReplaceAllStringFunc(text, func(found string) string {
		parts := otherID().FindStringSubmatch(found)
		return withoutID(parts[1], parts[2])
	})
	text = paneID().ReplaceAllStringFunc(text, func(found string) string {
		parts := paneID().FindStringSubmatch(found)
		if name := paneName(parts[2]); name != "" && parts[1] == "" {
			return name
		}
		return withoutID(parts[1], "pane")
	})
	return text + message[len(first):]
}

func withoutAdvice(line string) string {
	kept := ""
	for i, part := range clause().FindAllString(line, -1) {
		if i == 0 || !isForScripts(part) {
			kept += part
		}
	}
	return strings.TrimSuffix(kept, ";")
}

func isForScripts(clause string) bool {
	clause = quoted().ReplaceAllString(clause, "")
	return flag().MatchString(clause) || strings.Contains(terminalOnly().ReplaceAllString(clause, ""), "`hailmux ")
}

func withoutID(article, noun string) string {
	switch article {
	case "":
		return "the " + noun
	case "no ":
		return "no such " + noun
	}
	return article + noun
}
