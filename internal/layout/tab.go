package layout

import "cmp"

// A Tab is a screenful of panes. It holds at least one.
type Tab struct {
	// ID is never reused. It is not the number on the screen.
	ID int `json:"id"`
	// Name is empty until someone names the tab.
	Name string `json:"name,omitempty"`
	// Title stands in for a name. It is made once, and does not follow the panes.
	Title string `json:"title,omitempty"`
	// Project is that of the pane that the tab was opened for.
	Project string `json:"project,omitempty"`
	// Apart marks a tab that was asked for besides its project's. No pane joins it unasked.
	Apart bool `json:"apart,omitempty"`
	// Manual marks a tab that was split or resized on purpose. It is never tiled again unasked.
	Manual bool  `json:"manual,omitempty"`
	Root   *Node `json:"root"`
}

// Label is what the tab is called.
func (t *Tab) Label() string { return cmp.Or(t.Name, t.Title) }

// Panes lists the tab's panes, left before right and top before bottom.
func (t *Tab) Panes() []string { return t.Root.appendPanes(nil) }

// lastPane returns the pane at the bottom right, or "" for no tab.
func (t *Tab) lastPane() string {
	if t == nil {
		return ""
	}
	panes := t.Panes()
	return panes[len(panes)-1]
}

// A Split is one step in building a tab: a pane takes a share of another's place.
type Split struct {
	Pane   string
	Beside string
	Side   Direction
	Share  float64
}

// Splits returns the steps that build the tab again from its first pane.
func (t *Tab) Splits() []Split {
	var splits []Split
	t.Root.walk(Rect{}, func(n *Node, _ Rect) {
		if n.isPane() {
			return
		}
		split := Split{Pane: n.Second.firstPane(), Beside: n.First.firstPane(), Side: Right, Share: 1 - n.Ratio}
		if n.Stacked {
			split.Side = Down
		}
		splits = append(splits, split)
	})
	return splits
}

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
