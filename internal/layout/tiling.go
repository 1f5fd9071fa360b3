package layout

import (
	"math"
	"slices"
)

// Room is what tiling has to work with.
type Room struct {
	Area     Size `json:"area"`     // all that a tab may cover
	Readable Size `json:"readable"` // the least that an agent needs inside its frame
}

// unseenRoom stands in until a terminal has shown the desk.
var unseenRoom = Room{Area: Size{160, 48}, Readable: Size{60, 20}}

// nearly is the share of the readable width that still counts as readable for
// a pair of panes, so that two sit side by side in 120 columns.
const nearly = 0.9

// Cramped reports whether a pane of that inner size would hide part of a dialog.
func (r Room) Cramped(inside Size) bool {
	return float64(inside.Cols) < nearly*float64(r.Readable.Cols) || inside.Rows < r.Readable.Rows
}

// Useless reports whether a pane of that inner size is not even worth a glance.
func (r Room) Useless(inside Size) bool {
	return inside.Cols < r.Readable.Cols*2/3 || inside.Rows < r.Readable.Rows/2
}

// comfort is 1 for a tile that is just readable, and more for a roomier one.
func (r Room) comfort(tile Size) float64 {
	return min(
		float64(tile.Cols-frame)/float64(max(r.Readable.Cols, 1)),
		float64(tile.Rows-frame)/float64(max(r.Readable.Rows, 1)))
}

// columns picks the grid for n panes and says whether all are readable in it.
// It prefers the squarest grid, and otherwise takes the most comfortable.
func (r Room) columns(n int) (columns int, readable bool) {
	tile := func(columns int) Size {
		return Size{r.Area.Cols / columns, r.Area.Rows / ((n + columns - 1) / columns)}
	}
	if pair := tile(2); n == 2 && !r.Cramped(Size{pair.Cols - frame, max(pair.Rows, r.Readable.Rows)}) {
		return 2, true
	}
	best := int(math.Ceil(math.Sqrt(float64(n))))
	if r.comfort(tile(best)) >= 1 {
		return best, true
	}
	for c := 1; c <= n; c++ {
		if r.comfort(tile(c)) > r.comfort(tile(best)) {
			best = c
		}
	}
	return best, r.comfort(tile(best)) >= 1
}

// grid tiles panes in columns; the rightmost columns hold the extra ones.
func (r Room) grid(panes []string) *Node {
	count, _ := r.columns(len(panes))
	columns := make([]*Node, count)
	for c := range columns {
		cells := make([]*Node, len(panes)/(count-c))
		for i := range cells {
			cells[i] = &Node{Pane: panes[i]}
		}
		columns[c], panes = evenly(cells, true), panes[len(cells):]
	}
	return evenly(columns, false)
}

// admit adds a pane to a tab if all stay readable, or in any case if forced.
func (r Room) admit(t *Tab, pane string, force bool) bool {
	if t.Manual {
		return r.halveLargest(t, pane, force)
	}
	panes := append(t.Panes(), pane)
	if _, readable := r.columns(len(panes)); !readable && !force {
		return false
	}
	t.Root = r.grid(panes)
	return true
}

// halveLargest makes room in a tab that was arranged by hand, and leaves its
// other panes as they are.
func (r Room) halveLargest(t *Tab, pane string, force bool) bool {
	largest := slices.MaxFunc(t.Tiles(Rect{W: r.Area.Cols, H: r.Area.Rows}), func(a, b Tile) int { return a.W*a.H - b.W*b.H })
	beside, below := r.comfort(Size{largest.W / 2, largest.H}), r.comfort(Size{largest.W, largest.H / 2})
	if max(beside, below) < 1 && !force {
		return false
	}
	t.Root.find(largest.Pane).split(pane, beside < 1 && below > beside)
	return true
}
