package layout

import "math"

// A Node is either a pane or a split of its room between two nodes.
type Node struct {
	Pane    string  `json:"pane,omitempty"`
	Stacked bool    `json:"stacked,omitempty"` // First is above Second, not left of it
	Ratio   float64 `json:"ratio,omitempty"`   // First's share of the room
	First   *Node   `json:"first,omitempty"`
	Second  *Node   `json:"second,omitempty"`
}

// smallestTile is the least that a divider leaves to a pane while there is room.
var smallestTile = Size{Cols: 10, Rows: 4}

func (n *Node) isPane() bool { return n.First == nil || n.Second == nil }

func (n *Node) clone() *Node {
	if n == nil {
		return nil
	}
	c := *n
	c.First, c.Second = n.First.clone(), n.Second.clone()
	return &c
}

// walk visits every node with its room, parents first.
func (n *Node) walk(room Rect, visit func(*Node, Rect)) {
	if n == nil {
		return
	}
	visit(n, room)
	if !n.isPane() {
		first, second := n.divide(room)
		n.First.walk(first, visit)
		n.Second.walk(second, visit)
	}
}

// divide cuts a split's room in two, leaving no cell over.
func (n *Node) divide(room Rect) (first, second Rect) {
	_, length := room.span(n.Stacked)
	cut := int(math.Round(n.Ratio * float64(length)))
	low, high := n.First.least(n.Stacked), n.Second.least(n.Stacked)
	if low+high <= length {
		cut = min(max(cut, low), length-high)
	} else {
		cut = length * low / (low + high)
	}
	if n.Stacked {
		return Rect{room.X, room.Y, room.W, cut}, Rect{room.X, room.Y + cut, room.W, length - cut}
	}
	return Rect{room.X, room.Y, cut, room.H}, Rect{room.X + cut, room.Y, length - cut, room.H}
}

// least returns the height, or else the width, that the node's panes need.
func (n *Node) least(height bool) int {
	switch {
	case n.isPane() && height:
		return smallestTile.Rows
	case n.isPane():
		return smallestTile.Cols
	case n.Stacked == height:
		return n.First.least(height) + n.Second.least(height)
	}
	return max(n.First.least(height), n.Second.least(height))
}

// cutAt moves a split's divider to a row or column of the screen.
func (n *Node) cutAt(room Rect, position int) {
	if start, length := room.span(n.Stacked); length > 0 {
		n.Ratio = min(max(float64(position-start)/float64(length), 0), 1)
	}
}

func (n *Node) find(pane string) *Node {
	switch {
	case n == nil:
		return nil
	case !n.isPane():
		if found := n.First.find(pane); found != nil {
			return found
		}
		return n.Second.find(pane)
	case n.Pane == pane:
		return n
	}
	return nil
}

func (n *Node) appendPanes(panes []string) []string {
	switch {
	case n == nil:
		return panes
	case n.isPane():
		return append(panes, n.Pane)
	}
	return n.Second.appendPanes(n.First.appendPanes(panes))
}

// without returns the tree less one pane, whose room goes to its sibling.
func (n *Node) without(pane string) *Node {
	if n == nil || n.isPane() && n.Pane == pane {
		return nil
	}
	if n.isPane() {
		return n
	}
	n.First, n.Second = n.First.without(pane), n.Second.without(pane)
	switch {
	case n.First == nil:
		return n.Second
	case n.Second == nil:
		return n.First
	}
	return n
}

// split gives the right or the lower half of a pane's room to a new pane.
func (n *Node) split(pane string, stacked bool) {
	*n = Node{Stacked: stacked, Ratio: 0.5, First: &Node{Pane: n.Pane}, Second: &Node{Pane: pane}}
}

// evenly joins nodes in a row or a stack, with equal shares.
func evenly(nodes []*Node, stacked bool) *Node {
	if len(nodes) == 1 {
		return nodes[0]
	}
	return &Node{Stacked: stacked, Ratio: 1 / float64(len(nodes)), First: nodes[0], Second: evenly(nodes[1:], stacked)}
}
