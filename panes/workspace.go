package panes

import (
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/panes/internal/pane"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// Layout returns a copy of the tabs and their splits.
func (m *Manager) Layout() layout.Layout {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.workspace.Layout.Clone()
}

// arrange changes the layout, which all terminals share, and resizes the panes that
// none of them shows. Change runs under m.mu, and must call no method of the manager.
func (m *Manager) arrange(change func(*layout.Layout)) {
	m.updateWorkspace(func(w *store.Workspace) {
		change(&w.Layout)
		w.Layout.NameTabs(m.originOf)
	})
	m.viewers.mu.Lock()
	defer m.viewers.mu.Unlock()
	m.sizeHiddenPanes()
}

// updateWorkspace runs change under m.mu, and has the result saved in the background.
func (m *Manager) updateWorkspace(change func(*store.Workspace)) {
	m.mu.Lock()
	defer m.changes.Notify()
	defer m.mu.Unlock()
	change(&m.workspace)
	if !m.savePending.Swap(true) {
		go m.save()
	}
}

// save returns once the workspace would survive a crash of the server. A failure is a warning.
func (m *Manager) save() {
	m.saving.Lock()
	defer m.saving.Unlock()
	if m.savePending.Swap(false) {
		_ = m.shared.Store.Write(store.WorkspaceName, m.shared.VersionAt(time.Now()), m.storedWorkspace())
	}
}

func (m *Manager) storedWorkspace() store.Workspace {
	m.mu.Lock()
	defer m.mu.Unlock()
	stored := m.workspace
	stored.Layout = stored.Layout.Clone()
	stored.Remote = nil
	for _, p := range m.workspace.Remote {
		stored.Remote = append(stored.Remote, api.Pane{
			ID: p.ID, Name: p.Name, Host: p.Host, Agent: p.Agent, State: p.State, Since: p.Since,
			Cwd: p.Cwd, Project: p.Project, Cols: p.Cols, Rows: p.Rows, Parent: p.Parent, Popup: p.Popup,
		})
	}
	return stored
}

// NoteExit remembers a shell as it was before it or its agent exited. During a
// shutdown, panes die just before the server, and the next start restores them.
func (s set) NoteExit(record store.Pane) {
	if record.Ephemeral {
		return
	}
	shell := record.Lasting()
	shell.ID = record.ID
	shell.Activity.Command = record.Activity.Command
	var exits *store.RecentExits
	s.updateWorkspace(func(w *store.Workspace) {
		exits = &store.RecentExits{Layout: w.Layout.Clone()}
		if w.RecentExits != nil {
			*exits = *w.RecentExits
		}
		if !exits.Has(shell.ID) { // or else it has the agent that ran in this shell
			exits.Shells = store.AppendLast(exits.Shells, shell, maxPanes)
		}
		w.RecentExits = exits
	})
	time.AfterFunc(pane.SettleTime, func() {
		s.updateWorkspace(func(w *store.Workspace) {
			if w.RecentExits == exits {
				w.RecentExits = nil
			}
		})
	})
}

// placeRemote keeps the layout in step with other hosts' panes.
func (m *Manager) placeRemote() {
	m.mu.Lock()
	same := slices.EqualFunc(m.hosts.Panes(), m.workspace.Remote, func(a, b api.Pane) bool { return a.ID == b.ID })
	m.mu.Unlock()
	if same {
		m.changes.Notify()
		return
	}
	m.arrange(func(l *layout.Layout) {
		remote := m.hosts.Panes()
		for _, old := range m.workspace.Remote {
			if !slices.ContainsFunc(remote, func(p api.Pane) bool { return p.ID == old.ID }) {
				l.Remove(old.ID)
			}
		}
		for _, p := range remote {
			if !floats(l, p.Popup, string(p.Parent)) {
				l.Add(p.ID, layout.Placement{Project: projectOf(p)})
			}
		}
		m.workspace.Remote = remote
	})
}

// moveRemote gives a pane that was just opened on another host the place that was asked for.
func (m *Manager) moveRemote(id string, spec api.Spec) {
	m.placeRemote()
	p, _ := m.hosts.Pane(id)
	at := m.placement(spec, projectOf(p), "")
	if at == (layout.Placement{Project: at.Project}) {
		return
	}
	m.arrange(func(l *layout.Layout) {
		if l.Has(id) {
			l.Remove(id)
			l.Add(id, at)
		}
	})
}
