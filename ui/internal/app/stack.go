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
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// A stack is the open views, the top one last. Only that one is drawn.
type stack struct {
	windows []*window
	// unasked marks the launcher that opens by itself when there are no panes. It
	// gives way to a pane from elsewhere until the person touches it.
	unasked bool
}

// A window is a view with its place on the screen.
type window struct {
	views.View
	origin    image.Point // the top left corner of its page
	size      image.Point // of its page
	placedFor layout.Size // the screen that origin was chosen for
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

// close closes a view and those above it.
func (s *stack) close(v views.View) {
	s.closeFrom(slices.IndexFunc(s.windows, func(w *window) bool { return w.View == v }))
}

func (s *stack) closeAll() { s.closeFrom(0) }

func (s *stack) closeFrom(index int) {
	if index < 0 {
		return
	}
	for _, w := range s.windows[index:] {
		if closer, ok := w.View.(views.Closer); ok {
			closer.Close()
		}
	}
	// A view may close during a broadcast, which still ranges over the old slice.
	s.windows = slices.Clone(s.windows[:index])
	s.unasked = false
}

// input gives the top view what the person did, with the mouse in the cells of its page.
func (s *stack) input(msg tea.Msg) tea.Cmd {
	s.unasked = false
	w := s.top()
	switch event := msg.(type) {
	case tea.MouseClickMsg:
		click := w.onPage(event)
		isOnPage := image.Pt(click.X, click.Y).In(image.Rectangle{Max: w.size})
		if click.Button != tea.MouseLeft || !isOnPage {
			return nil
		}
		msg = tea.MouseClickMsg(click)
	case tea.MouseWheelMsg:
		msg = tea.MouseWheelMsg(w.onPage(event))
	case tea.MouseMotionMsg:
		msg = tea.MouseMotionMsg(w.onPage(event))
	case tea.MouseReleaseMsg:
		msg = tea.MouseReleaseMsg(w.onPage(event))
	}
	return w.Update(msg)
}

func (w *window) onPage(msg tea.MouseMsg) tea.Mouse {
	at := msg.Mouse()
	at.X -= w.origin.X
	at.Y -= w.origin.Y
	return at
}

func (s *stack) broadcast(msg tea.Msg) tea.Cmd {
	var commands []tea.Cmd
	for _, w := range s.windows {
		commands = append(commands, w.Update(msg))
	}
	return tea.Batch(commands...)
}

// draw boxes the view's page between the bars.
func (w *window) draw(s *widget.Styles, screen layout.Size) (display.Layer, views.Page) {
	room := pageRoom(screen)
	page := w.Draw(room.W, room.H)
	width := min(cmp.Or(page.Width, room.W), room.W)
	lines := page.Lines[:min(len(page.Lines), room.H)]

	spareRows := room.H - len(lines)
	if w.placedFor != screen {
		w.placedFor = screen
		w.origin.Y = room.Y + spareRows/3
	}
	// A page that grows or shrinks keeps its top edge while it can, so that its
	// rows stay under the cursor.
	w.origin.Y = min(w.origin.Y, room.Y+spareRows)
	w.origin.X = room.X + (room.W-width)/2
	w.size = image.Pt(width, len(lines))

	box := s.Box(s.Accent, plain.Line(page.Title), plain.Line(page.Note), lines, width)
	return display.Layer{X: w.origin.X - 1, Y: w.origin.Y - 1, Text: box}, page
}

// pageRoom is the most that a page may cover. On a terminal larger than 80 by
// 24 it leaves a margin, in which the panes show.
func pageRoom(screen layout.Size) layout.Rect {
	marginX := min(max(screen.Cols-80, 0)/10, 8)
	marginY := min(max(screen.Rows-24, 0)/10, 2)
	box := layout.Rect{
		X: marginX,
		Y: 1 + marginY,
		W: screen.Cols - 2*marginX,
		H: screen.Rows - barRows - 2*marginY,
	}
	return box.Inside()
}
