package panes

import (
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"github.com/hailmux/hailmux/internal/inbox"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

// presenceSaveInterval is the least time between two saves while a person types.
const presenceSaveInterval = time.Minute

// presence is when a person was last at any terminal.
type presence struct {
	mu      sync.Mutex
	usedAt  time.Time
	savedAt time.Time
	absence inbox.Absence // the latest
}

type storedPresence struct {
	UsedAt time.Time `json:"usedAt"`
}

func (m *Manager) presenceFile() versioned.File {
	return versioned.File{Path: filepath.Join(m.shared.Dirs.State, "presence.json"), Version: 1, Unsynced: true}
}

func (m *Manager) loadPresence() {
	var stored storedPresence
	if err := m.presenceFile().Read(&stored); err == nil { // Without it, one absence goes untold.
		m.presence.usedAt = stored.UsedAt
	}
}

// Present says that a person has just used a terminal.
func (m *Manager) Present() {
	now := time.Now().Round(0) // The wall clock also counts the time that the machine slept.
	p := &m.presence
	p.mu.Lock()
	defer p.mu.Unlock()
	if absence, wasAway := inbox.Between(p.usedAt, now); wasAway {
		p.absence = absence
		m.changes.Notify()
	}
	p.usedAt = now
	if now.Sub(p.savedAt).Abs() < presenceSaveInterval {
		return
	}
	p.savedAt = now
	go func() { // A key must not wait for the disk.
		if err := m.presenceFile().Write(storedPresence{UsedAt: now}); err != nil {
			slog.Warn("cannot note when a terminal was last used", "error", err)
		}
	}()
}

// Absence returns the last time that the person was away.
func (m *Manager) Absence() inbox.Absence {
	m.presence.mu.Lock()
	defer m.presence.mu.Unlock()
	return m.presence.absence
}
