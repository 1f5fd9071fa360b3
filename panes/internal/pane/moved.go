package pane

import (
	"cmp"
	"os"

	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/truepath"
)

// knownFolder is a pane's folder as it was last seen. It tells a folder that
// has moved, as with `git worktree move`, from one that is gone.
type knownFolder struct {
	path string
	file os.FileInfo
	top  string // of its checkout
}

// hasMovedTo reports whether the very folder now has another path. It may be nil.
func (f *knownFolder) hasMovedTo(path string) bool {
	if f == nil || f.path == path {
		return false
	}
	file, err := os.Stat(path)
	return err == nil && os.SameFile(file, f.file)
}

// worktreeAfter returns the path of a pane's worktree, now that the pane's folder is at path.
func (f *knownFolder) worktreeAfter(path, worktree string) string {
	if worktree == "" || !f.hasMovedTo(path) || !truepath.Within(f.path, worktree) {
		return worktree
	}
	// Git may not have noted the move yet, so the worktree's record cannot be asked.
	place, _ := git.Locate(path)
	return cmp.Or(place.Top, worktree)
}

// placeOf finds the checkout of the pane's folder, and remembers the folder. A
// worktree that was deleted does not become part of a repository around it.
func (p *Pane) placeOf(path, worktree string) git.Place {
	place, _ := git.Locate(path)
	if file, err := os.Stat(path); err == nil {
		p.folder.Store(&knownFolder{path: path, file: file, top: place.Top})
		return place
	}
	top := worktree
	if known := p.folder.Load(); known != nil {
		top = known.top
	}
	if top != "" && top != place.Top {
		return git.Place{}
	}
	return place
}
