// Package layout decides where panes go. It is pure data and arithmetic.
//
// A Desk (desk.go) is a list of tabs. A Tab (tab.go) is a tree of splits over
// pane ids (node.go), which becomes rectangles for a given area (geometry.go).
// Tabs tile themselves so that agents stay readable (tiling.go) until a person
// arranges them by hand. Which tab a terminal shows, its focus and its zoom
// are that terminal's own and are not kept here.
package layout

import "slices"

// A Desk is every tab with its panes. The zero value is an empty desk.
type Desk struct {
	Tabs    []Tab `json:"tabs"`
	Room    Room  `json:"room,omitzero"` // of the terminal last used
	LastTab int   `json:"lastTab"`       // the highest tab id given out
	// Focus is the pane that any terminal last went to, where a new one starts.
	Focus string `json:"focus,omitempty"`
}

// A Placement says where a new pane goes. The zero value tiles it into the
// last tab, or into a new one if it would not be readable there.
type Placement struct {
	Tab    int    // the id of the tab to try first
	NewTab bool   // a tab of its own
	Beside string // a pane to split, however small that leaves it
	Below  bool   // split it downwards
}

// Clone returns a copy that shares nothing with the desk.
func (d Desk) Clone() Desk {
	d.Tabs = slices.Clone(d.Tabs)
	for i := range d.Tabs {
		d.Tabs[i].Root = d.Tabs[i].Root.clone()
	}
	return d
}

// Panes lists every pane, tab by tab.
func (d Desk) Panes() []string {
	var panes []string
	for _, t := range d.Tabs {
		panes = t.Root.appendPanes(panes)
	}
	return panes
}

// TabOf returns the tab that holds a pane, or nil. The pointer is good until
// a tab is added or removed.
func (d Desk) TabOf(pane string) *Tab {
	for i := range d.Tabs {
		if d.Tabs[i].Root.find(pane) != nil {
			return &d.Tabs[i]
		}
	}
	return nil
}

// Add places a pane. One that is on the desk already stays where it is.
func (d *Desk) Add(pane string, at Placement) {
	if d.TabOf(pane) != nil {
		return
	}
	if t := d.TabOf(at.Beside); t != nil {
		t.Root.find(at.Beside).split(pane, at.Below)
		t.Manual = true
		return
	}
	preferred := slices.IndexFunc(d.Tabs, func(t Tab) bool { return t.ID == at.Tab })
	for _, i := range []int{preferred, len(d.Tabs) - 1} {
		if !at.NewTab && i >= 0 && d.room().admit(&d.Tabs[i], pane, false) {
			return
		}
	}
	d.LastTab++
	d.Tabs = append(d.Tabs, Tab{ID: d.LastTab, Root: &Node{Pane: pane}})
}

// Remove takes a pane off the desk, and its tab too if that leaves it empty.
func (d *Desk) Remove(pane string) {
	t := d.TabOf(pane)
	if t == nil {
		return
	}
	t.Root = t.Root.without(pane)
	switch {
	case t.Root == nil:
		d.Tabs = slices.DeleteFunc(d.Tabs, func(t Tab) bool { return t.Root == nil })
	case !t.Manual || t.Root.isPane():
		d.Retile(t.Panes()[0])
	}
}

// Move takes a pane to the tab of another, or to a new tab if that is "".
func (d *Desk) Move(pane, beside string) {
	from := d.TabOf(pane)
	if from == nil || from == d.TabOf(beside) {
		return
	}
	d.Remove(pane)
	if to := d.TabOf(beside); to != nil {
		d.room().admit(to, pane, true)
	} else {
		d.Add(pane, Placement{NewTab: true})
	}
}

// Swap makes two panes trade places.
func (d *Desk) Swap(a, b string) {
	if tabA, tabB := d.TabOf(a), d.TabOf(b); tabA != nil && tabB != nil {
		nodeA, nodeB := tabA.Root.find(a), tabB.Root.find(b)
		nodeA.Pane, nodeB.Pane = b, a
	}
}

// Retile drops the manual arrangement of the tab that holds a pane.
func (d *Desk) Retile(pane string) {
	if t := d.TabOf(pane); t != nil {
		t.Root, t.Manual = d.room().grid(t.Panes()), false
	}
}

// Fit tiles the desk for the terminal in use. Panes keep their tabs, except
// the first time: until then, their tabs were only a guess.
func (d *Desk) Fit(room Room) {
	if d.Room == (Room{}) {
		panes := d.Panes()
		*d = Desk{Room: room, Focus: d.Focus}
		for _, pane := range panes {
			d.Add(pane, Placement{})
		}
		return
	}
	d.Room = room
	for i, t := range d.Tabs {
		if !t.Manual {
			d.Tabs[i].Root = room.grid(t.Panes())
		}
	}
}

func (d Desk) room() Room {
	if d.Room == (Room{}) {
		return unseenRoom
	}
	return d.Room
}
