package panes

import (
	"fmt"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/notice"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// Manager holds a server's panes, and shows those of other hosts beside them.
// It is safe for concurrent use.
type Manager struct {
	keeper  *keeper.Link
	dirs    home.Dirs
	config  *config.Live
	hosts   Hosts
	store   *store.Store
	events  *hookstore.Log
	changes notice.Watchers
	viewers viewers
	typing  typingGuard
	hooks   hookDoor

	resuming sync.Mutex // two resumes of one session must not both find it closed

	mu       sync.Mutex
	panes    []*pane // oldest first
	desk     deskRecord
	closed   []record          // oldest first
	warnings map[string]string // by subject
	leaving  bool
}

// Panes describes every pane, oldest first, with other hosts' after ours.
func (m *Manager) Panes() []api.Pane { return append(m.localPanes(), m.hosts.Panes()...) }

func (m *Manager) localPanes() []api.Pane {
	described := []api.Pane{}
	for _, p := range m.all() {
		if info := p.info.Load(); info != nil {
			described = append(described, *info)
		}
	}
	return described
}

func (m *Manager) agents() agent.Registry { return m.config.Get().Agents }

func (m *Manager) all() []*pane {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.panes)
}

// Watch calls changed after any pane's description, the desk or the warnings
// have changed. It must not block.
func (m *Manager) Watch(changed func()) (stop func()) { return m.changes.Add(changed) }

// Screen returns a pane's terminal, or nil.
func (m *Manager) Screen(id string) *engine.Terminal {
	if p := m.byID(id); p != nil {
		return p.term
	}
	return m.hosts.Screen(id)
}

// Layout returns a copy of the tabs and their layouts.
func (m *Manager) Layout() layout.Layout {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.desk.Layout.Clone()
}

// Arrange changes the desk, which all terminals share. Change must call no
// method of the manager.
func (m *Manager) Arrange(change func(*layout.Layout)) {
	m.updateDesk(func(d *deskRecord) { change(&d.Layout) })
}

func (m *Manager) updateDesk(change func(*deskRecord)) {
	func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		change(&m.desk)
	}()
	m.store.Save(deskDocument, m.savedDesk)
	m.changes.Notify()
}

// Warnings lists the troubles that a person should know of.
func (m *Manager) Warnings() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return append([]string{}, slices.Sorted(maps.Values(m.warnings))...)
}

// warn sets the warning on a subject, or with "" clears it.
func (m *Manager) warn(subject, text string) {
	m.mu.Lock()
	_, warned := m.warnings[subject]
	if text == "" {
		delete(m.warnings, subject)
	} else if !warned {
		m.warnings[subject] = text
		slog.Warn(text)
	}
	m.mu.Unlock()
	if warned == (text == "") {
		m.changes.Notify()
	}
}

// saving returns what to tell the outcome of each attempt to store something.
func (m *Manager) saving(what string) func(error) {
	return func(err error) {
		if err == nil {
			m.warn(what, "")
		} else {
			m.warn(what, fmt.Sprintf("cannot save %s (%v); the panes go on, but a crash would lose changes", what, err))
		}
	}
}

func (m *Manager) path(parts ...string) string {
	return filepath.Join(m.dirs.State, filepath.Join(parts...))
}

func (m *Manager) byID(id string) *pane {
	m.mu.Lock()
	defer m.mu.Unlock()
	if i := slices.IndexFunc(m.panes, func(p *pane) bool { return p.id == id }); i >= 0 {
		return m.panes[i]
	}
	return nil
}

// find resolves an id or a name.
func (m *Manager) find(ref string) (*pane, error) {
	if p := m.byID(ref); p != nil && p.info.Load() != nil {
		return p, nil
	}
	known := m.localPanes()
	named := slices.DeleteFunc(slices.Clone(known), func(p api.Pane) bool { return p.Name != ref })
	switch {
	case len(named) > 1:
		return nil, api.Errorf(api.CodeAmbiguous, "several panes are named %q; use an id: %s", ref, candidates(named))
	case len(named) == 1:
		if p := m.byID(named[0].ID); p != nil {
			return p, nil
		}
	}
	if known = m.Panes(); len(known) == 0 {
		return nil, api.Errorf(api.CodeNotFound, "no pane %q: there are none; start one with `hailmux new`", ref)
	}
	return nil, api.Errorf(api.CodeNotFound, "no pane %q; there are %s", ref, candidates(known))
}

func candidates(panes []api.Pane) string {
	var names []string
	for _, p := range panes {
		names = append(names, fmt.Sprintf("%s (%s)", p.ID, p.Name))
	}
	return strings.Join(names, ", ")
}

// placeRemote keeps the desk in step with other hosts' panes.
func (m *Manager) placeRemote() {
	m.mu.Lock()
	remote, before := m.hosts.Panes(), m.desk.Remote
	same := slices.EqualFunc(remote, before, func(a, b api.Pane) bool { return a.ID == b.ID })
	if !same {
		m.desk.Remote = remote
		for _, p := range before {
			if !slices.ContainsFunc(remote, func(other api.Pane) bool { return other.ID == p.ID }) {
				m.desk.Layout.Remove(p.ID)
			}
		}
		for _, p := range remote {
			m.desk.Layout.Add(p.ID, layout.Placement{})
		}
	}
	m.mu.Unlock()
	if !same {
		m.store.Save(deskDocument, m.savedDesk)
	}
	m.changes.Notify()
}

// moveRemote gives a pane that was just opened on another host the place that was asked for.
func (m *Manager) moveRemote(id string, spec api.Spec) {
	if at := placement(spec); at != (layout.Placement{}) {
		m.placeRemote()
		m.Arrange(func(desk *layout.Layout) {
			if desk.TabOf(id) != nil {
				desk.Remove(id)
				desk.Add(id, at)
			}
		})
	}
}
