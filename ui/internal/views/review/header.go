package review

import (
	"fmt"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// header draws the scopes, the turn on show, and what to know before trusting the diff.
func (r *review) header(width int) []string {
	s := r.ctx.Styles
	r.buttons = nil
	lines := []string{r.scopeLine(width)}
	if turn := r.shownTurn(); turn != nil {
		lines = append(lines, r.turnLine(turn, len(lines), width))
	}
	if notes := r.notes(); len(notes) > 0 {
		for _, line := range widget.Wrap(strings.Join(notes, " "), width-2) {
			lines = append(lines, " "+s.Warning.Render(line))
		}
	}
	return append(lines, s.Rule(width))
}

// addButton puts a label at the end of line y, where a click presses a key.
func (r *review) addButton(line string, y int, label, key string) string {
	r.buttons.Add(widget.Width(line), y, widget.Width(label), key)
	return line + label
}

func (r *review) scopeLine(width int) string {
	s := r.ctx.Styles
	line := ""
	for each := range scopeCount {
		label := s.Accent.Render(" "+scopeKey(each)) + s.Muted.Render(" "+r.scopeName(each)+" ")
		if each == r.scope {
			label = s.Badge.Render(" " + scopeKey(each) + " " + r.scopeName(each) + " ")
		}
		line = r.addButton(line, 0, label, scopeKey(each))
	}
	send := s.Hint(widget.Hint{Key: "S", Does: "send " + plain.Count(len(r.comments), "comment") + " "})
	if gap := width - widget.Width(line+send); len(r.comments) > 0 && gap > 0 {
		line = r.addButton(line+widget.Spaces(gap), 0, send, "S")
	}
	return s.Cut(line, width)
}

// agentNote tells of a turn under way, since the review covers the pane. It is in
// the frame, so that the diff does not move when a turn starts or ends.
func (r *review) agentNote() string {
	switch {
	case r.pane.Agent == "":
	case r.pane.State == api.StateQuestion:
		return "the agent asks: p goes there"
	case r.pane.State == api.StateWorking:
		return "the agent is working"
	}
	return ""
}

func (r *review) turnLine(turn *api.ChangedTurn, y, width int) string {
	s := r.ctx.Styles
	l := r.listing
	arrow := func(key string, leadsOn bool) string {
		if leadsOn {
			return s.Heading.Render(" " + key + " ")
		}
		return s.Border.Render(" " + key + " ")
	}
	line := r.addButton("", y, arrow("<", l.turn > 0), "<")
	line += s.Bold.Render(fmt.Sprintf("turn %d of %d", l.turn+1, len(l.turns)))
	line = r.addButton(line, y, arrow(">", l.turn+1 < len(l.turns)), ">")

	when := s.Muted.Render(widget.Age(turn.StartedAt))
	if turn.Running {
		when = s.Warning.Render("still running")
	} else if turn.Undone {
		when = s.Warning.Render("undone")
	}
	return s.Spread(line+" "+widget.Paint(s.Text, plain.Line(string(turn.Prompt))), when+" ", width)
}

func (r *review) notes() (notes []string) {
	l := r.listing
	if l == nil || l.failure != nil {
		return nil
	}
	if turn := r.shownTurn(); turn != nil {
		notes = r.doubtsAbout(turn)
	}
	if l.scope == sinceReview && l.Since != api.SinceReview {
		notes = append(notes, "No review has ended yet, so this is everything.")
	}
	if l.Partial {
		notes = append(notes, "The session's first snapshot came late or has expired, so its earliest edits may be missing.")
	}
	if l.Omitted > 0 {
		const maxNamesWidth = 40
		names := ""
		if len(l.Skipped) > 0 {
			names = " (" + plain.Fit(plain.List(l.Skipped), maxNamesWidth) + ")"
		}
		notes = append(notes, "Not listed: "+plain.Count(l.Omitted, "file")+" past the limits"+names+".")
	}
	return notes
}

// doubtsAbout says why a turn's diff may not be just that turn's work.
func (r *review) doubtsAbout(turn *api.ChangedTurn) (doubts []string) {
	if turn.Late {
		doubts = append(doubts, "A snapshot came late, so this may lack some of the turn's edits, or hold later ones.")
	}
	if turn.BroughtInCommits {
		doubts = append(doubts, "This turn brought in other commits. An undo keeps them, so the next commit would revert their work.")
	}
	var names []string
	for _, id := range turn.SharedWith {
		names = append(names, chrome.NameOr(r.ctx, id, "a pane that has closed"))
	}
	if len(names) > 0 {
		doubts = append(doubts, "This also has the edits of "+strings.Join(names, " and ")+", which worked here at the same time.")
	}
	return doubts
}
