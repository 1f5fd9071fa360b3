package layout

import (
	"fmt"
	"slices"
)

// An Origin is what a tab takes from its first pane.
type Origin struct {
	Project     string // as in a [Placement]
	ProjectName string
	PaneName    string
}

// NameTabs gives a project and a title to each tab that lacks them, and
// changes no other. Describe reports false for a pane that it does not know yet.
func (l *Layout) NameTabs(describe func(pane string) (Origin, bool)) {
	for i := range l.Tabs {
		tab := &l.Tabs[i]
		if tab.Project != "" && tab.Label() != "" {
			continue
		}
		origin, known := describe(tab.Root.firstPane())
		if !known {
			continue
		}
		if tab.Project == "" {
			l.assign(tab, origin.Project)
		}
		if tab.Label() == "" {
			tab.Title = l.unusedTitle(origin)
		}
	}
}

// unusedTitle is the project's name, and for its later tabs the pane's as well.
func (l Layout) unusedTitle(origin Origin) string {
	isTaken := func(title string) bool {
		return slices.ContainsFunc(l.Tabs, func(tab Tab) bool { return tab.Label() == title })
	}
	if !isTaken(origin.ProjectName) {
		return origin.ProjectName
	}
	base := origin.ProjectName + "/" + origin.PaneName
	title := base
	for n := 2; isTaken(title); n++ {
		title = fmt.Sprintf("%s-%d", base, n)
	}
	return title
}

// TabNamed returns the tab with a label, or nil. Of several it picks the
// project's, and otherwise the first.
func (l Layout) TabNamed(label, project string) *Tab {
	var first *Tab
	for i := range l.Tabs {
		tab := &l.Tabs[i]
		switch {
		case tab.Label() != label:
		case tab.Project == project:
			return tab
		case first == nil:
			first = tab
		}
	}
	return first
}
