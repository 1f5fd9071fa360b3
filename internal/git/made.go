package git

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/truepath"
)

// recorded reads the record in a worktree's git folder. The path is the one that git has, which follows a move.
func recorded(gitDir string) (Worktree, bool) {
	var w Worktree
	top := registeredTop(gitDir)
	if top == "" || recordFile(gitDir).Read(&w) != nil {
		return Worktree{}, false
	}
	w.madeAt = w.Path
	w.Path = truepath.Of(top)
	w.gitDir = gitDir
	return w, true
}

// Owned returns the worktree around dir if hailmux created it.
func Owned(dir string) (Worktree, bool) {
	place, ok := Locate(dir)
	if !ok || !place.IsLinked() {
		return Worktree{}, false
	}
	w, ok := recorded(place.gitDir)
	return w, ok && w.Path == place.Top
}

// made lists the repository's worktrees that hailmux created, in whatever state.
func (p Place) made() []Worktree {
	var all []Worktree
	for _, gitDir := range slices.Sorted(maps.Keys(p.registered())) {
		if w, ours := recorded(gitDir); ours {
			all = append(all, w)
		}
	}
	return all
}

// Made lists the worktrees that hailmux created and that are not wholly gone. It looks
// in the projects that it made them for, and in those around the folders, which may have moved.
func Made(folders ...string) []Worktree {
	past := readPast().Projects
	projects := slices.Sorted(maps.Keys(past))
	var all []Worktree
	seen := map[string]bool{}
	for _, dir := range slices.Concat(folders, projects) {
		place, ok := Locate(dir)
		if !ok { // A bare repository is no checkout.
			place = Place{commonDir: dir}
		}
		if filepath.IsAbs(dir) && !seen[place.commonDir] {
			seen[place.commonDir] = true
			all = append(all, place.made()...)
		}
	}
	for _, project := range projects {
		for _, top := range past[project] {
			isListed := func(w Worktree) bool { return w.Path == top }
			if hasBrokenLink(top) && !slices.ContainsFunc(all, isListed) {
				all = append(all, Worktree{Path: top, lostProject: project})
			}
		}
	}
	return all
}

// IsOrWasAt reports whether the worktree is at a path, or was made there.
func (w Worktree) IsOrWasAt(path string) bool { return w.Path == path || w.madeAt == path }

// place describes the worktree as its repository knows it, so it works without the folder.
func (w Worktree) place() Place {
	if w.gitDir == "" {
		return Place{Project: w.lostProject, Top: w.Path}
	}
	place, _ := placeWith(w.Path, w.gitDir)
	return place
}

// Project returns the main checkout that the worktree belongs to.
func (w Worktree) Project() string { return w.place().Project }

// CheckedOut returns the branch that the worktree has now, or else the start of its commit's id.
func (w Worktree) CheckedOut(ctx context.Context) string { return w.place().Branch(ctx) }

// State says what has become of the worktree.
func (w Worktree) State() api.WorktreeState {
	switch {
	case hasBrokenLink(w.Path):
		return api.WorktreeUnlinked
	case w.isLocked():
		return api.WorktreeLocked
	case w.hasFolder():
		return api.WorktreeOK
	case truepath.Exists(w.trash()):
		return api.WorktreeRemoving
	}
	return api.WorktreeMissing
}

func (w Worktree) isLocked() bool { return truepath.Exists(filepath.Join(w.gitDir, "locked")) }

// hasFolder is false if what is at the worktree's path is something else now.
func (w Worktree) hasFolder() bool {
	there, ok := placeAt(w.Path)
	return ok && truepath.Same(there.gitDir, w.gitDir)
}

// hasBrokenLink reports whether a folder is a worktree whose git folder is not where it says.
func hasBrokenLink(top string) bool {
	gitDir := gitDirOf(top)
	return gitDir != filepath.Join(top, ".git") && !truepath.Exists(gitDir)
}

// relink points the worktree at its repository again, if that has moved.
func (w Worktree) relink() error {
	if !hasBrokenLink(w.Path) {
		return nil
	}
	if w.gitDir == "" {
		return fmt.Errorf("the repository of %s is no longer at %s; run `git worktree repair` where it is now, or if it is gone, delete the folder yourself",
			w.Path, w.lostProject)
	}
	link := os.WriteFile(filepath.Join(w.Path, ".git"), []byte("gitdir: "+w.gitDir+"\n"), 0o644)
	return errors.Join(link, addToPast(w.Project(), w.Path))
}

// Describe leaves out the panes, and what git cannot tell.
func (w Worktree) Describe(ctx context.Context) api.WorktreeEntry {
	entry := api.WorktreeEntry{Project: w.Project(), Path: w.Path, State: w.State()}
	if w.gitDir == "" {
		return entry
	}
	entry.Branch = api.NullString(w.CheckedOut(ctx))
	git := w.place().gitFolderReader()
	if base := w.base(ctx); base != "" {
		if ahead, _, err := distance(ctx, git, "HEAD", branchPrefix+base); err == nil {
			entry.Ahead = &ahead
		}
	}
	if w.hasFolder() {
		if changes, err := askedReader(w.Path).run(ctx, "status", "--porcelain", "--untracked-files=normal"); err == nil {
			entry.Dirty = new(strings.TrimSpace(changes) != "")
		}
	}
	return entry
}

// base is empty if the worktree has no base branch, or git cannot tell.
func (w Worktree) base(ctx context.Context) string {
	place := w.place()
	git := place.gitFolderReader()
	tips, err := branchTips(ctx, git)
	if err != nil {
		return ""
	}
	base, _ := place.baseBranch(ctx, git, tips)
	return base
}

// gitFolderReader returns a runner for a checkout's refs and index, which needs none of its files,
// and so comes to no content filter.
func (p Place) gitFolderReader() runner {
	git := askedReader(p.gitDir)
	git.env = append(git.env, "GIT_DIR="+p.gitDir)
	return git
}
