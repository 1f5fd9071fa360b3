package layout

// A Divider is the pair of borders between the halves of a split, as the
// mouse holds it.
type Divider struct {
	Before string // the last pane of the first half
	After  string // the first pane of the second half
	grip   int    // 1 if the mouse holds the first half's border, and else 0
}

// DividerAt returns the divider that runs through a cell.
func (t *Tab) DividerAt(area Rect, x, y int) (divider Divider, found bool) {
	t.Root.walk(area, func(n *Node, rect Rect) {
		if found || n.isPane() || !rect.Contains(x, y) {
			return
		}
		grip := n.dividerPosition(rect) - n.along(x, y)
		if grip != 0 && grip != 1 {
			return
		}
		first := n.First.appendPanes(nil)
		second := n.Second.appendPanes(nil)
		divider = Divider{Before: first[len(first)-1], After: second[0], grip: grip}
		found = true
	})
	return divider, found
}

// RatioAt returns the ratio for [Tab.Divide] that brings a divider to a cell.
// It reports false if the split is gone.
func (t *Tab) RatioAt(area Rect, divider Divider, x, y int) (ratio float64, found bool) {
	t.Root.walk(area, func(n *Node, rect Rect) {
		if n.separates(divider.Before, divider.After) {
			ratio = n.ratioAt(rect, n.along(x, y)+divider.grip)
			found = true
		}
	})
	return ratio, found
}

// Divide moves the divider between two panes, so that the side of the first
// gets a share of the split from 0 to 1. It does nothing if no divider of this
// tab lies between them.
func (t *Tab) Divide(pane, other string, ratio float64) {
	t.Root.walk(Rect{}, func(n *Node, _ Rect) {
		switch {
		case n.separates(pane, other):
			n.Ratio = ratio
			t.Manual = true
		case n.separates(other, pane):
			n.Ratio = 1 - ratio
			t.Manual = true
		}
	})
}

// Opposite returns a pane on the other side of the innermost split around a pane, or "".
func (t *Tab) Opposite(pane string) (other string) {
	t.Root.walk(Rect{}, func(n *Node, _ Rect) {
		switch {
		case n.isPane():
		case n.First.has(pane):
			other = n.Second.firstPane()
		case n.Second.has(pane):
			other = n.First.firstPane()
		}
	})
	return other
}

// Resize moves the divider nearest to a pane by some cells in a direction.
func (t *Tab) Resize(area Rect, pane string, towards Direction, cells int) {
	var nearest *Node
	var nearestRect Rect
	t.Root.walk(area, func(n *Node, rect Rect) {
		if !n.isPane() && n.Stacked == towards.vertical() && n.has(pane) {
			nearest = n
			nearestRect = rect
		}
	})
	if nearest == nil {
		return
	}
	if !towards.forwards() {
		cells = -cells
	}
	position := nearest.dividerPosition(nearestRect) + cells
	nearest.Ratio = nearest.ratioAt(nearestRect, position)
	t.Manual = true
}

// separates reports whether n is a split with one pane in its first half and
// the other in its second.
func (n *Node) separates(first, second string) bool {
	return !n.isPane() && n.First.has(first) && n.Second.has(second)
}

// dividerPosition returns the row or column where a split's second half starts.
func (n *Node) dividerPosition(rect Rect) int {
	_, second := n.divide(rect)
	position, _ := second.span(n.Stacked)
	return position
}

// ratioAt returns the ratio that puts a split's divider at a row or column.
func (n *Node) ratioAt(rect Rect, position int) float64 {
	start, length := rect.span(n.Stacked)
	if length <= 0 {
		return n.Ratio
	}
	ratio := float64(position-start) / float64(length)
	return min(max(ratio, 0), 1)
}

// along picks the coordinate that a split's divider moves in.
func (n *Node) along(x, y int) int {
	if n.Stacked {
		return y
	}
	return x
}
