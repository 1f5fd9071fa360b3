package claude

import (
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

const noticeIndent = 12 // rows indented further are notices at the right edge

var (
	spinnerRow  = agent.Pattern(`^[·✢✳✶✻✽*] (\S.*…|Waiting for \d|.* retrying in )`)
	finishedRow = agent.Pattern(`^✻ \S+ for \d`)
	failureRow  = agent.Pattern(`^[∷⎿] +(.*(API Error|/login|limit).*)`)
	shellCount  = agent.Pattern(`· (\d+) (shell|background task)`)
	placeholder = agent.Pattern(`^(Try ".*"|Send a message to try again|Once fixed, send a message|Press up to edit queued messages)$`)
)

func wording() agent.Wording {
	w := agent.CommonWording()
	w.Shortcuts = []string{"esc", "shift+tab"}
	return w
}

// readScreen reads the input box, or the dialog that takes its place.
func readScreen(s agent.Screen) agent.Sight {
	s = s.Tidy()
	above, box, below, found := s.RuledBox("❯>!")
	if !found {
		if d := s.Dialog(); d != nil && !strings.Contains(s.Paragraph().Prose(), "detailed transcript") {
			return agent.Sight{Dialog: finish(d)}
		}
		return s.Unread()
	}
	above = above[:above.Last(func(r agent.Row) bool { return !r.Blank() && r.Indent() < noticeIndent })+1]
	footer := below.Prose()
	sight := agent.Sight{
		Box:    box.Box(placeholder().MatchString),
		Dialog: foldedDialog(above),
		Mode:   mode(footer),
		Jobs:   agent.Count(shellCount().FindStringSubmatch(footer)),
	}
	readEntry(&sight, above, footer)
	return sight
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
	if spinning || strings.Contains(footer, "esc to int") {
		sight.Activity = agent.Busy
		return
	}
	last := above.Paragraph().Prose()
	sight.Interrupted = strings.Contains(last, "∷ Interrupted") || strings.Contains(last, "⎿ Interrupted")
	if match := failureRow().FindStringSubmatch(last); match != nil {
		sight.Failure = agent.NewFailure(match[1])
	}
	if sight.Interrupted || sight.Failure != nil || finishedRow().MatchString(text) || strings.Contains(footer, "? for shortcuts") {
		sight.Activity = agent.Resting
	}
}

// foldedDialog reads a dialog that waits above a draft, or for the typing to stop.
func foldedDialog(above agent.Screen) *agent.Dialog {
	note := above.Paragraph().Prose()
	if !strings.HasPrefix(note, "Send or clear your message") && !strings.HasPrefix(note, "You can answer in a moment") {
		return nil
	}
	d := above.Menu()
	d.Folded = true
	return finish(d)
}

func finish(d *agent.Dialog) *agent.Dialog {
	switch {
	case d.Offers("Submit answers"):
		d.Finish(api.KindQuestion).Choices[0].Submit = true
		return d
	case strings.HasPrefix(d.Text, "Ask ") || d.Offers("Type something"):
		return markFreeText(d.Finish(api.KindQuestion))
	case d.Says("do you want to proceed", "do you want to create", "do you want to make", "do you want to overwrite", "do you want to allow", "exit plan mode?", "would you like to proceed"):
		return d.Finish(api.KindPermission)
	case d.Offers("Yes, I trust this folder") || strings.HasPrefix(d.Text, "Do you trust the files"):
		return d.Finish(api.KindTrust)
	case d.Says("use this api key", "select login method", "paste code here"):
		return d.Finish(api.KindAuth)
	}
	return d.Finish(api.KindDialog)
}

// markFreeText marks the last answer, whose label becomes whatever is typed.
func markFreeText(d *agent.Dialog) *agent.Dialog {
	for i := len(d.Choices) - 1; i > 0; i-- {
		if c := &d.Choices[i]; !c.Submit && c.Label != "Chat about this" {
			c.Effect = api.EffectText
			break
		}
	}
	return d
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
