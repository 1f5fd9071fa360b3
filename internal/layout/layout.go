// Package layout decides where panes go. It is pure data and arithmetic.
//
// A Layout (layout.go) is a list of tabs. A Tab (tab.go) is a tree of splits
// over pane ids (node.go), which becomes rectangles for a given area
// (geometry.go). A new pane joins a tab of its project (placement.go), and a
// tab is named once (names.go). Tabs tile themselves so that agents stay readable
// (tiling.go) until someone moves a divider (divider.go) or splits a pane. Which
// tab a terminal shows, its focus and its zoom belong to that terminal; only the
// last of them are kept here.
//
// A tab can also be given a fixed shape (shape.go).
//
// The server stores a Layout as JSON, so the json tags here are a file format.
package layout

import "slices"

// A Layout is every tab with its panes. The zero value has no tabs.
type Layout struct {
	Tabs []Tab `json:"tabs"`
	// Room is that of the terminal that was used last.
	Room Room `json:"room,omitzero"`
	// LastTab is the highest tab id that was given out.
	LastTab int `json:"lastTab"`
	// Focus is the pane that any terminal last went to. A new terminal starts there.
	Focus string `json:"focus,omitempty"`
	// Chosen is set once somebody has arranged the tabs, which are then no guess.
	Chosen bool `json:"chosen,omitempty"`
}

// Clone returns a copy that shares nothing with the layout.
func (l Layout) Clone() Layout {
	l.Tabs = slices.Clone(l.Tabs)
	for i := range l.Tabs {
		l.Tabs[i].Root = l.Tabs[i].Root.clone()
	}
	return l
}

// Panes lists every pane, tab by tab.
func (l Layout) Panes() []string {
	var panes []string
	for _, tab := range l.Tabs {
		panes = tab.Root.appendPanes(panes)
	}
	return panes
}

// Has reports whether a pane is in one of the tabs.
func (l Layout) Has(pane string) bool { return l.TabOf(pane) != nil }

// TabOf returns the tab that holds a pane, or nil. The pointer is good until
// a tab is added or removed.
func (l Layout) TabOf(pane string) *Tab {
	for i := range l.Tabs {
		if l.Tabs[i].Root.has(pane) {
			return &l.Tabs[i]
		}
	}
	return nil
}

// Tab returns the tab with an id, or nil. The pointer is good until a tab is
// added or removed.
func (l Layout) Tab(id int) *Tab {
	for i := range l.Tabs {
		if l.Tabs[i].ID == id {
			return &l.Tabs[i]
		}
	}
	return nil
}

// Remove takes a pane out, and its tab too if that leaves it empty.
func (l *Layout) Remove(pane string) {
	tab := l.TabOf(pane)
	if tab == nil {
		return
	}
	tab.Root = tab.Root.without(pane)
	switch {
	case tab.Root == nil:
		l.Tabs = slices.DeleteFunc(l.Tabs, func(t Tab) bool { return t.Root == nil })
	case !tab.Manual || tab.Root.isPane():
		l.Retile(tab)
	}
}

// Move takes a pane to the tab with an id, however small that leaves its
// panes. If no tab has that id, the pane gets a new one.
func (l *Layout) Move(pane string, tabID int) {
	from := l.TabOf(pane)
	if from == nil || from.ID == tabID {
		return
	}
	if l.Tab(tabID) == nil && from.Root.isPane() { // It has a tab to itself, which keeps its name.
		return
	}
	l.Remove(pane)
	to := l.Tab(tabID)
	if to == nil {
		l.addTab(pane).Apart = true
		return
	}
	l.room().insert(to, pane)
}

// Swap makes two panes trade places.
func (l *Layout) Swap(a, b string) {
	if !l.Has(a) || !l.Has(b) {
		return
	}
	nodeA := l.TabOf(a).Root.find(a)
	nodeB := l.TabOf(b).Root.find(b)
	nodeA.Pane = b
	nodeB.Pane = a
}

// Retile drops the manual arrangement of one of the layout's tabs.
func (l *Layout) Retile(tab *Tab) {
	tab.Root = l.room().grid(tab.Panes())
	tab.Manual = false
}

// Fit tiles the layout for the terminal in use. Panes keep their tabs, except
// the first time: until then, a tab that nobody asked for was only a guess.
func (l *Layout) Fit(room Room) {
	isGuess := l.Room == (Room{}) && !l.Chosen
	l.Room = room
	if isGuess {
		l.spread()
	}
	for i := range l.Tabs {
		if !l.Tabs[i].Manual {
			l.Retile(&l.Tabs[i])
		}
	}
}

// spread places anew the panes of every tab that was a guess.
func (l *Layout) spread() {
	tabs := l.Tabs
	l.Tabs = nil
	for _, tab := range tabs {
		if tab.Manual || tab.Apart || tab.Name != "" {
			tab.Manual = tab.Manual && !tab.Root.isPane()
			l.Tabs = append(l.Tabs, tab)
			continue
		}
		panes := tab.Panes()
		at := Placement{Project: tab.Project}
		if l.tabToJoin(at) == nil { // The tab is still needed, and keeps its id and its title.
			tab.Root = &Node{Pane: panes[0]}
			l.Tabs = append(l.Tabs, tab)
		}
		for _, pane := range panes {
			l.Add(pane, at)
		}
	}
}

// Area is the size that the tabs are tiled for.
func (l Layout) Area() Size { return l.room().Area }

func (l Layout) room() Room {
	if l.Room == (Room{}) {
		return defaultRoom
	}
	return l.Room
}
