package launcher

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
)

// place is a folder on a host.
type place struct{ host, folder string }

// findOrigin returns where the form starts: in the focused pane's project, or else in the client's folder.
func findOrigin(ctx *views.Context) place {
	pane, found := ctx.Pane(ctx.Focused)
	_, isKnownHost := ctx.Config.Hosts[string(pane.Host)]
	if !found || pane.Host != "" && !isKnownHost {
		return place{folder: ctx.Dir}
	}
	return place{host: string(pane.Host), folder: cmp.Or(pane.Project, pane.Cwd, ctx.Dir)}
}

// isInOrigin reports whether an earlier choice was of a folder in the checkout that the form starts in.
func (l *launcher) isInOrigin(last choice) bool {
	if last.Host != "" || l.origin.host != "" || last.Folder == "" {
		return false
	}
	folder := l.ctx.Path(last.Folder)
	if _, err := os.Stat(folder); err != nil {
		return false
	}
	checkout, isInGit := git.Locate(folder)
	return isInGit && truepath.Same(checkout.Top, l.origin.folder)
}

// localFolder is what an empty Folder stands for on this machine, and where a relative path starts.
func (l *launcher) localFolder() string {
	if l.origin.host != "" {
		return l.ctx.Dir
	}
	return l.origin.folder
}

// path makes a typed local path absolute.
func (l *launcher) path(typed string) string {
	if !filepath.IsAbs(typed) && typed != "~" && !strings.HasPrefix(typed, "~/") {
		typed = filepath.Join(l.localFolder(), typed)
	}
	return l.ctx.Path(typed)
}

// chosenFolder returns the folder as a call takes it. Another host resolves its own paths.
func (l *launcher) chosenFolder() string {
	if l.host.Value() != "" {
		return l.folder.effectiveValue()
	}
	return l.path(l.folder.effectiveValue())
}

// short writes a local folder as the form shows it.
func (l *launcher) short(folder string) string {
	return strings.TrimSuffix(l.ctx.Tilde(folder), "/") + "/"
}

// offerFolders lists the folder that the form starts in, then the client's, recent ones and
// those of panes. On another host it lists the home folder and those of that host's panes.
func (l *launcher) offerFolders() {
	host := l.host.Value()
	var ofPanes []string
	for _, p := range l.ctx.Panes {
		if string(p.Host) == host {
			ofPanes = append(ofPanes, cmp.Or(p.Project, p.Cwd))
		}
	}
	if host != "" {
		l.folder.blank = "the home folder"
		l.folder.offer(unique(append([]string{""}, ofPanes...)))
		if host == l.origin.host {
			l.folder.pick(l.origin.folder)
		}
		return
	}
	folders := slices.Concat([]string{l.localFolder(), l.ctx.Dir}, l.memory.Folders, ofPanes)
	for i, folder := range folders {
		folders[i] = l.short(folder)
	}
	l.folder.blank = plain.Line(folders[0])
	l.folder.offer(unique(folders))
}

// typedFolder splits the typed folder into the part that is whole and the rest.
func (l *launcher) typedFolder() (dir, prefix string) {
	dir, prefix = filepath.Split(l.folder.Value())
	return l.path(dir), prefix
}

// folderCompletion returns what the typed folder certainly goes on with. For an
// empty field, that is the folder which it shows.
func (l *launcher) folderCompletion() string {
	if !l.folder.typed || l.host.Value() != "" {
		return ""
	}
	if l.folder.Value() == "" {
		return l.short(l.localFolder())
	}
	dir, prefix := l.typedFolder()
	return completion(prefix, listSubfolders(dir, prefix))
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
