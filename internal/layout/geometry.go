package layout

// Size is a width and a height in cells.
type Size struct {
	Cols int `json:"cols"`
	Rows int `json:"rows"`
}

// Rect is a rectangle of cells whose top left corner is at X, Y.
type Rect struct{ X, Y, W, H int }

// Size returns the rectangle's width and height.
func (r Rect) Size() Size { return Size{r.W, r.H} }

// Contains reports whether the cell at x, y lies in the rectangle.
func (r Rect) Contains(x, y int) bool {
	return x >= r.X && x < r.X+r.W && y >= r.Y && y < r.Y+r.H
}

// Inside returns what a frame drawn along the rectangle's edge encloses.
func (r Rect) Inside() Rect {
	return Rect{r.X + 1, r.Y + 1, max(r.W-frame, 0), max(r.H-frame, 0)}
}

// frame is what a pane's border takes from its width, and from its height.
const frame = 2

// span returns where the rectangle starts and how far it reaches, downwards
// or else to the right.
func (r Rect) span(downwards bool) (start, length int) {
	if downwards {
		return r.Y, r.H
	}
	return r.X, r.W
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
	for _, t := range tiles {
		if t.Pane == pane {
			from = t.Rect
		}
	}
	best, longest := "", 0
	for _, t := range tiles {
		first, second := t.Rect, from
		if side.forwards() {
			first, second = second, first
		}
		start, length := first.span(side.vertical())
		if next, _ := second.span(side.vertical()); start+length != next || t.Pane == pane {
			continue
		}
		a, aLength := first.span(!side.vertical())
		b, bLength := second.span(!side.vertical())
		if shared := min(a+aLength, b+bLength) - max(a, b); shared > longest {
			best, longest = t.Pane, shared
		}
	}
	return best
}
