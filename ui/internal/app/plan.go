package app

import (
	"slices"

	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/ui/internal/views/sidebar"
)

const (
	// A terminal smaller than this shows only a message.
	minCols = 20
	minRows = 6
	// A terminal narrower than phoneCols shows one pane at a time and no sidebar.
	phoneCols = 60
	// barRows is what the tab bar and the bottom line take.
	barRows = 2
	// borderCols is what a pane's frame takes of its width.
	borderCols = 2
)

// fold is what the person has asked of the sidebar in this terminal.
type fold int

const (
	foldAsConfigured fold = iota
	foldOpen
	foldShut
)

// A plan divides the rows between the two bars among the sidebar and the panes.
type plan struct {
	sidebar layout.Rect
	area    layout.Rect // all that the panes cover
	tiles   []layout.Tile
	alone   bool // only the focused pane of a tab of several is on show
}

func (m *Model) tooSmall() bool { return m.size.Cols < minCols || m.size.Rows < minRows }

// room is what tiling may count on. The sidebar folds before a pane is refused,
// so it counts as folded.
func (m *Model) room() layout.Room {
	return layout.Room{
		Area:     layout.Size{Cols: m.size.Cols - m.foldedWidth(), Rows: m.size.Rows - barRows},
		Readable: layout.Size{Cols: m.ctx.Config.MinPaneCols, Rows: m.ctx.Config.MinPaneRows},
	}
}

func (m *Model) plan() plan {
	sidebarWidth := m.sidebarWidth()
	height := m.size.Rows - barRows
	p := plan{
		sidebar: layout.Rect{Y: 1, W: sidebarWidth, H: height},
		area:    layout.Rect{X: sidebarWidth, Y: 1, W: m.size.Cols - sidebarWidth, H: height},
	}
	tab := m.client.tab()
	if tab == nil || m.tooSmall() {
		return p
	}
	p.tiles = tab.Tiles(p.area)
	p.alone = len(p.tiles) > 1 && (m.client.zoomed || m.crowded(tab, p))
	if p.alone {
		p.tiles = []layout.Tile{{Pane: m.client.focused, Rect: p.area}}
	}
	return p
}

// crowded reports whether a tab is better shown one pane at a time, as when it
// was filled on a larger terminal. A tab that was arranged by hand is shown
// whole for as long as it can be drawn.
func (m *Model) crowded(tab *layout.Tab, p plan) bool {
	if m.size.Cols < phoneCols || !tab.Fits(p.area.Size()) {
		return true
	}
	if tab.Manual {
		return false
	}
	room := m.room()
	return slices.ContainsFunc(p.tiles, func(tile layout.Tile) bool { return room.Useless(tile.Inside().Size()) })
}

// sidebarWidth counts the tab's columns rather than measuring them, so that
// dragging a border never folds the sidebar.
func (m *Model) sidebarWidth() int {
	tab := m.client.tab()
	if tab == nil {
		return 0
	}
	cfg := m.ctx.Config
	colsForPanes := m.size.Cols - cfg.SidebarWidth
	panesStayReadable := colsForPanes/tab.Columns()-borderCols >= cfg.MinPaneCols
	switch {
	case m.fold == foldOpen && colsForPanes >= minCols:
		return cfg.SidebarWidth
	case m.fold == foldAsConfigured && cfg.Sidebar == config.SidebarOpen && panesStayReadable:
		return cfg.SidebarWidth
	}
	return m.foldedWidth()
}

func (m *Model) foldedWidth() int {
	if m.ctx.Config.Sidebar == config.SidebarHidden || m.size.Cols < phoneCols+sidebar.StripWidth+borderCols {
		return 0
	}
	return sidebar.StripWidth
}

func (m *Model) toggleSidebar() {
	if m.sidebarWidth() > sidebar.StripWidth {
		m.fold = foldShut
	} else {
		m.fold = foldOpen
	}
}

// browseRect is where the sidebar lies while it has the keys. It shows in full,
// over the panes if need be, so that none of them is resized for a glance.
func (m *Model) browseRect() layout.Rect {
	width := min(m.ctx.Config.SidebarWidth, m.size.Cols)
	if m.size.Cols < phoneCols {
		width = m.size.Cols
	}
	return layout.Rect{Y: 1, W: width, H: m.size.Rows - barRows}
}
