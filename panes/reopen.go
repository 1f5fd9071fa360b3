package panes

import (
	"cmp"
	"context"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/panes/internal/pane"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// reopen brings back the pane that was closed last. One that fails to open is
// kept for another try. Once that failure has been reported, the pane no longer
// stands in the way of those that were closed before it.
func (m *Manager) reopen(ctx context.Context, _ api.Nothing) (api.Reopened, error) {
	m.resuming.Lock()
	defer m.resuming.Unlock()
	var firstFailure error
	for _, record := range slices.Backward(m.closedPanes()) {
		if record.ID == "" {
			continue
		}
		opened, err := m.openAgain(ctx, record)
		if err == nil {
			m.neverReopen(func(closed store.Pane) bool { return closed.ID == record.ID })
			return opened, nil
		}
		err = api.Errorf(api.CodeOf(err), "cannot reopen %s: %v", record.Name, err)
		if !slices.Contains(m.failedToReopen, record.ID) {
			m.failedToReopen = store.AppendLast(m.failedToReopen, record.ID, rememberedPanes)
			return api.Reopened{}, err
		}
		firstFailure = cmp.Or(firstFailure, err)
	}
	if firstFailure != nil {
		return api.Reopened{}, firstFailure
	}
	return api.Reopened{}, api.Errorf(api.CodeNotFound, "no closed pane is left to reopen; look in `hailmux history`")
}

// neverReopenIn gives up the closed panes of a folder that was removed.
func (m *Manager) neverReopenIn(dir string) {
	m.neverReopen(func(closed store.Pane) bool { return truepath.Within(closed.Launch.Cwd, dir) })
}

// neverReopen takes the id from the closed panes that match. Their sessions still get their flags.
func (m *Manager) neverReopen(matches func(store.Pane) bool) {
	_ = m.updateClosed(func(closed []store.Pane) []store.Pane {
		for i := range closed {
			if matches(closed[i]) {
				closed[i].ID = ""
			}
		}
		return closed
	})
}

// openAgain opens a pane that was closed, or returns the one that has its session now.
func (m *Manager) openAgain(ctx context.Context, record store.Pane) (api.Reopened, error) {
	if p := m.holding(record.Launch.Agent, record.Session.ID); p != nil && record.Session.ID != "" {
		return api.Reopened{Pane: current(p)}, nil
	}
	if !record.Session.Written {
		record.Session.ID = ""
	}
	opened, err := m.add(ctx, record, pane.Start{Env: callerEnv(ctx, nil)}, api.Spec{})
	return api.Reopened{Pane: opened.Pane, Warnings: opened.Warnings}, err
}
