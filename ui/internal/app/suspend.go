package app

import (
	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
)

// toggleSuspended suspends a resting agent, or wakes one that was. Neither loses anything, so nothing is confirmed.
func (m *Model) toggleSuspended(pane api.Pane) tea.Cmd {
	ctx := m.ctx
	method := api.Suspend
	if pane.SuspendedFrom != "" {
		method = api.Wake
	}
	return func() tea.Msg {
		if _, err := method.Call(ctx.Life, ctx.Caller, api.PaneRef{Pane: pane.ID}); err != nil {
			return views.Failure(err)
		}
		return nil
	}
}
