package claude

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

// Rows that are indented further are notices at the right edge.
const noticeIndent = 12

var (
	spinnerRow  = lazy.Regexp(`^[·✢✳✶✻✽*] (\S.*…|Waiting for \d|.* retrying in )`)
	finishedRow = lazy.Regexp(`^✻ \S+ for \d`)
	failureRow  = lazy.Regexp(`^[∷⎿] +(.*(API Error|/login|limit).*)`)
	shellCount  = lazy.Regexp(`· (\d+) (shell|background task)`)
	placeholder = lazy.Regexp(`^(Try ".*"|Send a message to try again|Once fixed, send a message|Press up to edit queued messages)$`)
	bareCommand = lazy.Regexp(`^. /\S+$`)
	ownWait     = lazy.Regexp(`Continuing (automatically|shortly)`)
	viMode      = lazy.Regexp(`^-- ([A-Z ]+) --`)

	// A narrow pane may cut off the hint of a footer that has the keys.
	focusedFooter = lazy.Regexp(`enter to|to select|…$`)
	// These are of the boxes that address a subagent or start a new session.
	foreignFooter      = lazy.Regexp(`◯ main\b|^enter to (return|create|open)`)
	foreignPlaceholder = lazy.Regexp(`^(Message @\S+…|describe a task for a new session)$`)
)

// readScreen reads the input box, or the dialog that takes its place.
func readScreen(s agent.Screen) agent.Sight {
	rows := len(s)
	s = s.Tidy()
	frame, found := s.RuledBox("❯>!")
	if !found {
		if d := cmp.Or(readDialog(s), cutPicker(s)); d != nil {
			return agent.Sight{Dialog: d, Picker: readPicker(s)}
		}
		return s.Unread()
	}
	box := readBox(frame)
	if box == nil {
		return s.Unread()
	}
	box.FoldsLines = rows < rowsForPieces
	above := frame.Above.Through(func(r agent.Row) bool { return !r.Blank() && r.Indent() < noticeIndent })
	box.Stashed = slices.ContainsFunc(frame.Above[len(above):], saysStashed)
	footer := frame.Below.Prose()
	sight := agent.Sight{
		Box:    box,
		Dialog: foldedDialog(above),
		Mode:   mode(footer),
		Jobs:   agent.Count(shellCount().FindStringSubmatch(footer)),
	}
	sight.WaitsForLimit = ownWait().MatchString(footer)
	readEntry(&sight, above, footer)
	return sight
}

// readBox returns nil for a box that would not take a prompt to the conversation.
func readBox(frame agent.Frame) *agent.Box {
	footer := frame.Below.Prose()
	footerHasKeys := slices.ContainsFunc(frame.Below, caretAtEdge) && focusedFooter().MatchString(footer)
	if footerHasKeys || foreignFooter().MatchString(footer) {
		return nil
	}
	frame.Inside = withoutArgumentHint(frame.Inside)
	if frame.Prompts(foreignPlaceholder().MatchString) {
		return nil
	}
	box := frame.Box(placeholder().MatchString)
	if mode := viMode().FindStringSubmatch(footer); mode != nil {
		box.Editing = agent.Commanding
		if mode[1] == "INSERT" {
			box.Editing = agent.Inserting
		}
	}
	return box
}

func saysStashed(notice agent.Row) bool { return strings.Contains(notice.Text, "stashed") }

func caretAtEdge(r agent.Row) bool { return r.Caret && r.Column == 0 }

// withoutArgumentHint drops the hint that follows a command, which is grey and not faint.
func withoutArgumentHint(rows agent.Screen) agent.Screen {
	if len(rows) != 1 || !rows[0].Caret {
		return rows
	}
	typed := rows[0].Left(rows[0].Column)
	rest := strings.TrimPrefix(rows[0].Text, typed.Text)
	if bareCommand().MatchString(typed.Text) && strings.HasPrefix(rest, "  ") {
		return agent.Screen{typed}
	}
	return rows
}

// readEntry reads what the conversation's last entry says of the turn.
func readEntry(sight *agent.Sight, above agent.Screen, footer string) {
	entry := above.Entry()
	text := entry.Head()
	spinning := spinnerRow().MatchString(text)
	if spinning {
		above = above[:len(above)-len(entry)]
	}
	sight.Progress = above.Progress()
	if spinning || strings.Contains(footer, " to int") {
		sight.Activity = agent.Busy
		return
	}
	last := above.Paragraph().Prose()
	sight.Interrupted = strings.Contains(last, "∷ Interrupted") || strings.Contains(last, "⎿ Interrupted")
	if match := failureRow().FindStringSubmatch(last); match != nil {
		sight.Failure = agent.NewFailure(match[1])
	}
	turnEnded := sight.Interrupted || sight.Failure != nil || finishedRow().MatchString(text)
	if turnEnded || strings.Contains(footer, "? for shortcuts") {
		sight.Activity = agent.Resting
	}
}

func mode(footer string) string {
	for _, m := range [...]struct{ shown, flag string }{
		{"manual mode on", "manual"},
		{"plan mode on", "plan"},
		{"auto mode on", "auto"},
		{"accept edits on", "acceptEdits"},
		{"don't ask on", "dontAsk"},
		{"bypass permissions on", "bypassPermissions"},
	} {
		if strings.Contains(footer, m.shown) {
			return m.flag
		}
	}
	return ""
}
