package chrome

import (
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// An offer is an action on the hint line.
type offer struct {
	action actions.ID
	word   string
	rank   int // the highest are left out first when the line is short
}

// offers are in the order of the line. Those ranked above everyday show only
// once the prefix is down.
var offers = []offer{
	{actions.New, "new", 1},
	{actions.NextWaiting, "next waiting", 2},
	{actions.Inbox, "inbox", 3},
	{actions.History, "history", 4},
	{actions.FocusNext, "next pane", 8},
	{actions.SplitRight, "split", 10},
	{actions.Zoom, "zoom", 7},
	{actions.Close, "close", 9},
	{actions.NewTab, "new tab", 11},
	{actions.Changes, "changes", 12},
	{actions.CopyMode, "scroll", 13},
	{actions.Browse, "sidebar", 14},
	{actions.Detach, "detach", 5},
	{actions.Commands, "commands", 6},
	{actions.Help, "help", 0},
}

const everyday = 7

// HintLine draws what can follow the prefix. Notice is a standing trouble,
// which takes the room of all but the first few hints.
func HintLine(ctx *views.Context, prefixed bool, notice string, width int) Bar {
	s := ctx.Styles
	lead, most := " "+s.Heading.Render(ctx.Prefix())+s.Muted.Render(" then"), everyday
	if prefixed {
		lead, most, notice = s.Badge.Render(" "+ctx.Prefix()+" then "), len(offers), ""
	}
	if notice != "" {
		notice = s.Warning.Render(s.Cut(" ! "+notice, width-widget.Width(lead)-12)) + " "
	}

	const gap = "  "
	labels := map[actions.ID]string{}
	room := width - widget.Width(lead+notice)
	for _, o := range slices.SortedFunc(slices.Values(offers), func(a, b offer) int { return a.rank - b.rank }) {
		key := ctx.Keymap.Key(o.action)
		needs := widget.Width(gap+key+" "+o.word) + 1
		if key != "" && o.rank <= most && needs <= room {
			labels[o.action], room = s.Heading.Render(key)+" "+s.Muted.Render(o.word)+" ", room-needs
		}
	}

	var bar Bar
	bar.add(lead, Click{Action: actions.Commands})
	for _, o := range offers {
		if label, fits := labels[o.action]; fits {
			bar.add(gap, Click{})
			bar.add(label, Click{Action: o.action})
		}
	}
	bar.add(widget.Spaces(room)+notice, Click{})
	return bar
}

// ModeLine draws the bottom line while a mode or a view has the keys.
func ModeLine(s *widget.Styles, mode string, hints []widget.Hint, width int) string {
	lead := " "
	if mode != "" {
		lead = s.Badge.Render(" "+mode+" ") + "  "
	}
	return s.Fit(lead+s.Hints(hints, width-widget.Width(lead)), width)
}

// Toast draws a message to stand on the bottom line. One that is too long for
// it comes as a box instead, so that an error's remedy is not cut off.
func Toast(s *widget.Styles, toast views.ToastMsg, width int) (text string, boxed bool) {
	const widest, tallest = 76, 6
	style, glyph := s.Accent, s.Glyphs.Bullet
	if toast.Failed {
		style, glyph = s.State(api.StateError)
	}
	if widget.Width(toast.Text)+3 <= width {
		return s.Fit(" "+style.Bold(true).Render(glyph)+" "+s.Text.Render(toast.Text), width), false
	}
	inside := min(width-2, widest)
	lines := widget.Wrap(toast.Text, inside-2)
	lines = lines[:min(len(lines), tallest)]
	for i, line := range lines {
		lines[i] = " " + s.Text.Render(line)
	}
	return Box(s, style, glyph, "", lines, inside), true
}
