package layout

import "math"

// A Node is either a pane or a split of its rectangle between two nodes.
type Node struct {
	Pane    string  `json:"pane,omitempty"`
	Stacked bool    `json:"stacked,omitempty"` // First is above Second, not left of it
	Ratio   float64 `json:"ratio,omitempty"`   // First's share of the rectangle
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
	c.First = n.First.clone()
	c.Second = n.Second.clone()
	return &c
}

// walk visits every node with its rectangle, parents first.
func (n *Node) walk(rect Rect, visit func(*Node, Rect)) {
	if n == nil {
		return
	}
	visit(n, rect)
	if n.isPane() {
		return
	}
	first, second := n.divide(rect)
	n.First.walk(first, visit)
	n.Second.walk(second, visit)
}

// divide cuts a split's rectangle in two, leaving no cell over.
func (n *Node) divide(rect Rect) (first, second Rect) {
	_, length := rect.span(n.Stacked)
	firstNeeds := n.First.minSize().length(n.Stacked)
	secondNeeds := n.Second.minSize().length(n.Stacked)
	if firstNeeds+secondNeeds > length {
		// Both halves go short, in proportion to what they need.
		return rect.cut(n.Stacked, length*firstNeeds/(firstNeeds+secondNeeds))
	}
	wanted := int(math.Round(n.Ratio * float64(length)))
	return rect.cut(n.Stacked, min(max(wanted, firstNeeds), length-secondNeeds))
}

// minSize returns the least that the node's panes need.
func (n *Node) minSize() Size {
	if n.isPane() {
		return smallestTile
	}
	first := n.First.minSize()
	second := n.Second.minSize()
	if n.Stacked {
		return Size{Cols: max(first.Cols, second.Cols), Rows: first.Rows + second.Rows}
	}
	return Size{Cols: first.Cols + second.Cols, Rows: max(first.Rows, second.Rows)}
}

func (n *Node) has(pane string) bool { return n.find(pane) != nil }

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

func (n *Node) firstPane() string {
	for !n.isPane() {
		n = n.First
	}
	return n.Pane
}

func (n *Node) appendPanes(panes []string) []string {
	switch {
	case n == nil:
		return panes
	case n.isPane():
		return append(panes, n.Pane)
	}
	panes = n.First.appendPanes(panes)
	return n.Second.appendPanes(panes)
}

// without takes a pane out of the tree and returns what is left. The pane's
// sibling takes its place.
func (n *Node) without(pane string) *Node {
	if n == nil || n.isPane() && n.Pane == pane {
		return nil
	}
	if n.isPane() {
		return n
	}
	n.First = n.First.without(pane)
	n.Second = n.Second.without(pane)
	switch {
	case n.First == nil:
		return n.Second
	case n.Second == nil:
		return n.First
	}
	return n
}

// half is the share of a split that nobody has chosen.
const half = 0.5

// split gives a share of a pane's rectangle, at the right or at the bottom, to a new pane.
func (n *Node) split(pane string, stacked bool, share float64) {
	*n = Node{Stacked: stacked, Ratio: 1 - share, First: &Node{Pane: n.Pane}, Second: &Node{Pane: pane}}
}

// joinEvenly joins nodes in a row or a stack, with equal shares.
func joinEvenly(nodes []*Node, stacked bool) *Node {
	if len(nodes) == 1 {
		return nodes[0]
	}
	return &Node{
		Stacked: stacked,
		Ratio:   1 / float64(len(nodes)),
		First:   nodes[0],
		Second:  joinEvenly(nodes[1:], stacked),
	}
}
