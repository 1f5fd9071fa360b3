package app

import (
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/ui/internal/views/sidebar"
)

const (
	// A terminal smaller than this shows only a message.
	minCols = 20
	minRows = 6
	// A terminal narrower than phoneCols shows one pane at a time and no sidebar.
	phoneCols = layout.PhoneCols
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
// so the area is that beside the folded one.
func (m *Model) room() layout.Room {
	cfg := m.ctx.Config
	room := layout.Room{
		Area:     layout.Size{Cols: m.size.Cols - m.foldedWidth(), Rows: m.size.Rows - barRows},
		Readable: layout.Size{Cols: cfg.MinPaneCols, Rows: cfg.MinPaneRows},
	}
	mayOpen := m.fold == foldOpen || m.fold == foldAsConfigured && cfg.Sidebar == config.SidebarOpen
	if mayOpen && m.size.Cols-cfg.SidebarWidth >= minCols {
		room.Sidebar = cfg.SidebarWidth - m.foldedWidth()
		room.SidebarStays = m.fold == foldOpen
	}
	return room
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
	p.alone = len(p.tiles) > 1 && (m.client.zoomed || m.room().Crowded(tab, p.area))
	if p.alone {
		p.tiles = []layout.Tile{{Pane: m.client.focused, Rect: p.area}}
	}
	return p
}

func (m *Model) sidebarWidth() int {
	switch {
	case m.client.tab() == nil:
		return 0
	case m.room().SidebarOpen(m.client.columns()):
		return m.ctx.Config.SidebarWidth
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
	m.claimLayout()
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
