package chrome

import (
	"fmt"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// How soon a person should look at a pane, from never to at once.
const (
	nothingToReport = iota
	seenResult
	seenError
	working
	unseenResult
	unseenError
	asking
)

func urgency(p *api.Pane) int {
	state := ShownState(p)
	switch {
	case state == api.StateQuestion:
		return asking
	// A pane can work on after an interrupt that it did not confirm.
	case p.Unseen && (state == api.StateError || state == api.StateWorking && p.Error != nil):
		return unseenError
	case state == api.StateDone && p.Unseen:
		return unseenResult
	case state == api.StateWorking:
		return working
	case state == api.StateError, p.StaleSince == nil && wasInterrupted(p):
		return seenError
	case state == api.StateDone:
		return seenResult
	}
	return nothingToReport
}

// UrgentGlyph returns the glyph of the most urgent of some panes, styled, or "" if
// none has anything to report.
func UrgentGlyph(s *widget.Styles, panes []*api.Pane) string {
	if len(panes) == 0 {
		return ""
	}
	most := slices.MaxFunc(panes, func(a, b *api.Pane) int { return urgency(a) - urgency(b) })
	if urgency(most) == nothingToReport {
		return ""
	}
	style, glyph := s.State(ShownState(most))
	return style.Bold(most.Unseen).Render(glyph)
}

// A tally is how many panes stand alike.
type tally struct {
	word   string // as ShortWord has it
	state  api.State
	count  int
	unseen bool
}

func (t tally) String() string {
	if t.word == string(api.StateQuestion) || t.word == string(api.StateError) {
		return plain.Count(t.count, t.word)
	}
	return fmt.Sprint(t.count, " ", t.word)
}

// draw writes the state's glyph and a text, in the state's style.
func (t tally) draw(s *widget.Styles, text string) string {
	style, glyph := s.State(t.state)
	return style.Bold(t.unseen).Render(glyph + " " + text)
}

// tallies counts the states worth counting, and leaves out the empty ones.
func tallies(panes []api.Pane) []tally {
	all := []tally{
		{word: "question"}, {word: "calling"}, {word: "error"}, {word: "failed"}, {word: "limited"},
		{word: "interrupted"}, {word: "working"}, {word: "scheduled"}, {word: "done"},
	}
	for i := range panes {
		p := &panes[i]
		word := ShortWord(p)
		if at := slices.IndexFunc(all, func(t tally) bool { return t.word == word }); at >= 0 {
			all[at].state = ShownState(p)
			all[at].count++
			all[at].unseen = all[at].unseen || p.Unseen
		}
	}
	return slices.DeleteFunc(all, func(t tally) bool { return t.count == 0 })
}

// WindowTitle puts the counts first, where a narrow window's tab still shows them.
func WindowTitle(s *widget.Styles, panes []api.Pane) string {
	var parts []string
	for _, t := range tallies(panes) {
		parts = append(parts, t.String())
	}
	return s.Dots(append(parts, "hailmux")...)
}

// mergeAlike joins the tallies that have one glyph, for where there is no room for their words.
func mergeAlike(counts []tally) (merged []tally) {
	for _, t := range counts {
		at := slices.IndexFunc(merged, func(other tally) bool { return other.state == t.state })
		if at < 0 {
			merged = append(merged, t)
			continue
		}
		merged[at].count += t.count
		merged[at].unseen = merged[at].unseen || t.unseen
	}
	return merged
}
