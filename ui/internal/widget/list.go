package widget

import (
	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/ui/internal/keyname"
)

// List is a cursor and a scroll position over items that its owner keeps.
// The zero value is an empty list.
type List struct {
	Index      int // the selected item
	ItemHeight int // lines for each item; 0 means 1

	count int
	top   int // the first item on show
	shown int // how many had room in the last picture
}

// SetCount says how many items there are, and keeps the cursor among them.
func (l *List) SetCount(count int) {
	l.count = count
	l.Move(0)
}

// Shown returns how many items the last picture had room for.
func (l *List) Shown() int { return l.shown }

// End returns the index after the last item in the last picture.
func (l *List) End() int { return min(l.top+l.shown, l.count) }

// Move moves the cursor by some items, stopping at the ends.
func (l *List) Move(by int) { l.Index = Clamp(l.Index+by, 0, l.count-1) }

// Update handles the arrows, Ctrl+P and Ctrl+N, the page keys and the wheel.
// It leaves letters to a field, so both can be given every message.
func (l *List) Update(msg tea.Msg) {
	switch KeyName(msg) {
	case "up", "ctrl+p", "wheelup":
		l.Move(-1)
	case "down", "ctrl+n", "wheeldown":
		l.Move(1)
	case "pgup":
		l.Move(-max(l.shown, 1))
	case "pgdown":
		l.Move(max(l.shown, 1))
	}
}

// ItemAt returns the item on a line of what Draw returned, if there is one.
func (l *List) ItemAt(line int) (index int, found bool) {
	nth := line / max(l.ItemHeight, 1)
	if line < 0 || nth >= l.shown || l.top+nth >= l.count {
		return 0, false
	}
	return l.top + nth, true
}

// Draw scrolls the cursor into view and returns exactly height lines. It asks
// only for the items on show: ItemHeight styled lines each, width-1 wide.
func (l *List) Draw(s *Styles, width, height int, item func(index int) []string) []string {
	itemHeight := max(l.ItemHeight, 1)
	l.shown = max(height/itemHeight, 1)
	highest := max(l.Index-l.shown+1, 0)
	lowest := min(l.Index, l.count-l.shown)
	l.top = Clamp(l.top, highest, lowest)
	var lines []string
	for i := l.top; i < l.End(); i++ {
		for _, line := range Fill(item(i), itemHeight) {
			lines = append(lines, s.Row(line, width, i == l.Index))
		}
	}
	return Fill(lines, height)
}

// KeyName names the key or the turn of the wheel that msg is, or returns "".
func KeyName(msg tea.Msg) string {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		return keyname.Of(msg)
	case tea.MouseWheelMsg:
		return msg.Button.String()
	}
	return ""
}

// WheelLines returns how many lines a notch of the wheel scrolls down.
func WheelLines(msg tea.MouseWheelMsg) int {
	const lines = 3
	switch msg.Button {
	case tea.MouseWheelUp:
		return -lines
	case tea.MouseWheelDown:
		return lines
	}
	return 0
}
