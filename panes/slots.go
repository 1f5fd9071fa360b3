package panes

import (
	"context"

	"github.com/hailmux/hailmux/panes/internal/pane"
)

func (s set) Caller(ctx context.Context) string { return s.callingPane(ctx) }

// followConfig applies the cap on working agents and the time of rest, now and at each change.
func (m *Manager) followConfig() {
	applyCap := func() { m.shared.Slots.SetLimit(m.shared.Config.Get().MaxWorking) }
	m.shared.Config.Subscribe(func() {
		applyCap()
		go m.each((*pane.Pane).Reconsider)
	})
	applyCap()
}

// resumeSlots gives out slots once every restored pane has said how it stands.
// Who waited for whom is not stored, so an agent is taken to wait for the panes that it opened.
func (m *Manager) resumeSlots() {
	for _, record := range m.records() {
		if record.Parent != "" {
			done := m.shared.Slots.Link(record.Parent, record.ID)
			done() // The link lasts until both panes rest.
		}
	}
	m.shared.Slots.Pause(false)
}
