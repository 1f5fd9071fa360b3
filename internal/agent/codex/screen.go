package codex

import (
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

var (
	statusRow     = lazy.Regexp(`^[•◦] .*\((\d+[hms] ?)+•`)
	loadingRow    = lazy.Regexp(`^│ model: +loading\b`)
	foldedHint    = lazy.Regexp(`\? \d+ questions? .*to answer$`)
	terminalCount = lazy.Regexp(`^(\d+) background terminal`)
)

// readScreen reads the conversation's part of the screen, or a side chat's dialog that has the keys.
func readScreen(whole agent.Screen) agent.Sight {
	main, side := columns(whole)
	var sight agent.Sight
	if main == nil {
		sight = whole.Tidy().Unread()
	} else {
		sight = readColumn(main)
	}
	// The composer under that header is a stand-in, which loses keys and repeats pastes.
	if sight.Box != nil && slices.ContainsFunc(whole, isLoadingHeader) {
		return agent.Sight{}
	}
	mainAsks := sight.Dialog != nil && !sight.Dialog.Folded
	if side == nil || mainAsks || slices.ContainsFunc(whole, showsCursor) {
		return sight
	}
	if dialog := readColumn(side).Dialog; dialog != nil && !dialog.Folded {
		return agent.Sight{Dialog: dialog}
	}
	return sight
}

// readColumn reads the composer, or the dialog that takes its place.
func readColumn(s agent.Screen) agent.Sight {
	s = withoutStars(s).Tidy()
	if borrowedKeys().MatchString(s.Foot()) {
		return s.Unread()
	}
	// A dialog's pointer is the composer's marker too, so its hint must tell them apart.
	foot := s.Paragraph().Prose()
	waiting := strings.Contains(foot, "Waiting for startup")
	listsKeys := strings.HasSuffix(foot, "? / esc close") // The composer below that list still takes input.
	if !isTyping(s) && s.Hinted() && !waiting && !listsKeys {
		return agent.Sight{Dialog: readDialog(s), Picker: readPicker(s)}
	}
	frame, found := findComposer(s)
	if !found || showsOtherThread(frame) {
		return s.Unread()
	}
	sight := agent.Sight{Box: readBox(frame)}
	// The status line comes with the session. A tall draft pushes it out of a short pane.
	footerFits := len(frame.Below) > 0 || sight.Box.Draft == ""
	sight.Loading = footerFits && (waiting || !strings.ContainsAny(frame.Below.Prose(), "·%"))
	above := frame.Above.Through(agent.Row.HasWords)
	last := above.Paragraph()
	if foldedHint().MatchString(last.Prose()) {
		sight.Dialog = &agent.Dialog{Kind: api.KindQuestion, Highlighted: -1, Folded: true, Aside: true}
	}
	if jobs := terminalCount().FindStringSubmatch(last.Prose()); jobs != nil {
		sight.Jobs = agent.Count(jobs)
		above = above[:len(above)-len(last)]
	}
	// The status line is left out, since it can show the words of a prompt.
	readEntry(&sight, above, frame.Below.Foot())
	return sight
}

// isLoadingHeader finds the header that an older Codex shows until it has a
// session. What a person or the model writes is never at the left edge.
func isLoadingHeader(row agent.Row) bool {
	return strings.HasPrefix(row.Text, "│") && loadingRow().MatchString(row.Text)
}

// readEntry reads what the conversation's end and the footer's hints say of the turn.
func readEntry(sight *agent.Sight, above agent.Screen, hints string) {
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
	case working || strings.Contains(hints, " to interrupt") || strings.Contains(hints, "Pursuing goal"):
		sight.Activity = agent.Busy
	case noticed && strings.Contains(notice, "interrupted"):
		sight.Activity = agent.Resting
		sight.Interrupted = true
	case noticed:
		sight.Activity = agent.Resting
		sight.Failure = agent.NewFailure(notice)
	case strings.HasPrefix(last, "Worked for") || sight.Box.Draft == "":
		sight.Activity = agent.Resting
	}
}
