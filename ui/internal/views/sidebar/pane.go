package sidebar

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

const (
	// maxIndent is how many generations of panes are told apart.
	maxIndent = 3
	// minName is the room that a name keeps beside its pane's status.
	minName = 8
)

// A paneLook is everything that a pane's two lines show.
type paneLook struct {
	chrome.Summary
	styles   *widget.Styles
	width    int
	selected bool
	depth    int
	unlisted int // subagents that have no lines of their own
}

func (l paneLook) draw() []string {
	s := l.styles
	style, glyph := l.Look(s)
	if l.width <= StripWidth {
		gap := " "
		if l.depth > 0 {
			gap = s.Muted.Render(s.Glyphs.Branch)
		}
		return []string{s.Row(style.Render(glyph)+gap+s.Text.Bold(l.Unseen).Render(initials(l.Name)), l.width, l.selected)}
	}
	indent := widget.Spaces(2 * min(l.depth, maxIndent))
	lead := ""
	if l.depth > 0 {
		lead = indent[2:] + s.Muted.Render(s.Glyphs.Branch) + " "
	}
	room := l.width - 2 - len(indent)
	return []string{
		s.Row(lead+l.headline(style.Render(glyph), room), l.width, l.selected),
		s.Row(indent+"  "+l.secondLine(room-2), l.width, l.selected),
	}
}

// initials shortens a name for the strip. It keeps a number at the end, which
// is often all that tells one pane from the next.
func initials(name string) string {
	const room = StripWidth - 4
	if widget.Width(name) <= room {
		return name
	}
	stem := strings.TrimRight(name, "0123456789")
	number := name[len(stem):]
	if len(number) >= room {
		number = number[len(number)-room+1:]
	}
	return ansi.Truncate(stem, room-len(number), "") + number
}

// headline is the name and the status. Where the name only tells the program,
// the session's title tells the pane from its like.
func (l paneLook) headline(glyph string, room int) string {
	const leastTitle = 6
	s := l.styles
	name := glyph + " " + s.Text.Bold(l.Unseen).Render(l.Name)
	status := l.Status
	if room-widget.Width(status)-1 < min(widget.Width(name), 2+minName) {
		status = l.ShortStatus()
	}
	spare := room - widget.Width(name+status) - 2
	if l.Program == "" && l.Title != l.Doing && spare >= leastTitle {
		name += " " + widget.Paint(s.Muted, l.Title)
	}
	return s.Spread(name, widget.Paint(s.Muted, status), room)
}

// secondLine has what matters most, and at its right end an aside if there is room for both.
func (l paneLook) secondLine(room int) string {
	const leastRoom = 14
	s := l.styles
	matter := l.matter(room)
	aside := l.aside()
	// The context gives way to all else.
	context := l.Usage.StyledContext(s)
	isOfNote := l.State == api.StateWorking || l.Usage.NearlyFull
	if aside == "" && isOfNote && widget.Width(matter+" "+context) <= room {
		aside = context
	}
	if room-widget.Width(aside)-1 < min(widget.Width(matter), leastRoom) {
		aside = ""
	}
	return s.Spread(matter, aside, room)
}

// matter is why the pane stands still, or how its work stands once it rests, or else what it is doing.
func (l paneLook) matter(room int) string {
	s := l.styles
	if l.Pressing && (l.State == api.StateQuestion || l.State == api.StateError) {
		style, _ := s.State(l.State)
		return style.Render(l.Doing)
	}
	if l.Pressing && l.Stuck {
		return s.Warning.Render(l.Doing)
	}
	doing := widget.Paint(s.Muted, l.Doing)
	if l.Pressing || l.State == api.StateWorking || l.Command != "" {
		return doing
	}
	work := l.Work
	if work.Hazard != "" {
		return work.StyledHazard(s)
	}
	verdict := cmp.Or(work.PR.Draw(s), work.Check.Draw(s))
	counts := work.Counts(s)
	// The verdict must not be what is cut off.
	if counts == "" || verdict != "" && widget.Width(counts+" "+verdict) > room {
		return cmp.Or(verdict, doing)
	}
	return counts + " " + cmp.Or(verdict, doing)
}

func (l paneLook) aside() string {
	s := l.styles
	switch {
	case l.Queue != "" && l.Stuck:
		return s.Warning.Render(l.Queue)
	case l.Queue != "":
		return s.Accent.Render(l.Queue)
	case l.unlisted > 0:
		return s.Accent.Render(fmt.Sprint(s.Glyphs.Branch, l.unlisted))
	}
	return ""
}
