package codex

import (
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

var (
	statusRow     = agent.Pattern(`^[•◦] .*\((\d+[hms] ?)+•`)
	foldedHint    = agent.Pattern(`\? \d+ questions? .*to answer$`)
	terminalCount = agent.Pattern(`^(\d+) background terminal`)
)

func wording() agent.Wording {
	w := agent.CommonWording()
	w.Shortcuts = []string{"esc", "[a-z]"}
	return w
}

// readScreen reads the composer, or the dialog that takes its place.
func readScreen(s agent.Screen) agent.Sight {
	s = withoutStars(s).Tidy()
	// A dialog's pointer is the composer's marker too, so its hint must tell them apart.
	foot := s.Paragraph().Prose()
	waiting := strings.Contains(foot, "Waiting for startup")
	listsKeys := strings.HasSuffix(foot, "? / esc close") // above a composer that still takes input
	if s.Hinted() && !waiting && !listsKeys {
		return agent.Sight{Dialog: readDialog(s)}
	}
	above, box, footer := composer(s)
	if box == nil {
		return s.Unread()
	}
	sight := agent.Sight{Box: box.Box(func(text string) bool { return text == "Ask Codex to do anything" })}
	sight.Loading = waiting || !strings.ContainsAny(footer.Prose(), "·%") // the status line comes with the session
	above = above[:above.Last(func(r agent.Row) bool { return !r.Blank() && !r.Rule() })+1]
	if foldedHint().MatchString(above.Paragraph().Prose()) {
		sight.Dialog = &agent.Dialog{Kind: api.KindQuestion, Highlighted: -1, Folded: true}
	}
	if jobs := above.Paragraph(); terminalCount().MatchString(jobs.Prose()) {
		sight.Jobs = agent.Count(terminalCount().FindStringSubmatch(jobs.Prose()))
		above = above[:len(above)-len(jobs)]
	}
	readEntry(&sight, above, footer.Prose())
	return sight
}

// withoutStars blanks braille, which Codex draws its logo with and sprinkles
// over an empty composer.
func withoutStars(s agent.Screen) agent.Screen {
	blank := func(r rune) rune {
		if r >= '\u2800' && r <= '\u28ff' {
			return ' '
		}
		return r
	}
	s = slices.Clone(s)
	for i, row := range s {
		s[i].Text, s[i].Solid = strings.Map(blank, row.Text), strings.Map(blank, row.Solid)
	}
	return s
}

// composer splits the screen at the last solid marker: those of earlier
// prompts are faint.
func composer(s agent.Screen) (above, box, footer agent.Screen) {
	top := s.Last(agent.Row.AtEdge)
	if top < 0 || !strings.HasPrefix(s[top].Solid, "›") && !strings.HasPrefix(s[top].Solid, "!") {
		return nil, nil, nil
	}
	end := top + s[top:].Last(func(r agent.Row) bool { return r.Blank() || r.Rule() })
	if end < top {
		end = len(s)
	}
	return s[:top], s[top:end], s[end:]
}

// readEntry reads what the conversation's end says of the turn.
func readEntry(sight *agent.Sight, above agent.Screen, footer string) {
	if strings.HasPrefix(above.Entry().Head(), "• Queued follow-up") {
		above = above[:len(above)-len(above.Entry())]
	}
	entry := above.Entry()
	working := statusRow().MatchString(entry.Head())
	if working {
		above = above[:len(above)-len(entry)]
	}
	sight.Progress = above.Progress()
	last := above.Paragraph().Prose()
	notice, noticed := strings.CutPrefix(last, "■ ")
	switch {
	case working || strings.Contains(footer, "esc to interrupt"):
		sight.Activity = agent.Busy
	case noticed && strings.Contains(notice, "interrupted"):
		sight.Activity, sight.Interrupted = agent.Resting, true
	case noticed:
		sight.Activity, sight.Failure = agent.Resting, agent.NewFailure(notice)
	case strings.HasPrefix(last, "Worked for") || sight.Box.Draft == "":
		sight.Activity = agent.Resting
	}
}

func readDialog(s agent.Screen) *agent.Dialog {
	d := s.Dialog()
	switch {
	case strings.Contains(s.Paragraph().Prose(), "submit"):
		return markFreeText(d.Finish(api.KindQuestion))
	case d.Says("would you like to", "implement this plan?") || d.Offers("Yes, proceed"):
		return d.Finish(api.KindPermission)
	case d.Offers("Trust and continue") && !d.Says("hooks need review"):
		return d.Finish(api.KindTrust)
	case d.Offers("Sign in with"):
		return d.Finish(api.KindAuth)
	}
	return d.Finish(api.KindDialog)
}

func markFreeText(d *agent.Dialog) *agent.Dialog {
	free := func(c agent.Choice) bool { return c.Label == "Other" || strings.HasPrefix(c.Label, "None of the") }
	if i := slices.IndexFunc(d.Choices, free); i >= 0 {
		d.Choices[i].Effect = api.EffectText
	}
	return d
}
