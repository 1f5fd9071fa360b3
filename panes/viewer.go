package panes

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/layout"
)

// Viewer is one terminal's view of the panes.
type Viewer struct {
	m       *Manager
	env     []string
	sizes   map[string]layout.Size
	focused string
}

type viewers struct {
	fitting sync.Mutex

	colors atomic.Pointer[engine.Colors] // of the terminal that told them last

	mu   sync.Mutex
	list []*Viewer // the one last used comes last
}

// View adds a terminal. Env is its client's, for the panes that it wakes.
func (m *Manager) View(env []string) *Viewer {
	launch.PointSSHAgent(m.dirs, env)
	v := &Viewer{m: m, env: env}
	m.viewers.mu.Lock()
	defer m.viewers.mu.Unlock()
	m.viewers.list = append(m.viewers.list, v)
	return v
}

// Looking reports whether a pane has the focus in some terminal.
func (m *Manager) Looking(id string) bool {
	m.viewers.mu.Lock()
	defer m.viewers.mu.Unlock()
	return slices.ContainsFunc(m.viewers.list, func(v *Viewer) bool { return v.focused == id })
}

// Show says which panes the terminal shows, how large, and which has the focus,
// if any. Suspended agents among them wake, and the focused pane has been seen.
func (v *Viewer) Show(sizes map[string]layout.Size, focused string) {
	v.change(func(*viewers) bool {
		changed := focused != v.focused || !maps.Equal(sizes, v.sizes)
		v.sizes, v.focused = maps.Clone(sizes), focused
		return changed
	})
}

// Used says that a person has just used this terminal, so its sizes apply.
func (v *Viewer) Used() {
	v.change(func(all *viewers) bool {
		i := slices.Index(all.list, v)
		if i < 0 || i == len(all.list)-1 {
			return false
		}
		all.list = append(slices.Delete(all.list, i, i+1), v)
		return true
	})
}

// SetColors gives the terminal's colours to every pane, for programs that ask for them.
func (v *Viewer) SetColors(colors engine.Colors) {
	v.m.viewers.colors.Store(&colors)
	for _, p := range v.m.all() {
		p.term.SetColors(colors)
	}
}

// Close removes the terminal.
func (v *Viewer) Close() {
	v.change(func(all *viewers) bool {
		all.list = slices.DeleteFunc(all.list, func(other *Viewer) bool { return other == v })
		return true
	})
}

func (v *Viewer) change(apply func(*viewers) (changed bool)) {
	all := &v.m.viewers
	all.mu.Lock()
	changed := apply(all)
	all.mu.Unlock()
	if changed {
		v.m.fit(v.env)
	}
}

// fit gives each pane on show the size that it has in the terminal last used.
func (m *Manager) fit(clientEnv []string) {
	m.viewers.fitting.Lock()
	defer m.viewers.fitting.Unlock()
	shown := map[string]api.ShowParams{}
	m.viewers.mu.Lock()
	for _, v := range m.viewers.list {
		for id, size := range v.sizes {
			shown[id] = api.ShowParams{Pane: id, Cols: size.Cols, Rows: size.Rows, Focused: shown[id].Focused || id == v.focused}
		}
	}
	m.viewers.mu.Unlock()
	for id, how := range shown {
		if p := m.byID(id); p != nil {
			p.show(how, clientEnv)
		}
	}
	m.hosts.Show(shown)
}

func (p *pane) show(how api.ShowParams, clientEnv []string) {
	p.resize(how.Cols, how.Rows)
	if how.Focused {
		p.markSeen()
	}
	// A command might do harm if it ran again unasked, so it waits for Enter.
	if rec := p.record(); rec.State == api.StateSuspended && len(rec.Recipe.Command) == 0 {
		go func() { _ = p.wake(clientEnv) }() // a failure shows in the pane
	}
}
