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

// folderCompletion returns what the typed folder certainly goes on with.
func (l *launcher) folderCompletion() string {
	dir, prefix := l.typedFolder()
	if prefix == "" || l.host.Value() != "" {
		return ""
	}
	matches := listSubfolders(dir, prefix)
	if len(matches) == 0 {
		return ""
	}
	common := matches[0]
	for _, match := range matches {
		for !strings.HasPrefix(match, common) {
			common = common[:len(common)-1]
		}
	}
	// The names may part in the middle of a character.
	return strings.ToValidUTF8(common[len(prefix):], "")
}

// listSubfolders lists the folders in dir that begin with prefix, each with a
// slash. Hidden ones are left out until their dot is typed.
func listSubfolders(dir, prefix string) (names []string) {
	entries, _ := os.ReadDir(dir) // A folder that cannot be read has nothing to offer.
	for _, entry := range entries {
		name := entry.Name()
		hidden := prefix == "" && name[0] == '.'
		if hidden || !strings.HasPrefix(name, prefix) || entry.Type().IsRegular() {
			continue
		}
		// Stat follows a link to a folder.
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.IsDir() {
			names = append(names, name+"/")
		}
	}
	return names
}

// suggestFolders looks for the local folders that begin as the typed one does.
func (l *launcher) suggestFolders() tea.Cmd {
	l.subfolders = nil
	l.completing.Stop()
	if !l.folder.typed || l.host.Value() != "" {
		return nil
	}
	dir, prefix := l.typedFolder()
	list := func(context.Context) ([]string, error) { return listSubfolders(dir, prefix), nil }
	return views.Start(l.ctx, l, &l.completing, list, func(names []string, _ error) tea.Cmd {
		l.subfolders = names
		return nil
	})
}
