package panes

import (
	"context"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/pane"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// rememberedPanes bounds the closed panes that can be reopened, or give a resumed session its flags.
const rememberedPanes = 100

func (m *Manager) close(p *pane.Pane, ctx context.Context, params api.CloseParams) (api.Nothing, error) {
	if !params.RemoveWorktree {
		return api.Nothing{}, p.Close(params.Kill)
	}
	return api.Nothing{}, m.closeAndRemove(ctx, p, params)
}

// Remember keeps a launch for a later resume of its session. One that keeps its id can be reopened.
func (s set) Remember(record store.Pane, closed bool) {
	if closed { // somebody is at work, so nothing is shutting down
		s.updateWorkspace(func(w *store.Workspace) { w.RecentExits = nil })
	}
	if record.Ephemeral {
		return
	}
	kept := record.Lasting()
	if closed && record.Owner.PID == 0 {
		kept.ID = record.ID
	}
	_ = s.updateClosed(func(closed []store.Pane) []store.Pane { return store.AppendLast(closed, kept, rememberedPanes) })
}

func (m *Manager) closedPanes() []store.Pane {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.closed)
}

// updateClosed replaces the list of closed panes with what change makes of a copy, and stores it.
// A failure also becomes a warning, so a caller may ignore it.
func (m *Manager) updateClosed(change func([]store.Pane) []store.Pane) error {
	m.saving.Lock()
	defer m.saving.Unlock()
	closed := append([]store.Pane{}, change(m.closedPanes())...) // An empty list must not be stored as null.
	m.mu.Lock()
	m.closed = closed
	m.mu.Unlock()
	return m.shared.Store.Write(store.ClosedName, m.shared.VersionAt(time.Now()), closed)
}
