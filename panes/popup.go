package panes

import (
	"slices"

	"github.com/hailmux/hailmux/internal/agent/hookrelay"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/panes/internal/pane"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// runFor notes the pane that a spec's command is run for, if it names one.
func (m *Manager) runFor(record *store.Pane, spec api.Spec) error {
	switch {
	case spec.For == "" && spec.Popup:
		return api.Errorf(api.CodeUsage, "a popup needs the pane that it is for")
	case spec.For == "":
		return nil
	case len(spec.Command) == 0:
		return api.Errorf(api.CodeUsage, "only a command can run for another pane")
	}
	p, err := m.find(spec.For)
	if err != nil {
		return err
	}
	record.For = p.ID
	record.Parent = p.ID
	record.Popup = spec.Popup
	return nil
}

// floats reports whether a pane is a popup whose parent is there to lie over.
// Any other pane needs a place in the layout.
func floats(l *layout.Layout, isPopup bool, parent string) bool { return isPopup && l.Has(parent) }

// placePopups gives a place to the popups whose parent has closed, since work may be under way in them.
func (m *Manager) placePopups(closed string) {
	for _, p := range m.all() {
		if record := p.Snapshot().Record; record.Popup && record.Parent == closed {
			at := layout.Placement{Project: git.Project(record.Folder())}
			m.arrange(func(l *layout.Layout) {
				if slices.Contains(m.panes, p) {
					l.Add(p.ID, at)
				}
			})
		}
	}
}

// isFromCommandFor reports whether a hook comes from a command that runs for
// the pane it names. An agent there has that pane's id, and is not its agent.
func (m *Manager) isFromCommandFor(hook api.HookParams) bool {
	return slices.ContainsFunc(m.all(), func(p *pane.Pane) bool {
		record := &p.Snapshot().Record
		return record.For == hook.Pane && hookrelay.Trace(hook.Ancestors, record.Process.PID).Inside
	})
}
