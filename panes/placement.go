package panes

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// placement turns what a spec asks for into a place for a pane of a project.
// From is the pane in which the request was made, if any.
func (m *Manager) placement(spec api.Spec, project, from string) layout.Placement {
	at := askedPlace(spec)
	at.Project = project
	if at.Tab != 0 || at.TabName != "" || at.NewTab {
		return at
	}
	if at.Split != "" {
		at.Beside = cmp.Or(at.Beside, from)
		return at
	}
	// A person may add to a tab that they have arranged. A script may not, unless it says so.
	l := m.Layout()
	if shown := l.Tab(spec.ShownTab); shown != nil && m.hasProject(shown, project) {
		at.Tab = shown.ID
	} else if own := l.TabOf(from); own != nil && !own.Manual && m.hasProject(own, project) {
		at.Tab = own.ID
	}
	return at
}

// askedPlace is what a spec says outright of its place.
func askedPlace(spec api.Spec) layout.Placement {
	return layout.Placement{
		Tab:     spec.Tab,
		TabName: plain.Line(spec.TabName),
		NewTab:  spec.NewTab,
		Split:   splitOf(spec),
		Beside:  spec.Beside,
		Share:   float64(spec.Size) / 100,
	}
}

func splitOf(spec api.Spec) layout.Direction {
	switch {
	case spec.Split != "":
		return layout.Direction(spec.Split)
	case spec.Beside != "" && spec.Below:
		return layout.Down
	case spec.Beside != "" || spec.Size != 0:
		return layout.Right
	}
	return ""
}

// hasProject reports whether a tab is a project's, or has a pane that works there now.
func (m *Manager) hasProject(tab *layout.Tab, project string) bool {
	ids := tab.Panes()
	worksThere := func(p api.Pane) bool { return slices.Contains(ids, p.ID) && projectOf(p) == project }
	return tab.Project == project || slices.ContainsFunc(m.Panes(), worksThere)
}

// inBackground keeps a pane that an agent opens out of every tab with a person's
// pane, where it would move something that they may look at.
func (m *Manager) inBackground(at layout.Placement) (_ layout.Placement, warnings []string) {
	isPersons := func(id string) bool {
		p := m.byID(id)
		return p == nil || len(p.Snapshot().Record.Above) == 0
	}
	ownTab := layout.Placement{Project: at.Project, NewTab: true}
	if at.TabName == "" && at.Split == "" {
		return ownTab, nil
	}
	others := slices.DeleteFunc(m.layoutWith(at).TabOf(newPane).Panes(), func(id string) bool { return id == newPane })
	if slices.ContainsFunc(others, isPersons) {
		return ownTab, []string{"an agent may not add a pane to a person's tab, so this one has a tab of its own"}
	}
	return at, nil
}

// newPane stands in a copy of the layout for a pane that has no id yet.
const newPane = "new"

// layoutWith returns the layout as it would be with a [newPane].
func (m *Manager) layoutWith(at layout.Placement) layout.Layout {
	trial := m.Layout()
	trial.Add(newPane, at)
	return trial
}

// projectOf tells a pane's project from every other, on any machine.
func projectOf(p api.Pane) string { return onHost(p, cmp.Or(p.Project, p.Cwd)) }

func onHost(p api.Pane, text string) string {
	if p.Host == "" {
		return text
	}
	return string(p.Host) + ":" + text
}

// originOf describes a pane for the tab that is named after it. It needs m.mu.
func (m *Manager) originOf(id string) (layout.Origin, bool) {
	known := slices.Clone(m.workspace.Remote)
	for _, p := range m.panes {
		if p.ID == id {
			known = append(known, p.Snapshot().Info)
		}
	}
	i := slices.IndexFunc(known, func(p api.Pane) bool { return p.ID == id })
	if i < 0 {
		return layout.Origin{}, false
	}
	p := known[i]
	return layout.Origin{
		Project:     projectOf(p),
		ProjectName: plain.Fit(onHost(p, filepath.Base(cmp.Or(p.Project, p.Cwd))), api.MaxTabName/3),
		PaneName:    plain.Fit(p.Name, api.MaxTabName/3),
	}, true
}
