package layout

import "slices"

// A Shape is a fixed way to arrange a tab's panes. It has the name of tmux's layout.
type Shape string

// The shapes.
const (
	SideBySide Shape = "even-horizontal"
	Stacked    Shape = "even-vertical"
	MainTop    Shape = "main-horizontal"
	MainLeft   Shape = "main-vertical"
	Tiled      Shape = "tiled"
	MainBottom Shape = "main-horizontal-mirrored"
	MainRight  Shape = "main-vertical-mirrored"
)

// mainShare is how much of the tab a main pane gets.
const mainShare = 0.6

// Shapes lists them all, in the order of tmux's keys.
func Shapes() []Shape {
	return []Shape{SideBySide, Stacked, MainTop, MainLeft, Tiled, MainBottom, MainRight}
}

// Words describes the shape to a person.
func (s Shape) Words() string {
	return map[Shape]string{
		SideBySide: "side by side",
		Stacked:    "one above another",
		MainTop:    "a large pane on top",
		MainLeft:   "a large pane on the left",
		Tiled:      "tiled",
		MainBottom: "a large pane at the bottom",
		MainRight:  "a large pane on the right",
	}[s]
}

// Reshape arranges one of the layout's tabs. Its panes keep their order, so
// the main pane is the first, or in a mirrored shape the last.
func (l *Layout) Reshape(tab *Tab, shape Shape) {
	var panes []*Node
	for _, id := range tab.Panes() {
		panes = append(panes, &Node{Pane: id})
	}
	if shape == Tiled || len(panes) == 1 {
		l.Retile(tab)
		return
	}
	last := len(panes) - 1
	stacked := shape == Stacked || shape == MainTop || shape == MainBottom
	switch shape {
	case MainTop, MainLeft:
		tab.Root = &Node{Stacked: stacked, Ratio: mainShare, First: panes[0], Second: joinEvenly(panes[1:], !stacked)}
	case MainBottom, MainRight:
		tab.Root = &Node{Stacked: stacked, Ratio: 1 - mainShare, First: joinEvenly(panes[:last], !stacked), Second: panes[last]}
	default:
		tab.Root = joinEvenly(panes, stacked)
	}
	tab.Manual = true
}

// Reorder moves a tab to a place in the bar, counted from 0. Past the end it comes last.
func (l *Layout) Reorder(id, index int) {
	from := slices.IndexFunc(l.Tabs, func(tab Tab) bool { return tab.ID == id })
	if from < 0 {
		return
	}
	tab := l.Tabs[from]
	l.Tabs = slices.Delete(l.Tabs, from, from+1)
	l.Tabs = slices.Insert(l.Tabs, min(index, len(l.Tabs)), tab)
}
