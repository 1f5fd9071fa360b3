package panes

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/internal/sys/notice"
	"github.com/hailmux/hailmux/panes/internal/pane"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// Manager holds a server's panes, and shows those of other hosts beside them.
// It is safe for concurrent use.
type Manager struct {
	shared   pane.Shared
	hosts    Hosts
	changes  notice.Watchers
	viewers  viewers
	presence presence

	badPayloads atomic.Int64
	leaving     atomic.Bool
	savePending atomic.Bool

	// Each of these lets one goroutine at a time through some slow work.
	resuming sync.Mutex // two resumes of one session must not both find it closed
	draining sync.Mutex // spooled hooks go in order
	saving   sync.Mutex // an older workspace must not overwrite a newer one

	// handingOff lets one handoff through at a time, so that no conversation goes to two agents.
	handingOff sync.Mutex
	// usingProjectFile keeps two calls from both finding a project's pane closed, or both writing its file.
	usingProjectFile sync.Mutex
	// callsReady is closed once the server can answer its own calls.
	callsReady chan struct{}

	// heldFolders belongs to Mend. A folder that could not be opened is nil.
	heldFolders map[string]*os.File
	// newestClient is the environment of the client that attached last.
	newestClient atomic.Pointer[[]string]

	// failedToReopen has the ids of closed panes whose failure was reported. It needs resuming.
	failedToReopen []string

	// mu is never held while a pane is called or a file is written.
	mu        sync.Mutex
	panes     []*pane.Pane // oldest first
	workspace store.Workspace
	closed    []store.Pane      // oldest first
	warnings  map[string]string // by subject
}

func (m *Manager) agents() agent.Registry { return m.shared.Config.Get().Agents }

// Panes describes every pane, oldest first, with other hosts' after ours.
func (m *Manager) Panes() []api.Pane { return append(m.localPanes(), m.hosts.Panes()...) }

func (m *Manager) localPanes() []api.Pane {
	all := m.all()
	described := make([]api.Pane, 0, len(all))
	for _, p := range all {
		if snapshot := p.Snapshot(); snapshot.Opened {
			described = append(described, snapshot.Info)
		}
	}
	return described
}

func (m *Manager) all() []*pane.Pane {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.panes)
}

// records returns what is stored of each open pane.
func (m *Manager) records() (records []store.Pane) {
	for _, p := range m.all() {
		records = append(records, p.Snapshot().Record)
	}
	return records
}

// each calls do for all panes at once, and waits.
func (m *Manager) each(do func(*pane.Pane)) {
	var all sync.WaitGroup
	for _, p := range m.all() {
		all.Go(func() { do(p) })
	}
	all.Wait()
}

// Watch calls changed after any pane's description, the layout or the warnings
// have changed. It must not block.
func (m *Manager) Watch(changed func()) (stop func()) { return m.changes.Add(changed) }

// Screen returns a pane's terminal, or nil.
func (m *Manager) Screen(id string) *engine.Terminal {
	if p := m.byID(id); p != nil {
		return p.Terminal
	}
	return m.hosts.Screen(id)
}

// byID also returns a pane that is still opening.
func (m *Manager) byID(id string) *pane.Pane {
	m.mu.Lock()
	defer m.mu.Unlock()
	if i := slices.IndexFunc(m.panes, func(p *pane.Pane) bool { return p.ID == id }); i >= 0 {
		return m.panes[i]
	}
	return nil
}

// find resolves an id or a name.
func (m *Manager) find(ref string) (*pane.Pane, error) {
	if p := m.byID(ref); p != nil && p.AwaitOpened() {
		return p, nil
	}
	named := slices.DeleteFunc(m.localPanes(), func(p api.Pane) bool { return p.Name != ref })
	if len(named) > 1 {
		return nil, api.Errorf(api.CodeAmbiguous, "several panes are named %q; use an id: %s", ref, candidates(named))
	}
	if len(named) == 1 {
		if p := m.byID(named[0].ID); p != nil {
			return p, nil
		}
	}
	known := m.Panes()
	if len(known) == 0 {
		return nil, api.Errorf(api.CodeNotFound, "no pane %q: there are none; start one with `hailmux new`", ref)
	}
	return nil, api.Errorf(api.CodeNotFound, "no pane %q; `hailmux ls` has %s", ref, candidates(known))
}

func candidates(panes []api.Pane) string {
	var names []string
	for _, p := range panes {
		names = append(names, fmt.Sprintf("%s (%s)", p.ID, p.Name))
	}
	return strings.Join(names, ", ")
}

// set is the manager as its panes see it.
type set struct{ *Manager }

func (s set) Changed()                       { s.changes.Notify() }
func (s set) Saving(what string) func(error) { return s.savingOutcome(what) }
func (s set) DrainHooks()                    { s.drainSpool() }

func (s set) Remove(p *pane.Pane) {
	s.arrange(func(l *layout.Layout) {
		s.panes = slices.DeleteFunc(s.panes, func(other *pane.Pane) bool { return other == p })
		l.Remove(p.ID)
	})
	s.placePopups(p.ID)
	s.save()
}
