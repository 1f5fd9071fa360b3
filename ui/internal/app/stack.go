package app

import (
	"cmp"
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/display"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// A stack is the open views, the top one last. Only that one is drawn.
type stack struct {
	windows []*window
	// unasked marks the launcher of an empty desk. It gives way to a pane from
	// elsewhere until the person touches it.
	unasked bool
}

// A window is a view with its place on the screen.
type window struct {
	views.View
	origin image.Point // of its page
	placed layout.Size // the screen that origin was chosen for
}

func (s *stack) top() *window {
	if len(s.windows) == 0 {
		return nil
	}
	return s.windows[len(s.windows)-1]
}

func (s *stack) open(v views.View) tea.Cmd {
	s.windows = append(s.windows, &window{View: v})
	return v.Init()
}

// close closes a view and those above it, or all for nil.
func (s *stack) close(from views.View) {
	if i := slices.IndexFunc(s.windows, func(w *window) bool { return from == nil || w.View == from }); i >= 0 {
		for _, w := range s.windows[i:] {
			if closer, ok := w.View.(views.Closer); ok {
				closer.Close()
			}
		}
		s.windows, s.unasked = slices.Clone(s.windows[:i]), false
	}
}

// input gives the top view what the person did.
func (s *stack) input(msg tea.Msg) tea.Cmd {
	s.unasked = false
	w := s.top()
	shift := func(at tea.Mouse) tea.Mouse {
		at.X, at.Y = at.X-w.origin.X, at.Y-w.origin.Y
		return at
	}
	switch at := msg.(type) {
	case tea.MouseClickMsg:
		msg = tea.MouseClickMsg(shift(at.Mouse()))
	case tea.MouseWheelMsg:
		msg = tea.MouseWheelMsg(shift(at.Mouse()))
	case tea.MouseMotionMsg:
		msg = tea.MouseMotionMsg(shift(at.Mouse()))
	case tea.MouseReleaseMsg:
		msg = tea.MouseReleaseMsg(shift(at.Mouse()))
	}
	return w.Update(msg)
}

func (s *stack) broadcast(msg tea.Msg) tea.Cmd {
	var commands []tea.Cmd
	for _, w := range s.windows {
		commands = append(commands, w.Update(msg))
	}
	return tea.Batch(commands...)
}

// draw boxes the view's page between the bars. A page that grows or shrinks
// keeps its top edge, so its rows stay under the cursor.
func (w *window) draw(s *widget.Styles, screen layout.Size) (display.Layer, views.Page) {
	marginX, marginY := min(max(screen.Cols-80, 0)/10, 8), min(max(screen.Rows-24, 0)/10, 2)
	room := layout.Rect{X: marginX, Y: 1 + marginY, W: screen.Cols - 2*marginX, H: screen.Rows - bars - 2*marginY}.Inside()
	page := w.Draw(room.W, room.H)
	width := min(cmp.Or(page.Width, room.W), room.W)
	lines := page.Lines[:min(len(page.Lines), room.H)]
	if spare := room.H - len(lines); w.placed != screen {
		w.origin.Y, w.placed = room.Y+spare/3, screen
	} else {
		w.origin.Y = min(w.origin.Y, room.Y+spare)
	}
	w.origin.X = room.X + (room.W-width)/2
	box := chrome.Box(s, s.Accent, plain.Line(page.Title), plain.Line(page.Note), lines, width)
	return display.Layer{X: w.origin.X - 1, Y: w.origin.Y - 1, Text: box}, page
}
