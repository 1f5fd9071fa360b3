package claude

import (
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

// A longer paste reaches the model inside <pasted_content> tags, as material
// rather than as the user's own words. So a prompt goes in pieces, up to a point.
const (
	pieceBytes    = 700
	pieceNewlines = 2
	maxPieces     = 256
	// In a pane with fewer rows, not even such a piece counts as typed.
	rowsForPieces = 12
)

// keys names Claude Code's keys.
func keys() agent.Keys {
	return agent.Keys{
		Submit:        "Enter",
		Steer:         "Enter",
		Interrupt:     "Escape",
		ClearLine:     "C-u",
		Unfold:        "C-s",
		Restore:       "C-s",
		Picker:        agent.PickerKeys{Open: "M-p", Keep: "s"},
		Warmup:        250 * time.Millisecond,
		Deaf:          300 * time.Millisecond,
		Quit:          []string{"/exit", "/quit"},
		Tidy:          []string{"/compact", "/clear"},
		Task:          isTask,
		PasteNotes:    []string{"Pasted", "Image", "...Truncated"},
		PasteImage:    func(path string) string { return "'" + path + "'" },
		Pastes:        pastes,
		Escape:        agent.EscapeFileMentions,
		LoadsMentions: true,
		Rebound:       rebound,
	}
}

// imageLine finds a line that Claude Code would replace with the image that it names.
var imageLine = lazy.Regexp(`(?m)^[ \t]*['"]?/.*` + agent.ImageSuffix + `$`)

// pastes disarms and splits a prompt. Claude Code trims white space before it
// looks for a slash or a word that quits, so a space is no guard for those.
func pastes(text string, command bool) []string {
	switch {
	case command:
		text = agent.WithFinalSpace(text)
	case slices.Contains([]string{"exit", "quit", ":q", ":q!", ":wq", ":wq!"}, strings.TrimSpace(text)):
		text = agent.SolidBlank + text
	default:
		text = imageLine().ReplaceAllString(text, "${0}"+agent.AfterImagePath)
		text = agent.Disarm(text, "/", agent.SolidBlank)
		text = agent.Disarm(text, "!#&?", " ")
		text = agent.WithFinalSpace(text)
	}
	return split(text)
}

// split cuts text into pieces that are short enough to count as typed.
func split(text string) []string {
	var pieces []string
	var start, newlines int
	for i, r := range text {
		if r == '\n' {
			newlines++
		}
		if newlines > pieceNewlines || i-start >= pieceBytes {
			if len(pieces) == maxPieces {
				return []string{text}
			}
			pieces = append(pieces, text[start:i])
			start = i
			newlines = strings.Count(string(r), "\n")
		}
	}
	return append(pieces, text[start:])
}

// isTask needs to know only /goal. With other commands the report of work comes before the box empties.
func isTask(name, argument string) bool {
	return name == "/goal" && !slices.Contains([]string{"", "cancel", "clear", "none", "off", "reset", "stop"}, strings.ToLower(argument))
}
