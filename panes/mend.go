package panes

import (
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/panes/internal/pane"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// folders are those that the panes are stored in.
func (m *Manager) folders() []string {
	s := &m.shared
	return []string{s.Store.Dir(), s.JournalDir(), s.Screens.Dir, s.Screens.LogDir, s.Dirs.Wiring(), launch.RememberedDir(s.Dirs)}
}

// Paths returns what [Manager.Mend] puts back.
func (m *Manager) Paths() []string {
	return append(m.folders(), filepath.Join(m.shared.Dirs.State, eventLogName))
}

// Mend stores everything again if a folder was deleted since the last call, and
// reports whether one was. It also takes the hooks that found no socket. Only one
// goroutine may call it.
func (m *Manager) Mend() bool {
	if m.leaving.Load() {
		return false
	}
	var lost []string
	for _, folder := range m.folders() {
		if same := m.holdFolder(folder); !same {
			lost = append(lost, folder)
		}
	}
	m.shared.Events.Mend()
	if _, err := os.Lstat(m.shared.Dirs.SSHAgent()); errors.Is(err, fs.ErrNotExist) {
		if env := m.newestClient.Load(); env != nil {
			launch.PointSSHAgent(m.shared.Dirs, *env)
		}
	}
	if len(lost) > 0 {
		slog.Warn("folders were deleted, so the panes are stored again", "folders", lost)
		m.storeAgain(slices.Contains(lost, m.shared.Dirs.Wiring()))
	}
	m.drainSpool()
	return len(lost) > 0
}

// holdFolder makes a folder if need be, and reports whether it is the same as at
// the last call. It keeps the folder open, so that no new one can get its number.
func (m *Manager) holdFolder(path string) (same bool) {
	_ = os.MkdirAll(path, 0o700) // If this fails, so does the next save, which says why.
	before, known := m.heldFolders[path]
	now, _ := os.Open(path)
	m.heldFolders[path] = now
	if !known {
		return true
	}
	if before == nil {
		return now == nil
	}
	defer before.Close()
	beforeInfo, _ := before.Stat()
	nowInfo, _ := os.Stat(path)
	return os.SameFile(beforeInfo, nowInfo)
}

func (m *Manager) storeAgain(rewire bool) {
	m.updateWorkspace(func(*store.Workspace) {})
	m.save()
	if len(m.closedPanes()) > 0 {
		_ = m.updateClosed(func(closed []store.Pane) []store.Pane { return closed })
	}
	m.each(func(p *pane.Pane) {
		if rewire {
			p.Rewire()
		}
		p.StoreAgain()
	})
}

// pointSSHAgent sends the panes to the ssh-agent of a client that has just attached.
func (m *Manager) pointSSHAgent(env []string) {
	m.newestClient.Store(&env)
	launch.PointSSHAgent(m.shared.Dirs, env)
}
