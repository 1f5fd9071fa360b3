package definition

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/internal/agent"
)

func (f *file) readScreen(s agent.Screen) agent.Sight {
	s = f.Screen.withoutSidePanel(s).Tidy()
	s = f.Screen.withoutScrollBar(s)
	frame, hasBox := f.Box.find(s)
	if !hasBox {
		frame.Above = s
	}
	if hasBox && f.Dialog.isHalfDrawn(frame.Below) {
		return agent.Sight{Sure: true}
	}
	if d := f.findDialog(s, frame, hasBox); d != nil {
		return agent.Sight{Dialog: d, Sure: true}
	}
	var sight agent.Sight
	if hasBox {
		sight = agent.Sight{Box: f.Box.read(frame), Progress: frame.Above.Progress()}
	} else {
		sight = s.Unread()
		sight.Expectant = sight.Expectant && !f.Screen.Banner.matches(textOf(s))
	}
	sight.Sure = true
	// Where nothing says what the box looks like, its lack means nothing.
	sight.Boxless = !f.Box.isSet() && len(s) > 0
	if f.Screen.showsNow(f.Screen.Loading, frame) {
		return agent.Sight{Unread: s.Unread().Unread, Progress: sight.Progress, Sure: true}
	}
	f.Screen.readTurn(&sight, frame)
	return sight
}

// withoutSidePanel cuts off a panel at either side. Only the last row tells of
// one, since the conversation could feign it in any other.
func (t screenTable) withoutSidePanel(s agent.Screen) agent.Screen {
	foot := s.Through(func(row agent.Row) bool { return !row.Blank() }).Foot()
	if !t.SidePanel.matches(foot) {
		return s
	}
	span := t.SidePanel.expression.FindStringIndex(foot)
	rest := make(agent.Screen, len(s))
	for i, row := range s {
		if span[0] == 0 {
			rest[i] = row.Right(ansi.StringWidth(foot[:span[1]]))
		} else {
			rest[i] = row.Left(ansi.StringWidth(foot[:span[0]]))
		}
	}
	return rest
}

// withoutScrollBar changes the rows in place. A bar that comes and goes would make a new dialog of the same one.
func (t screenTable) withoutScrollBar(s agent.Screen) agent.Screen {
	for i, row := range s {
		last, size := utf8.DecodeLastRuneInString(row.Text)
		if rest := row.Text[:len(row.Text)-size]; strings.ContainsRune(string(t.ScrollBar), last) && strings.HasSuffix(rest, " ") {
			s[i] = row.Left(ansi.StringWidth(rest))
		}
	}
	return s
}

// findDialog prefers a dialog to the box, since the Enter of a prompt could answer one.
func (f *file) findDialog(s agent.Screen, frame agent.Frame, hasBox bool) *agent.Dialog {
	switch {
	case !hasBox:
		return f.Dialog.read(s, f.Box.isSet() && !f.Screen.showsNow(f.Screen.Working, frame))
	case bool(f.Dialog.ReplacesBox):
		return f.Dialog.read(frame.Below, false)
	}
	return f.Dialog.read(s, false)
}

// readTurn notes whether a turn runs, or else how the last one ended.
func (t screenTable) readTurn(sight *agent.Sight, frame agent.Frame) {
	if t.showsNow(t.Working, frame) {
		sight.Activity = agent.Busy
		return
	}
	if t.Working.isSet() && (sight.Box != nil || sight.Boxless) {
		sight.Activity = agent.Resting
	}
	_, sight.Done = t.endsIn(t.Done, frame.Above)
	_, sight.Interrupted = t.endsIn(t.Interrupted, frame.Above)
	if text, failed := t.endsIn(t.Error, frame.Above); failed && !sight.Interrupted {
		sight.Failure = agent.NewFailure(strings.Join(slices.DeleteFunc(strings.Fields(text), isBar), " "))
	}
}

// isBar reports whether a word is only the side of a frame.
func isBar(word string) bool { return word == "┃" || word == "│" }

// showsNow looks below the box and at the last thing above it. The conversation may quote anything.
func (t screenTable) showsNow(p pattern, frame agent.Frame) bool {
	_, isAbove := t.endsIn(p, frame.Above)
	return isAbove || len(frame.Below) > 0 && p.matches(textOf(frame.Below))
}

// endsIn reports whether a pattern matches with no rows after it but blank and ignored ones.
func (t screenTable) endsIn(p pattern, rows agent.Screen) (captured string, found bool) {
	if !p.isSet() {
		return "", false
	}
	text := textOf(rows)
	captured, end, found := p.last(text)
	if !found {
		return "", false
	}
	rowsAfter := strings.Split(text[end:], "\n")[1:]
	counts := func(row string) bool { return row != "" && !t.Ignore.matches(row) }
	return captured, !slices.ContainsFunc(rowsAfter, counts)
}

func textOf(rows agent.Screen) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = row.Text
	}
	return strings.Join(lines, "\n")
}
