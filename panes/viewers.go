package panes

import (
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/inbox"
	"github.com/hailmux/hailmux/internal/layout"
)

// Viewer is one terminal's view of the panes.
type Viewer struct {
	m       *Manager
	env     []string
	sizes   map[string]layout.Size
	focused string
	usedAt  atomic.Int64                    // in Unix nanoseconds
	sentTo  atomic.Pointer[api.FocusParams] // until the terminal has gone there
}

type viewers struct {
	colors atomic.Pointer[engine.Colors] // of the terminal that told them last
	// shown is every pane that some terminal shows. A pane's loop reads it, and so it has no lock.
	shown atomic.Pointer[map[string]api.ShowParams]
	// usedAt is when one of them was last used, in Unix seconds. A phone with only the inbox does not count.
	usedAt atomic.Int64

	// mu is held until the panes have their sizes, so that the last change wins.
	mu     sync.Mutex
	list   []*Viewer // the one last used comes last
	typing typingGuard
	tiles  tileSizes
	// hiders has a function for each pane on show, which tells it that it is hidden again.
	hiders map[string]func()
}

// View adds a terminal. Env is its client's, for the panes that it wakes.
func (m *Manager) View(env []string) *Viewer {
	v := &Viewer{m: m, env: env}
	m.viewers.mu.Lock()
	defer m.viewers.mu.Unlock()
	m.viewers.list = append(m.viewers.list, v)
	m.followLogin()
	return v
}

// followLogin takes the login of the terminal last used for the person's. It needs m.viewers.mu.
func (m *Manager) followLogin() {
	if env := m.viewers.lastEnv(); env != nil {
		m.pointSSHAgent(env)
		m.shared.Logins.Attached(env)
	}
}

func (all *viewers) lastEnv() []string {
	if len(all.list) == 0 {
		return nil
	}
	return all.list[len(all.list)-1].env
}

// TerminalEnv returns the environment of the terminal last used, or nil if none is attached.
func (m *Manager) TerminalEnv() []string {
	m.viewers.mu.Lock()
	defer m.viewers.mu.Unlock()
	return m.viewers.lastEnv()
}

// DesktopEnv returns the server's environment with the person's newest login.
func (m *Manager) DesktopEnv() []string { return m.shared.Logins.Refresh(os.Environ()) }

// areDeserted reports whether the person has left the terminals alone for so long that they count as away.
func (all *viewers) areDeserted() bool {
	return inbox.IsAway(time.Unix(all.usedAt.Load(), 0), time.Now())
}

// Looking reports whether a pane has the focus in some terminal, and the person is not away.
func (m *Manager) Looking(id string) bool {
	shown := m.viewers.shown.Load()
	return shown != nil && (*shown)[id].Focused && !m.viewers.areDeserted()
}

// Show says which panes the terminal shows, how large, and which has the focus,
// if any. Suspended agents among them wake, and the focused pane has been seen.
func (v *Viewer) Show(sizes map[string]layout.Size, focused string) {
	v.m.viewers.mu.Lock()
	defer v.m.viewers.mu.Unlock()
	if focused == v.focused && maps.Equal(sizes, v.sizes) {
		return
	}
	v.sizes = maps.Clone(sizes)
	v.focused = focused
	v.m.fit()
}

// Used says that a person has just used this terminal, so its sizes apply.
func (v *Viewer) Used() {
	v.usedAt.Store(time.Now().UnixNano())
	v.m.Present()
	all := &v.m.viewers
	all.mu.Lock()
	defer all.mu.Unlock()
	hasComeBack := all.areDeserted() // and so sees the focused pane
	all.usedAt.Store(time.Now().Unix())
	i := slices.Index(all.list, v)
	if i < 0 || i == len(all.list)-1 && !hasComeBack {
		return
	}
	all.list = append(slices.Delete(all.list, i, i+1), v)
	v.m.followLogin()
	v.m.fit()
}

// SetColors gives the terminal's colours to every pane, for programs that ask for them.
func (v *Viewer) SetColors(colors engine.Colors) {
	v.m.viewers.colors.Store(&colors)
	for _, p := range v.m.all() {
		p.Terminal.SetColors(colors)
	}
}

// Close removes the terminal.
func (v *Viewer) Close() {
	all := &v.m.viewers
	all.mu.Lock()
	defer all.mu.Unlock()
	all.list = slices.DeleteFunc(all.list, func(other *Viewer) bool { return other == v })
	v.m.followLogin()
	v.m.fit()
}

// onShow returns how each pane is shown, with the environment of its terminal. Of several
// terminals that show a pane, the one last used counts. It needs all.mu.
func (all *viewers) onShow() (shown map[string]api.ShowParams, envs map[string][]string) {
	shown = map[string]api.ShowParams{}
	envs = map[string][]string{}
	for _, v := range all.list {
		for id, size := range v.sizes {
			shown[id] = api.ShowParams{Pane: id, Cols: size.Cols, Rows: size.Rows, Focused: shown[id].Focused || id == v.focused}
			envs[id] = v.env
		}
	}
	return shown, envs
}

// fit tells every pane how it is shown now, and gives it its size. It needs m.viewers.mu.
func (m *Manager) fit() {
	shown, envs := m.viewers.onShow()
	m.viewers.shown.Store(&shown)
	m.countViewers(shown)
	for id, how := range shown {
		if p := m.byID(id); p != nil {
			p.HoldSize(false)
			p.Show(how, envs[id])
		}
	}
	m.hosts.Show(shown)
	m.sizeHiddenPanes()
}

// countViewers tells the panes that have come on show, or gone. It needs m.viewers.mu.
func (m *Manager) countViewers(shown map[string]api.ShowParams) {
	before := m.viewers.hiders
	m.viewers.hiders = map[string]func(){}
	for id, hide := range before {
		if _, isShown := shown[id]; isShown {
			m.viewers.hiders[id] = hide
		} else {
			hide()
		}
	}
	for id := range shown {
		if p := m.byID(id); p != nil && before[id] == nil {
			m.viewers.hiders[id] = p.AddViewer()
		}
	}
}
