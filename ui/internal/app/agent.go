package app

import (
	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/views/reader"
)

func (m *Model) read(pane api.Pane) {
	if pane.SessionID == "" {
		m.ctx.Toast(chrome.Name(&pane) + " holds no conversation yet.")
		return
	}
	m.ctx.Open(reader.Live(m.ctx, pane, false))
}

func (m *Model) copyAnswer(pane api.Pane) {
	if pane.LastMessage == "" {
		m.ctx.Toast(chrome.Name(&pane) + " has not answered yet.")
		return
	}
	m.ctx.Copy(string(pane.LastMessage))
}

func (m *Model) continueTurn(pane api.Pane) tea.Cmd {
	name := chrome.Name(&pane)
	return views.Call(m.ctx, api.Continue, api.ContinueParams{Pane: pane.ID}, func(turn api.Turn) string {
		switch turn.HeldBy {
		case api.HeldByDraft:
			return name + " goes on once its draft is cleared."
		case api.HeldByMaxWorking:
			return name + " goes on once fewer agents work."
		}
		return name + " goes on."
	})
}

// toggleSuspended suspends a resting agent, or wakes one that was. Neither loses anything, so nothing is confirmed.
func (m *Model) toggleSuspended(pane api.Pane) tea.Cmd {
	method := api.Suspend
	if pane.SuspendedFrom != "" {
		method = api.Wake
	}
	return views.Do(m.ctx, method, api.PaneRef{Pane: pane.ID}, "")
}
