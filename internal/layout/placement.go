package layout

import (
	"cmp"
	"slices"
)

// A Placement says where a new pane goes. With only a project, the pane is tiled
// into a tab of that project, or into a new one if it would not be readable there.
type Placement struct {
	Project string

	// Tab is the id of a tab to try first, even if it was arranged on purpose.
	Tab int
	// TabName is the tab to join, however small that leaves its panes. It is made if it is missing.
	TabName string
	// NewTab asks for a tab of its own, even if one has TabName already.
	NewTab bool

	// Split is the side of another pane that the new one takes, however small that leaves them.
	Split Direction
	// Beside is the pane to split. By default it is one of the tab or the project.
	Beside string
	// Share is the new pane's part of the split, or 0 for half.
	Share float64
}

// Add places a pane. One that has a place already stays where it is. No other
// pane changes its tab, and no tab its number.
func (l *Layout) Add(pane string, at Placement) {
	if l.Has(pane) {
		return
	}
	if beside := l.paneToSplit(at); beside != "" {
		tab := l.TabOf(beside)
		tab.Root.find(beside).split(pane, at.Split.vertical(), cmp.Or(at.Share, half))
		tab.Manual = true
		return
	}
	if tab := l.tabToJoin(at); tab != nil {
		l.room().insert(tab, pane)
		return
	}
	tab := l.addTab(pane)
	tab.Name = at.TabName
	tab.Apart = at.NewTab || at.TabName != ""
	l.assign(tab, at.Project)
}

// paneToSplit returns the pane that a placement splits, or "" for none.
func (l Layout) paneToSplit(at Placement) string {
	switch {
	case at.Split == "":
		return ""
	case l.Has(at.Beside):
		return at.Beside
	case at.NewTab || len(l.Tabs) == 0:
		return ""
	case at.TabName != "":
		return l.TabNamed(at.TabName, at.Project).lastPane()
	case l.Tab(at.Tab) != nil:
		return l.Tab(at.Tab).lastPane()
	}
	focused := l.TabOf(l.Focus)
	own := l.projectTabs(at.Project)
	switch {
	case focused != nil && (focused.Project == at.Project || len(own) == 0):
		return l.Focus
	case len(own) > 0:
		return own[0].lastPane()
	}
	return l.Tabs[len(l.Tabs)-1].lastPane()
}

// tabToJoin returns the tab that a placement leads to, or nil for a new one.
func (l Layout) tabToJoin(at Placement) *Tab {
	if at.NewTab {
		return nil
	}
	if at.TabName != "" {
		return l.TabNamed(at.TabName, at.Project)
	}
	if tab := l.Tab(at.Tab); tab != nil && l.room().hasSpace(tab) {
		return tab
	}
	for _, tab := range l.projectTabs(at.Project) {
		if !tab.Manual && l.room().hasSpace(tab) {
			return tab
		}
	}
	return nil
}

// projectTabs returns the tabs where a project's panes go when nobody says otherwise.
func (l Layout) projectTabs(project string) []*Tab {
	var tabs []*Tab
	for i, tab := range l.Tabs {
		if tab.Project == project && !tab.Apart {
			tabs = append(tabs, &l.Tabs[i])
		}
	}
	return tabs
}

func (l *Layout) addTab(pane string) *Tab {
	l.LastTab++
	l.Tabs = append(l.Tabs, Tab{ID: l.LastTab, Root: &Node{Pane: pane}})
	return &l.Tabs[len(l.Tabs)-1]
}

// assign gives a new tab to a project. A project's first tab is never apart.
func (l *Layout) assign(tab *Tab, project string) {
	hasAnother := slices.ContainsFunc(l.Tabs, func(other Tab) bool { return other.ID != tab.ID && other.Project == project })
	tab.Project = project
	tab.Apart = tab.Apart && hasAnother
}
