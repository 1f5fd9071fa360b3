package codex

import (
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

// markers begin the composer: as a rule, at the effort ultra, and in shell mode.
var markers = []string{"›", "»", "!"}

var (
	viMode        = lazy.Regexp(`(?:  |· )(?:Vim: )?(NORMAL|Normal|INSERT|Insert|REPLACE)(?: ·|$)`)
	pointedOption = lazy.Regexp(`^› \d+\. `)
	// borrowedKeys matches the footer of a search or of a walk through the conversation.
	borrowedKeys = lazy.Regexp(`^ *(reverse-i-search:|Browsing ·)`)
)

// beginsComposer reports whether a row has a solid marker. Those of earlier
// prompts, and of a composer that does not have the keys, are faint.
func beginsComposer(r agent.Row) bool { return agent.HasAnyPrefix(r.Solid, markers...) }

// showsCursor reports whether the cursor shows where text could go, past the margin.
func showsCursor(r agent.Row) bool { return r.Cursor && r.Column >= 2 }

// typedRows returns the first and last of the rows from the composer's marker to
// the cursor, if the cursor shows there. A dialog with a pointer hides it.
func typedRows(s agent.Screen) (top, caret int, ok bool) {
	caret = s.Last(showsCursor)
	top = s[:caret+1].Last(func(r agent.Row) bool { return r.AtEdge() || r.Rule() })
	return top, caret, top >= 0 && beginsComposer(s[top])
}

// isTyping reports whether the cursor shows in what can only be the composer.
// Text must never go to a dialog, so a numbered row counts only below a rule.
func isTyping(s agent.Screen) bool {
	top, _, ok := typedRows(s)
	return ok && (!pointedOption().MatchString(s[top].Text) || top > 0 && s[top-1].Rule())
}

// withoutStars blanks braille, which Codex draws its logo with and sprinkles
// over an empty composer. What stands before the caret was typed, and is kept.
func withoutStars(s agent.Screen) agent.Screen {
	top, caret, typing := typedRows(s)
	typing = typing && !agent.Frame{Inside: s[top:]}.CaretAtStart()
	s = slices.Clone(s)
	for i, row := range s {
		if !typing || i < top || i > caret {
			s[i].Text = strings.TrimRight(strings.Map(blankBraille, row.Text), " ")
			s[i].Solid = strings.TrimRight(strings.Map(blankBraille, row.Solid), " ")
		}
	}
	return s
}

func blankBraille(r rune) rune {
	if r >= '\u2800' && r <= '\u28ff' {
		return ' '
	}
	return r
}

// findComposer divides a tidy screen at its composer.
func findComposer(s agent.Screen) (agent.Frame, bool) {
	top, caret, ok := typedRows(s)
	if !ok {
		top = s.Last(agent.Row.AtEdge)
		caret = top
	}
	if top < 0 || !beginsComposer(s[top]) {
		return agent.Frame{}, false
	}
	end, footer := composerEnd(s, caret)
	frame := agent.Frame{Above: s[:top], Inside: slices.Clone(s[top:end]), Below: s[footer:]}
	frame.Scrolled = hasScrollMark(frame.Inside[0], "↑")
	frame.Clipped = hasScrollMark(frame.Inside[len(frame.Inside)-1], "↓")
	return frame, true
}

// composerEnd returns the row below the composer, and the first of the footer.
func composerEnd(s agent.Screen, caret int) (end, footer int) {
	below := caret + 1
	if gap := s[below:].Last(agent.Row.Gap); gap >= 0 {
		return below + gap, below + gap + 1
	}
	// Stray output can cover the gap above the status line.
	status := slices.IndexFunc(s[below:], func(r agent.Row) bool { return strings.Contains(r.Text, " · ") })
	if status > 0 {
		return below + status - 1, below + status
	}
	return len(s), len(s)
}

// hasScrollMark reports whether a row ends in a faint arrow. One that was typed is solid.
func hasScrollMark(r agent.Row, arrow string) bool {
	return strings.HasSuffix(r.Text, arrow) && !strings.HasSuffix(r.Solid, arrow)
}

func readBox(frame agent.Frame) *agent.Box {
	box := frame.Box(func(text string) bool { return text == "Ask Codex to do anything" })
	if mode := viMode().FindStringSubmatch(frame.Below.Foot()); mode != nil {
		box.Editing = agent.Inserting
		if strings.EqualFold(mode[1], "normal") {
			box.Editing = agent.Commanding
		}
	}
	return box
}
