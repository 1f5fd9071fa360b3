package codex

import (
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/charmbracelet/x/ansi"
	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/jsonl"
)

// A side chat stands in a column at the right. In a narrow pane, or without the
// alternate screen, it takes the place of the conversation while it has the keys.

const (
	columnBar      = "│"
	sideChatSource = "tui_side_chat"
	// maxHeader is far more than the first line of a rollout, which has about 20 kB.
	maxHeader = 4 << 20
)

var (
	tabRow = agent.Pattern(`×.* \+ +›$`)
	// These are of a side chat or of a subagent's thread.
	otherPlaceholder = agent.Pattern(`^(Ask a follow-up question$|Viewing sub-agent)`)
	otherFooter      = agent.Pattern(`· Agent$|· Side \S* ?from main thread`)
)

// mainColumn returns the conversation's own part of the screen. That is
// nothing while a side chat covers it, or has the keys.
func mainColumn(s agent.Screen) agent.Screen {
	if !tabRow().MatchString(s.Head()) {
		return s
	}
	bar := strings.LastIndex(s.Head(), columnBar)
	if bar < 0 {
		return nil
	}
	width := ansi.StringWidth(s.Head()[:bar])
	column := make(agent.Screen, len(s))
	for i, row := range s {
		if row.Cursor && row.Column >= width {
			return nil
		}
		column[i] = row.Left(width)
		if row.Column >= width {
			column[i].Caret = false
		}
	}
	return column
}

// showsOtherThread reports whether a composer is not that of the conversation.
func showsOtherThread(frame agent.Frame) bool {
	inFooter := slices.ContainsFunc(frame.Below, func(r agent.Row) bool { return otherFooter().MatchString(r.Text) })
	return inFooter || frame.Prompts(otherPlaceholder().MatchString)
}

// isSideChat reports whether a rollout is that of a side chat.
func isSideChat(rollout string) bool {
	return readHeader(rollout).Get("thread_source").Str == sideChatSource
}

// readHeader returns the payload of a rollout's first line, or nothing.
func readHeader(rollout string) (header gjson.Result) {
	file, err := os.OpenFile(rollout, os.O_RDONLY|syscall.O_NONBLOCK, 0) // Opening a pipe must not wait.
	if err != nil {
		return header
	}
	defer file.Close()
	_ = new(jsonl.Scanner).Forward(file, 0, maxHeader, func(line jsonl.Line) bool {
		header = gjson.GetBytes(line.Bytes, "payload")
		return false
	})
	return header
}
