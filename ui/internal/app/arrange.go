package app

import (
	"context"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/layout"
)

// One press of a resize key moves a border this far. A cell is about twice as
// tall as it is wide.
const (
	resizeCols = 4
	resizeRows = 2
)

// readLayout takes a copy of the layout and tiles it for this terminal,
// whichever terminal the server's is tiled for.
func (m *Model) readLayout() {
	if m.ctx.Alone { // With no layout it shows no pane.
		return
	}
	shared := m.options.Panes.Layout()
	m.client.sharedRoom = shared.Room
	if m.fittedElsewhere() {
		shared.Fit(m.room())
	}
	m.client.setLayout(shared)
}

// fittedElsewhere reports whether the server's layout is tiled for another terminal.
func (m *Model) fittedElsewhere() bool {
	return !m.ctx.Alone && !m.tooSmall() && m.room() != m.client.sharedRoom
}

// claimLayout makes this the terminal last used, which new panes are placed for.
func (m *Model) claimLayout() {
	if !m.fittedElsewhere() {
		return
	}
	room := m.room()
	m.client.sharedRoom = room
	m.tell(layoutRequest(api.FitLayout, api.FitParams{
		Cols:         room.Area.Cols,
		Rows:         room.Area.Rows,
		MinPaneCols:  room.Readable.Cols,
		MinPaneRows:  room.Readable.Rows,
		Sidebar:      room.Sidebar,
		SidebarStays: room.SidebarStays,
	}))
}

// saveFocus has the next terminal start where this one is, once that has changed.
func (m *Model) saveFocus() {
	position := m.client.position()
	if position == m.client.saved || position.Pane == "" {
		return
	}
	m.client.saved = position
	m.tell(layoutRequest(api.FocusPane, position))
}

func (m *Model) resize(towards layout.Direction, cells int) {
	m.client.zoomed = false
	area := m.plan().area
	if area.W < 1 || area.H < 1 {
		return
	}
	m.await(layoutRequest(api.ResizePane, api.ResizeParams{
		Pane:    m.client.focused,
		Towards: string(towards),
		Cells:   cells,
		Cols:    area.W,
		Rows:    area.H,
	}))
}

// dragDivider brings the divider that the mouse holds to a cell.
func (m *Model) dragDivider(x, y int) {
	tab := m.client.tab()
	if m.drag == nil || tab == nil {
		return
	}
	ratio, found := tab.RatioAt(m.plan().area, *m.drag, x, y)
	if found {
		m.await(layoutRequest(api.Divide, api.DivideParams{Pane: m.drag.Before, Other: m.drag.After, Ratio: &ratio}))
	}
}

// swap makes the focused pane trade places with the next or the previous one of its tab.
func (m *Model) swap(by int) {
	other := cycle(m.client.tab().Panes(), m.client.focused, by)
	m.await(layoutRequest(api.SwapPanes, api.SwapParams{Pane: m.client.focused, Other: other}))
}

func (m *Model) tile() {
	m.client.zoomed = false
	m.await(layoutRequest(api.TileTab, api.TabRef{Tab: m.client.tab().ID}))
}

func (m *Model) toggleZoom() {
	m.client.zoom(!m.client.zoomed)
}

// rotate moves every pane of the tab to the place of the one before it, or
// after it. As in tmux, the focus stays in its place.
func (m *Model) rotate(backwards bool) {
	panes := m.client.tab().Panes()
	if backwards {
		slices.Reverse(panes)
	}
	next := cycle(panes, m.client.focused, 1)
	c := m.await(func(ctx context.Context, server api.Caller) (string, error) {
		for _, other := range panes[1:] {
			if _, err := layoutRequest(api.SwapPanes, api.SwapParams{Pane: panes[0], Other: other})(ctx, server); err != nil {
				return "", err
			}
		}
		return "", nil
	})
	c.then = func() { m.focus(next) }
}

// shapeTab gives the tab the nth shape, and goes round at the end of the list.
func (m *Model) shapeTab(nth int) {
	shapes := layout.Shapes()
	shape := shapes[nth%len(shapes)]
	m.client.zoomed = false
	m.client.nextShape = nth + 1
	m.await(layoutRequest(api.ShapeTab, api.ShapeParams{Tab: m.client.tab().ID, Shape: string(shape)}))
	m.ctx.Toast("Arranged: " + shape.Words())
}
