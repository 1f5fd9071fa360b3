package app

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/views/commands"
	"github.com/hailmux/hailmux/ui/internal/views/dialogs"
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

// dropTab puts the tab that the mouse holds in the place of the one at a column of the bar.
func (m *Model) dropTab(x int) {
	target := m.drawn.top.At(x)
	if target.Action == actions.GoToTab && target.Nth != m.client.tabIndex() {
		m.await(layoutRequest(api.OrderTab, api.OrderParams{Tab: m.ctx.Tab, Position: target.Nth + 1}))
	}
}

func (m *Model) moveToTab(pane api.Pane) {
	moveTo := func(tab int) func() {
		return func() { m.await(layoutRequest(api.MovePane, api.MoveParams{Pane: pane.ID, Tab: tab})) }
	}
	var items []commands.Item
	for i, tab := range chrome.Tabs(m.client.layout, m.ctx.Panes) {
		if i == m.client.tabIndex() || len(tab.Panes) == 0 {
			continue
		}
		items = append(items, commands.Item{
			Label: fmt.Sprint(i+1, " ", tab.Name),
			Aside: plain.Count(len(tab.Panes), "pane"),
			Run:   moveTo(m.client.layout.Tabs[i].ID),
		})
	}
	items = append(items, commands.Item{Label: "a new tab", Run: moveTo(0)})
	m.ctx.Open(commands.Pick(m.ctx, "Move "+chrome.Name(&pane)+" to", items, 0))
}

func (m *Model) renameTab() {
	tab := *m.client.tab()
	m.ctx.Open(dialogs.Ask(m.ctx, "Rename tab", tab.Name, "its project's name", func(name string) tea.Cmd {
		m.await(layoutRequest(api.RenameTab, api.RenameTabParams{Tab: tab.ID, Name: name}))
		return nil
	}))
}
