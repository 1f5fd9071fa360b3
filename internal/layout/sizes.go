package layout

import "slices"

// PhoneCols is the width below which a terminal shows one pane at a time.
const PhoneCols = 60

// SidebarOpen reports whether the sidebar is open beside some columns of panes.
// It counts them rather than measuring them, so that dragging a border never folds it.
func (r Room) SidebarOpen(columns int) bool {
	panesStayReadable := (r.Area.Cols-r.Sidebar)/columns-frameCells >= r.Readable.Cols
	return r.Sidebar > 0 && (r.SidebarStays || panesStayReadable)
}

// Crowded reports whether a tab is better shown one pane at a time in an area,
// as when it was filled on a larger terminal. A tab that was arranged on purpose
// is shown whole for as long as it can be drawn.
func (r Room) Crowded(tab *Tab, area Rect) bool {
	if r.Area.Cols < PhoneCols || !tab.Fits(area.Size()) {
		return true
	}
	isUseless := func(tile Tile) bool { return r.useless(tile.Inside().Size()) }
	return !tab.Manual && slices.ContainsFunc(tab.Tiles(area), isUseless)
}

// AreaOf returns what a tab covers in the terminal that was used last.
func (l Layout) AreaOf(tab *Tab) Rect {
	room := l.room()
	area := room.Rect()
	if room.SidebarOpen(tab.Columns()) {
		area.W -= room.Sidebar
	}
	return area
}

// Sizes returns the size that each pane has when the terminal that was used last
// shows it. It is empty if there has been no terminal, or if that was a phone,
// whose size is no use to a pane that it does not show.
func (l Layout) Sizes() map[string]Size {
	sizes := map[string]Size{}
	if l.Room.Area.Cols < PhoneCols {
		return sizes
	}
	for i := range l.Tabs {
		tab := &l.Tabs[i]
		area := l.AreaOf(tab)
		isCrowded := l.Room.Crowded(tab, area)
		for _, tile := range tab.Tiles(area) {
			if isCrowded || l.Zoomed && tile.Pane == l.Focus {
				tile.Rect = area
			}
			sizes[tile.Pane] = tile.Inside().Size()
		}
	}
	return sizes
}
