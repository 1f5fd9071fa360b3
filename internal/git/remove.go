package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hailmux/hailmux/internal/sys/truepath"
)

// CheckRemovable says why Remove would refuse, or returns nil. It mends the link to a repository that has moved.
func (w Worktree) CheckRemovable(ctx context.Context, confirmed bool) error {
	if w.gitDir == "" && w.lostProject == "" {
		return fmt.Errorf("hailmux did not create %s, so it is left alone", w.Path)
	}
	if err := w.relink(); err != nil {
		return err
	}
	if now, ours := recorded(w.gitDir); !ours || now.Path != w.Path {
		return fmt.Errorf("%s was moved or removed just now, so it is left alone", w.Path)
	}
	if err := w.CheckUnlocked(); err != nil {
		return err
	}
	if confirmed {
		return nil
	}
	loss, err := w.Loss(ctx)
	if err == nil && !loss.None() {
		return fmt.Errorf("removing %s would lose %s; keep that work; --force gives it up", w.Path, strings.Join(loss.Lost(), "; "))
	}
	return err
}

// CheckUnlocked fails if somebody has had git protect the worktree from removal.
func (w Worktree) CheckUnlocked() error {
	if w.isLocked() {
		return fmt.Errorf("%s is locked; run `git worktree unlock` on it first", w.Path)
	}
	return nil
}

// Remove removes the worktree, and its branch if hailmux made that and the base has its
// commits. Unless a person has confirmed the Loss, it refuses to lose anything.
func (w Worktree) Remove(ctx context.Context, confirmed bool) error {
	if err := w.CheckRemovable(ctx, confirmed); err != nil {
		return err
	}
	place := w.place()
	base := w.base(ctx)
	if w.hasFolder() {
		if err := w.moveToTrash(); err != nil {
			return err
		}
	}
	if err := w.finishRemoval(place); err != nil {
		return err
	}
	if !w.NewBranch || base == "" || base == w.Branch {
		return nil
	}
	git := Place{gitDir: place.commonDir}.gitFolderReader()
	if git.isAncestor(ctx, branchPrefix+w.Branch, branchPrefix+base) {
		_, _ = git.run(ctx, "branch", "--delete", "--force", w.Branch) // Git refuses while it is checked out elsewhere.
	}
	return nil
}

// trash is where the worktree's folder lies while it is being emptied.
func (w Worktree) trash() string {
	return filepath.Join(filepath.Dir(w.Path), ".removing-"+filepath.Base(w.Path))
}

// moveToTrash takes the folder away in one step. A crash therefore never
// leaves half a worktree, whose missing files would pass for somebody's work.
func (w Worktree) moveToTrash() error {
	if err := removeAll(w.trash()); err != nil {
		return err
	}
	return os.Rename(w.Path, w.trash())
}

// finishRemoval empties the trash, and then removes git's record of the worktree.
// That goes last, so that a folder that cannot be emptied is still listed.
func (w Worktree) finishRemoval(repository Place) error {
	if err := removeAll(w.trash()); err != nil {
		return fmt.Errorf("%s is only partly removed, and the rest is in %s: %w", w.Path, w.trash(), err)
	}
	for gitDir, top := range repository.registered() {
		// A new worktree may have been made in its place meanwhile.
		isInUse := truepath.Same(gitDirOf(top), gitDir)
		if isInUse || !truepath.Same(top, w.Path) {
			continue
		}
		// Without this file git no longer counts the worktree, whatever a crash leaves of the others.
		if err := os.Remove(filepath.Join(gitDir, "gitdir")); err != nil {
			return err
		}
		return removeAll(gitDir)
	}
	return nil
}

// removeAll also removes folders that are read-only, as some package caches are.
func removeAll(root string) error {
	if err := os.RemoveAll(root); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(root)
}
