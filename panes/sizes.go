package panes

import (
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// tileSizes remembers the panes' places, to tell which of them have changed.
type tileSizes struct {
	room  layout.Room
	sizes map[string]layout.Size
}

// sizeHiddenPanes resizes each pane that no terminal shows, if its place has
// changed. A new room alone is no such change: every agent would draw itself
// again whenever a window is dragged, or another terminal is used. It needs m.viewers.mu.
func (m *Manager) sizeHiddenPanes() {
	l := m.Layout()
	before := m.viewers.tiles
	now := tileSizes{room: l.Room, sizes: l.Sizes()}
	if shown := m.viewers.shown.Load(); shown != nil {
		for id, how := range *shown {
			now.sizes[id] = layout.Size{Cols: how.Cols, Rows: how.Rows}
		}
	}
	m.viewers.tiles = now
	if now.room != before.room {
		return
	}
	for id, size := range now.sizes {
		if size == before.sizes[id] || !isPaneSize(size) {
			continue
		}
		if p := m.byID(id); p != nil {
			p.Fit(size.Cols, size.Rows)
		}
	}
}

// sizeForPlace lets a new pane start at the size that it will be shown in, where that is known.
func (m *Manager) sizeForPlace(record *store.Pane, at layout.Placement) {
	if size := m.layoutWith(at).Sizes()[newPane]; record.FitsPlace && !record.Popup && isPaneSize(size) {
		record.Cols = size.Cols
		record.Rows = size.Rows
	}
}

func isPaneSize(size layout.Size) bool {
	return size.Cols >= 1 && size.Cols <= maxCols && size.Rows >= 1 && size.Rows <= maxRows
}
