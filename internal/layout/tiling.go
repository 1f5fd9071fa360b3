package layout

import (
	"math"
	"slices"
)

// Room is what tiling has to work with.
type Room struct {
	Area     Size `json:"area"`     // all that a tab may cover
	Readable Size `json:"readable"` // the least that an agent needs inside its frame
	// Sidebar is what the sidebar takes of Area while it is open, or 0 if it stays shut.
	Sidebar int `json:"sidebar,omitempty"`
	// SidebarStays is set if it does not fold to keep panes readable.
	SidebarStays bool `json:"sidebarStays,omitempty"`
}

// defaultRoom stands in until a terminal has shown the layout.
var defaultRoom = Room{
	Area:     Size{Cols: 160, Rows: 48},
	Readable: Size{Cols: 60, Rows: 20},
}

// nearlyReadable is the share of the readable width that is still enough for a
// pair of panes, so that two sit side by side in 120 columns.
const nearlyReadable = 0.9

// Rect returns the area as a rectangle at the origin.
func (r Room) Rect() Rect { return Rect{W: r.Area.Cols, H: r.Area.Rows} }

// Cramped reports whether a pane of that inner size would hide part of a dialog.
func (r Room) Cramped(inside Size) bool {
	return r.tooNarrow(inside.Cols) || inside.Rows < r.Readable.Rows
}

func (r Room) tooNarrow(cols int) bool {
	return float64(cols) < nearlyReadable*float64(r.Readable.Cols)
}

// useless reports whether a pane of that inner size is not even worth a glance.
func (r Room) useless(inside Size) bool {
	return inside.Cols < r.Readable.Cols*2/3 || inside.Rows < r.Readable.Rows/2
}

// comfort is 1 for a tile that is just readable, and more for a roomier one.
func (r Room) comfort(tile Size) float64 {
	width := float64(tile.Cols-frameCells) / float64(max(r.Readable.Cols, 1))
	height := float64(tile.Rows-frameCells) / float64(max(r.Readable.Rows, 1))
	return min(width, height)
}

// gridComfort is the comfort of the smallest tile in a grid.
func (r Room) gridComfort(panes, columns int) float64 {
	rows := (panes + columns - 1) / columns
	return r.comfort(Size{Cols: r.Area.Cols / columns, Rows: r.Area.Rows / rows})
}

// columns picks the grid for some panes and says whether all are readable in it.
// It prefers the squarest grid, and otherwise takes the most comfortable.
func (r Room) columns(panes int) (columns int, readable bool) {
	if panes == 2 && !r.tooNarrow(r.Area.Cols/2-frameCells) {
		return 2, true
	}
	best := int(math.Ceil(math.Sqrt(float64(panes))))
	if r.gridComfort(panes, best) >= 1 {
		return best, true
	}
	for candidate := 1; candidate <= panes; candidate++ {
		if r.gridComfort(panes, candidate) > r.gridComfort(panes, best) {
			best = candidate
		}
	}
	return best, r.gridComfort(panes, best) >= 1
}

// grid tiles panes in columns. The rightmost columns hold the extra ones.
func (r Room) grid(panes []string) *Node {
	count, _ := r.columns(len(panes))
	columns := make([]*Node, count)
	for c := range columns {
		cells := make([]*Node, len(panes)/(count-c))
		for i := range cells {
			cells[i] = &Node{Pane: panes[i]}
		}
		columns[c] = joinEvenly(cells, true)
		panes = panes[len(cells):]
	}
	return joinEvenly(columns, false)
}

// hasSpace reports whether one more pane would be readable in a tab.
func (r Room) hasSpace(tab *Tab) bool {
	if !tab.Manual {
		_, readable := r.columns(len(tab.Panes()) + 1)
		return readable
	}
	beside, below := r.halvesComfort(r.largestTile(tab))
	return max(beside, below) >= 1
}

// insert adds a pane to a tab. In a tab that was arranged on purpose, it takes
// half of the largest pane and leaves the others as they are.
func (r Room) insert(tab *Tab, pane string) {
	if !tab.Manual {
		tab.Root = r.grid(append(tab.Panes(), pane))
		return
	}
	largest := r.largestTile(tab)
	beside, below := r.halvesComfort(largest)
	stacked := beside < 1 && below > beside
	tab.Root.find(largest.Pane).split(pane, stacked, half)
}

func (r Room) largestTile(tab *Tab) Tile {
	return slices.MaxFunc(tab.Tiles(r.Rect()), func(a, b Tile) int { return a.W*a.H - b.W*b.H })
}

// halvesComfort is the comfort of a tile's halves, side by side and stacked.
func (r Room) halvesComfort(tile Tile) (beside, below float64) {
	beside = r.comfort(Size{Cols: tile.W / 2, Rows: tile.H})
	below = r.comfort(Size{Cols: tile.W, Rows: tile.H / 2})
	return beside, below
}
