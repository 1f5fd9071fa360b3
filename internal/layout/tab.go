package layout

// A Tab is a screenful of panes. It holds at least one.
type Tab struct {
	ID     int    `json:"id"`               // never reused; not the number on screen
	Name   string `json:"name,omitempty"`   // given by the person
	Manual bool   `json:"manual,omitempty"` // split or resized by hand, so never tiled again unasked
	Root   *Node  `json:"root"`
}

// Panes lists the tab's panes, left before right and top before bottom.
func (t *Tab) Panes() []string { return t.Root.appendPanes(nil) }

// Tiles places the tab's panes so that they cover the area exactly.
func (t *Tab) Tiles(area Rect) []Tile {
	var tiles []Tile
	t.Root.walk(area, func(n *Node, room Rect) {
		if n.isPane() {
			tiles = append(tiles, Tile{n.Pane, room})
		}
	})
	return tiles
}

// Fits reports whether the area leaves every pane enough room to be drawn.
func (t *Tab) Fits(area Size) bool {
	return t.Root.least(false) <= area.Cols && t.Root.least(true) <= area.Rows
}

// Columns is the most panes that the tab has side by side.
func (t *Tab) Columns() int { return t.Root.least(false) / smallestTile.Cols }

// Resize moves the divider nearest to a pane by some cells in a direction.
func (t *Tab) Resize(area Rect, pane string, towards Direction, cells int) {
	var nearest *Node
	var itsRoom Rect
	t.Root.walk(area, func(n *Node, room Rect) {
		if !n.isPane() && n.Stacked == towards.vertical() && n.find(pane) != nil {
			nearest, itsRoom = n, room
		}
	})
	if nearest == nil {
		return
	}
	if !towards.forwards() {
		cells = -cells
	}
	_, second := nearest.divide(itsRoom)
	position, _ := second.span(nearest.Stacked)
	nearest.cutAt(itsRoom, position+cells)
	t.Manual = true
}

// A Divider is the pair of borders between the halves of a split, as the
// mouse holds it.
type Divider struct {
	before, after string // the last pane of one half and the first of the other
	grip          int    // 1 if it is held by the first half's border
}

func dividerOf(n *Node) Divider {
	first := n.First.appendPanes(nil)
	return Divider{before: first[len(first)-1], after: n.Second.appendPanes(nil)[0]}
}

// DividerAt returns the divider that runs through a cell.
func (t *Tab) DividerAt(area Rect, x, y int) (d Divider, found bool) {
	t.Root.walk(area, func(n *Node, room Rect) {
		if found || n.isPane() || !room.Contains(x, y) {
			return
		}
		_, second := n.divide(room)
		position, _ := second.span(n.Stacked)
		if grip := position - n.along(x, y); grip == 0 || grip == 1 {
			d, found = dividerOf(n), true
			d.grip = grip
		}
	})
	return d, found
}

// Drag moves a divider to a cell. It does nothing if the split is gone.
func (t *Tab) Drag(area Rect, d Divider, x, y int) {
	t.Root.walk(area, func(n *Node, room Rect) {
		if !n.isPane() && n.First.find(d.before) != nil && n.Second.find(d.after) != nil {
			n.cutAt(room, n.along(x, y)+d.grip)
			t.Manual = true
		}
	})
}

// along picks the coordinate that a split's divider moves in.
func (n *Node) along(x, y int) int {
	if n.Stacked {
		return y
	}
	return x
}
