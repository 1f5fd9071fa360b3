// Package layout decides where panes go. It is pure data and arithmetic.
//
// A Layout (layout.go) is a list of tabs. A Tab (tab.go) is a tree of splits
// over pane ids (node.go), which becomes rectangles for a given area
// (geometry.go). A new pane joins a tab of its project (placement.go), and a
// tab is named once (names.go). Tabs tile themselves so that agents stay readable
// (tiling.go) until someone moves a divider (divider.go) or splits a pane. Each
// terminal has its own focus and zoom. Those of the last one are kept here with
// its room, which gives the size of a pane that nobody shows (sizes.go).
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
	// Zoomed is set if that pane fills its tab.
	Zoomed bool `json:"zoomed,omitempty"`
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

// Focused returns the pane that a new terminal starts on, or "" if there are none.
func (l Layout) Focused() string {
	switch {
	case l.Has(l.Focus):
		return l.Focus
	case len(l.Tabs) > 0:
		return l.Tabs[0].Root.firstPane()
	}
	return ""
}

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
	if tab.Root.has(l.Focus) && (pane == l.Focus || len(tab.Panes()) == 2) {
		l.Zoomed = false
	}
	tab.Root = tab.Root.without(pane)
	switch {
	case tab.Root == nil:
		l.Tabs = slices.DeleteFunc(l.Tabs, func(t Tab) bool { return t.Root == nil })
	case !tab.Manual || tab.Root.isPane():
		l.Retile(tab)
	}
}

// Move gives a pane another place. A tab that is asked for takes it, however
// small that leaves its panes. A pane that is where it should be stays as it is.
func (l *Layout) Move(pane string, to Placement) {
	from := l.TabOf(pane)
	if from == nil || to.Beside == pane {
		return
	}
	target := l.Tab(to.Tab)
	if to.TabName != "" && !to.NewTab {
		target = l.TabNamed(to.TabName, from.Project)
	}
	switch {
	case l.Has(to.Beside):
		l.Remove(pane)
		l.Add(pane, to)
	case target == from && (to.Split == "" || from.Root.isPane()):
	case target != nil:
		id := target.ID // Removing the pane may remove a tab.
		l.Remove(pane)
		if to.Split != "" {
			l.Add(pane, Placement{Tab: id, Split: to.Split, Share: to.Share})
		} else {
			l.room().insert(l.Tab(id), pane)
		}
	case from.Root.isPane() && to.TabName == "": // It has a tab to itself, which keeps its name.
	default:
		l.Remove(pane)
		tab := l.addTab(pane)
		tab.Name = to.TabName
		tab.Apart = true
	}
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

func (l Layout) room() Room {
	if l.Room == (Room{}) {
		return defaultRoom
	}
	return l.Room
}
