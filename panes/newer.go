package panes

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/hailmux/hailmux/panes/internal/store"
	"github.com/hailmux/hailmux/panes/internal/turns"
)

// refuseNewerState fails if a newer hailmux wrote any of the panes' files. It
// looks at those too that loading would pass over, such as a second copy or the
// journal of an unknown pane, since those would be cleared away or replaced.
func (m *Manager) refuseNewerState() error {
	return cmp.Or(checkEach(m.shared.Store.Dir(), store.CheckNotNewer), checkEach(m.shared.JournalDir(), turns.CheckNotNewer))
}

func checkEach(dir string, check func(path string) error) error {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if err := check(filepath.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}
