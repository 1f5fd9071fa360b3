package layout

// frameCells is what a pane's border takes from its width, and from its height.
const frameCells = 2

// Size is a width and a height in cells.
type Size struct {
	Cols int `json:"cols"`
	Rows int `json:"rows"`
}

func (s Size) length(vertical bool) int {
	if vertical {
		return s.Rows
	}
	return s.Cols
}

// Rect is a rectangle of cells whose top left corner is at X, Y.
type Rect struct{ X, Y, W, H int }

// Size returns the rectangle's width and height.
func (r Rect) Size() Size { return Size{Cols: r.W, Rows: r.H} }

// Contains reports whether the cell at x, y lies in the rectangle.
func (r Rect) Contains(x, y int) bool {
	return x >= r.X && x < r.X+r.W && y >= r.Y && y < r.Y+r.H
}

// Inside returns what a frame drawn along the rectangle's edge encloses.
func (r Rect) Inside() Rect {
	return Rect{X: r.X + 1, Y: r.Y + 1, W: max(r.W-frameCells, 0), H: max(r.H-frameCells, 0)}
}

// span returns where the rectangle starts on one axis, and its length there.
func (r Rect) span(vertical bool) (start, length int) {
	if vertical {
		return r.Y, r.H
	}
	return r.X, r.W
}

// cut divides the rectangle after some rows, or else after some columns.
func (r Rect) cut(vertical bool, cells int) (first, second Rect) {
	if vertical {
		return Rect{r.X, r.Y, r.W, cells}, Rect{r.X, r.Y + cells, r.W, r.H - cells}
	}
	return Rect{r.X, r.Y, cells, r.H}, Rect{r.X + cells, r.Y, r.W - cells, r.H}
}

// Direction is a side of a pane.
type Direction string

// The four sides.
const (
	Left  Direction = "left"
	Right Direction = "right"
	Up    Direction = "up"
	Down  Direction = "down"
)

// Valid reports whether d is one of the four sides.
func (d Direction) Valid() bool { return d == Left || d == Right || d == Up || d == Down }

func (d Direction) vertical() bool { return d == Up || d == Down }
func (d Direction) forwards() bool { return d == Right || d == Down }

// A Tile is the place of one pane, its frame included.
type Tile struct {
	Pane string
	Rect
}

// Neighbour returns the pane that touches the given one on that side, or "".
// Of several it picks the one that shares the longest edge.
func Neighbour(tiles []Tile, pane string, side Direction) string {
	var from Rect
	for _, tile := range tiles {
		if tile.Pane == pane {
			from = tile.Rect
		}
	}
	best := ""
	longest := 0
	for _, tile := range tiles {
		shared := sharedEdge(from, tile.Rect, side)
		if tile.Pane != pane && shared > longest {
			best = tile.Pane
			longest = shared
		}
	}
	return best
}

// sharedEdge counts the cells along which b touches one side of a.
func sharedEdge(a, b Rect, side Direction) int {
	if !side.forwards() {
		a, b = b, a
	}
	aStart, aLength := a.span(side.vertical())
	bStart, _ := b.span(side.vertical())
	if aStart+aLength != bStart {
		return 0
	}
	aStart, aLength = a.span(!side.vertical())
	bStart, bLength := b.span(!side.vertical())
	return max(min(aStart+aLength, bStart+bLength)-max(aStart, bStart), 0)
}
