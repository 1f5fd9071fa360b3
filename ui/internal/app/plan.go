package app

import (
	"slices"

	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/ui/internal/views/sidebar"
)

const (
	leastCols, leastRows = 20, 6 // below this, only a message is shown
	phoneCols            = 60    // below this, one pane at a time and no sidebar
	bars                 = 2     // the rows of the tab bar and the bottom line
)

// fold is what the person has asked of the sidebar in this terminal.
type fold int

const (
	foldAsConfigured fold = iota
	foldOpen
	foldShut
)

// A plan divides the rows between the bars.
type plan struct {
	sidebar layout.Rect
	area    layout.Rect
	tiles   []layout.Tile
	alone   bool // one pane stands for a tab of several
}

func (m *Model) tooSmall() bool { return m.size.Cols < leastCols || m.size.Rows < leastRows }

// room is what tiling may count on: the sidebar folds before a pane is refused.
func (m *Model) room() layout.Room {
	return layout.Room{
		Area:     layout.Size{Cols: m.size.Cols - m.foldedWidth(), Rows: m.size.Rows - bars},
		Readable: layout.Size{Cols: m.ctx.Config.MinPaneCols, Rows: m.ctx.Config.MinPaneRows},
	}
}

func (m *Model) plan() plan {
	width, height := m.sidebarWidth(), m.size.Rows-bars
	p := plan{
		sidebar: layout.Rect{Y: 1, W: width, H: height},
		area:    layout.Rect{X: width, Y: 1, W: m.size.Cols - width, H: height},
	}
	tab := m.seat.tab()
	if tab == nil || m.tooSmall() {
		return p
	}
	p.tiles = tab.Tiles(p.area)
	if p.alone = len(p.tiles) > 1 && (m.seat.zoomed || m.crowded(tab, p)); p.alone {
		p.tiles = []layout.Tile{{Pane: m.seat.focused, Rect: p.area}}
	}
	return p
}

// crowded reports whether a tab is better shown one pane at a time. That befalls
// one tiled for a larger terminal; one arranged by hand is shown while it can be.
func (m *Model) crowded(tab *layout.Tab, p plan) bool {
	if m.size.Cols < phoneCols || !tab.Fits(p.area.Size()) {
		return true
	}
	room := m.room()
	return !tab.Manual && slices.ContainsFunc(p.tiles, func(t layout.Tile) bool { return room.Useless(t.Inside().Size()) })
}

// sidebarWidth counts the tab's columns rather than measuring them, so that
// dragging a border never folds the sidebar.
func (m *Model) sidebarWidth() int {
	cfg, tab := m.ctx.Config, m.seat.tab()
	left := m.size.Cols - cfg.SidebarWidth
	switch {
	case tab == nil:
		return 0
	case m.fold == foldOpen && left >= leastCols:
		return cfg.SidebarWidth
	case m.fold == foldAsConfigured && cfg.Sidebar == config.SidebarOpen && left/tab.Columns()-2 >= cfg.MinPaneCols:
		return cfg.SidebarWidth
	}
	return m.foldedWidth()
}

func (m *Model) foldedWidth() int {
	if m.ctx.Config.Sidebar == config.SidebarHidden || m.size.Cols < phoneCols+sidebar.StripWidth+2 {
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

// browseRect is where the sidebar lies while it has the keys: in full, over the
// panes if need be, so that none of them is resized for a glance.
func (m *Model) browseRect() layout.Rect {
	width := m.ctx.Config.SidebarWidth
	if m.size.Cols < phoneCols {
		width = m.size.Cols
	}
	return layout.Rect{Y: 1, W: min(width, m.size.Cols), H: m.size.Rows - bars}
}
