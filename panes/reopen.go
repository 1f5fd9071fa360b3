package panes

import (
	"cmp"
	"context"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/truepath"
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
		return append([]store.Pane{}, closed...) // an empty list must not be stored as null
	})
}
