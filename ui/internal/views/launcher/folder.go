package launcher

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/ui/internal/views"
)

// typedFolder splits the typed folder into the part that is whole and the rest.
func (l *launcher) typedFolder() (dir, prefix string) {
	dir, prefix = filepath.Split(l.folder.Value())
	return l.ctx.Path(dir), prefix
}

// complete extends the typed folder as far as it is certain, and reports
// whether there was anything to extend.
func (l *launcher) complete() bool {
	dir, prefix := l.typedFolder()
	if prefix == "" || l.host.Value() != "" {
		return false
	}
	matches := subfolders(dir, prefix)
	if len(matches) == 0 {
		return false
	}
	common := matches[0]
	for _, match := range matches {
		for !strings.HasPrefix(match, common) {
			common = common[:len(common)-1]
		}
	}
	rest := strings.ToValidUTF8(common[len(prefix):], "")
	l.folder.SetValue(l.folder.Value() + rest)
	return rest != ""
}

// subfolders lists the folders in dir that begin with prefix, each with a slash.
func subfolders(dir, prefix string) (names []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, prefix) || prefix == "" && name[0] == '.' || entry.Type().IsRegular() {
			continue
		}
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.IsDir() {
			names = append(names, name+"/")
		}
	}
	return names
}

// suggest looks for the local folders that begin as the typed one does.
func (l *launcher) suggest() tea.Cmd {
	l.matches = nil
	if l.completing.Stop(); !l.folder.typed || l.host.Value() != "" {
		return nil
	}
	dir, prefix := l.typedFolder()
	return views.Start(l.ctx, l, &l.completing, func(context.Context) ([]string, error) { return subfolders(dir, prefix), nil },
		func(matches []string, _ error) tea.Cmd {
			l.matches = matches
			return nil
		})
}
