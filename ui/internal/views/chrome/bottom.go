package chrome

import (
	"slices"
	"strconv"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/inbox"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// An offer is an action on the hint line.
type offer struct {
	action actions.ID
	word   string
	rank   int // the highest are left out first when the line is short
}

// offers are in the order of the line.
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
	{actions.Changes, "review", 12},
	{actions.CopyMode, "scroll", 13},
	{actions.Browse, "sidebar", 14},
	{actions.Detach, "detach", 5},
	{actions.Commands, "commands", 6},
	{actions.Help, "help", 0},
}

// lastEverydayRank is the highest rank that shows before the prefix is pressed.
const lastEverydayRank = 7

// HintLine draws the everyday actions that can follow the prefix. Trouble, if
// there is any, takes the room of all but the first few.
func HintLine(ctx *views.Context, trouble string, width int) Bar {
	const keptForHints = 12
	s := ctx.Styles
	lead := " " + s.Heading.Render(ctx.Prefix()) + s.Muted.Render(" then")
	notice := ""
	if trouble != "" {
		notice = s.Warning.Render(s.Cut(" ! "+trouble, width-widget.Width(lead)-keptForHints)) + " "
	}
	return offerLine(ctx, lead, notice, lastEverydayRank, width)
}

// PrefixedLine draws the bottom line once the prefix is down.
func PrefixedLine(ctx *views.Context, width int) Bar {
	lead := ctx.Styles.Badge.Render(" " + ctx.Prefix() + " then ")
	return offerLine(ctx, lead, "", len(offers), width)
}

// offerLine draws the offers up to a rank that fit between lead and notice.
func offerLine(ctx *views.Context, lead, notice string, lastRank, width int) Bar {
	const gap = "  "
	s := ctx.Styles
	labels := map[actions.ID]string{}
	room := width - widget.Width(lead+notice)
	byRank := slices.SortedFunc(slices.Values(offers), func(a, b offer) int { return a.rank - b.rank })
	for _, o := range byRank {
		key := ctx.Keymap.Key(o.action)
		count := ""
		if o.action == actions.Inbox {
			count = inboxCount(ctx)
		}
		needs := widget.Width(gap + key + " " + o.word + " " + count)
		if key == "" || o.rank > lastRank || needs > room {
			continue
		}
		labels[o.action] = s.Heading.Render(key) + " " + s.Muted.Render(o.word) + " " + count
		room -= needs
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

// inboxCount says how many items wait, or nothing if none does.
func inboxCount(ctx *views.Context) string {
	waiting := len(inbox.Waiting(ctx.Panes, time.Now()))
	if waiting == 0 {
		return ""
	}
	return ctx.Styles.Warning.Render(strconv.Itoa(waiting)) + " "
}

// ModeLine draws the bottom line while a mode or a view has the keys.
func ModeLine(s *widget.Styles, mode string, hints []widget.Hint, width int) Bar {
	lead := " "
	if mode != "" {
		lead = s.Badge.Render(" "+mode+" ") + "  "
	}
	var bar Bar
	bar.add(lead, Click{})
	for i, hint := range widget.FittingHints(hints, width-widget.Width(lead)) {
		if i > 0 {
			bar.add(widget.HintGap, Click{})
		}
		bar.add(s.Hint(hint), Click{Key: hint.Key})
	}
	bar.Text = s.Fit(bar.Text, width)
	return bar
}

// Toast draws a message to stand on the bottom line. One that is too long for
// it comes as a box instead, so that an error's remedy is not cut off.
func Toast(s *widget.Styles, toast views.ToastMsg, width int) (text string, boxed bool) {
	const (
		maxBoxWidth = 76
		maxBoxLines = 6
	)
	style := s.Accent
	glyph := s.Glyphs.Bullet
	if toast.Failed {
		style, glyph = s.State(api.StateError)
	}
	line := " " + style.Bold(true).Render(glyph) + " " + s.Text.Render(toast.Text)
	if widget.Width(line) <= width {
		return s.Fit(line, width), false
	}
	inside := min(width-2, maxBoxWidth)
	lines := widget.Wrap(toast.Text, inside-2)
	lines = lines[:min(len(lines), maxBoxLines)]
	for i, line := range lines {
		lines[i] = " " + s.Text.Render(line)
	}
	return s.Box(style, glyph, "", lines, inside), true
}
