package layout

// A Tab is a screenful of panes. It holds at least one.
type Tab struct {
	// ID is never reused. It is not the number on the screen.
	ID int `json:"id"`
	// Name is empty until someone names the tab.
	Name string `json:"name,omitempty"`
	// Manual marks a tab that was split or resized on purpose. It is never tiled again unasked.
	Manual bool  `json:"manual,omitempty"`
	Root   *Node `json:"root"`
}

// Panes lists the tab's panes, left before right and top before bottom.
func (t *Tab) Panes() []string { return t.Root.appendPanes(nil) }

// Tiles places the tab's panes so that they cover the area exactly.
func (t *Tab) Tiles(area Rect) []Tile {
	var tiles []Tile
	t.Root.walk(area, func(n *Node, rect Rect) {
		if n.isPane() {
			tiles = append(tiles, Tile{Pane: n.Pane, Rect: rect})
		}
	})
	return tiles
}

// Fits reports whether the area leaves every pane enough room to be drawn.
func (t *Tab) Fits(area Size) bool {
	need := t.Root.minSize()
	return need.Cols <= area.Cols && need.Rows <= area.Rows
}

// Columns is the most panes that the tab has side by side.
func (t *Tab) Columns() int { return t.Root.minSize().Cols / smallestTile.Cols }
