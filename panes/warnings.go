package panes

import (
	"fmt"
	"log/slog"
	"maps"
	"slices"
)

// Warnings lists the troubles that a person should know of.
func (m *Manager) Warnings() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return append([]string{}, slices.Sorted(maps.Values(m.warnings))...)
}

// Warn sets the warning on a subject, unless there is one. With "" it clears it.
func (m *Manager) Warn(subject, text string) {
	m.mu.Lock()
	_, warned := m.warnings[subject]
	adds := text != "" && !warned
	clears := text == "" && warned
	if adds {
		m.warnings[subject] = text
	} else if clears {
		delete(m.warnings, subject)
	}
	m.mu.Unlock()

	if adds {
		slog.Warn(text)
	}
	if adds || clears {
		m.changes.Notify()
	}
}

// savingOutcome returns what to tell the outcome of each attempt to store something.
func (m *Manager) savingOutcome(what string) func(error) {
	return func(err error) {
		if err == nil {
			m.Warn(what, "")
			return
		}
		m.Warn(what, fmt.Sprintf("cannot save %s (%v); the panes go on, but a crash would lose changes", what, err))
	}
}

// snapshotOutcome is told the outcome of the work on snapshots that nobody waits for.
func (m *Manager) snapshotOutcome(err error) {
	if err == nil {
		m.Warn("snapshots", "")
		return
	}
	m.Warn("snapshots", fmt.Sprintf("%v; the panes go on, but a turn may have no diff and no undo", err))
}
