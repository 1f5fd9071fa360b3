package codex

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

// A side chat stands in a column at the right. In a narrow pane, or without the
// alternate screen, it takes the place of the conversation while it has the keys.

const (
	columnBar      = "│"
	sideChatSource = "tui_side_chat"
)

var (
	tabRow = lazy.Regexp(`×.* \+ +›$`)
	// These are of a side chat or of a subagent's thread.
	otherPlaceholder = lazy.Regexp(`^(Ask a follow-up question$|Viewing sub-agent)`)
	otherFooter      = lazy.Regexp(`· Agent$|· Side \S* ?from main thread`)
)

// columns divides a screen into the conversation's own part and a side chat's.
// The first is nothing while a side chat covers it, or has the cursor.
func columns(s agent.Screen) (main, side agent.Screen) {
	hasTabs := tabRow().MatchString(s.Head())
	bar := strings.LastIndex(s.Head(), columnBar)
	// The question whether to archive a side chat hides its tabs.
	asksToArchive := strings.HasSuffix(s.Head(), " "+columnBar) && strings.Contains(s.Prose(), columnBar+" "+buttonsHint)
	if !hasTabs && !asksToArchive {
		return s, nil
	}
	if bar < 0 {
		return nil, s[1:]
	}
	width := ansi.StringWidth(s.Head()[:bar])
	for _, row := range s {
		left := row.Left(width)
		left.Caret = row.Caret && row.Column < width
		main = append(main, left)
		side = append(side, row.Right(width+1))
	}
	if slices.ContainsFunc(side, hasCursor) {
		return nil, side[1:]
	}
	return main, side[1:]
}

func hasCursor(r agent.Row) bool { return r.Cursor }

// showsOtherThread reports whether a composer is not that of the conversation.
func showsOtherThread(frame agent.Frame) bool {
	inFooter := slices.ContainsFunc(frame.Below, func(r agent.Row) bool { return otherFooter().MatchString(r.Text) })
	return inFooter || frame.Prompts(otherPlaceholder().MatchString)
}

// isSideChat reports whether a rollout is that of a side chat.
func isSideChat(rollout string) bool {
	return readHeader(rollout).Get("thread_source").Str == sideChatSource
}
