package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// CheckRemovable says why Remove would refuse, or returns nil.
func (w Worktree) CheckRemovable(ctx context.Context, confirmed bool) error {
	if _, ours := Owned(w.Path); !ours {
		return fmt.Errorf("hailmux did not create %s, so it is left alone", w.Path)
	}
	if place, _ := placeAt(w.Path); exists(filepath.Join(place.gitDir, "locked")) {
		return fmt.Errorf("%s is locked; run `git worktree unlock` on it first", w.Path)
	}
	if confirmed {
		return nil
	}
	loss, err := w.Loss(ctx)
	switch {
	case err != nil:
		return err
	case !loss.None():
		return fmt.Errorf("removing %s would lose %s; keep that work, or add --force", w.Path, strings.Join(loss.Lost(), "; "))
	case loss.Kept() != "":
		return fmt.Errorf("removing %s would lose no file, but %s; merge that, or add --force", w.Path, loss.Kept())
	}
	return nil
}

// Remove removes the worktree, and its branch if hailmux made that and it is
// merged. Unless a person has confirmed the Loss, it refuses to lose anything,
// or to leave unmerged commits behind.
func (w Worktree) Remove(ctx context.Context, confirmed bool) error {
	if err := w.CheckRemovable(ctx, confirmed); err != nil {
		return err
	}
	git := reader(ctx, Project(w.Path))
	if err := w.erase(ctx, git); err != nil {
		return err
	}
	if w.NewBranch {
		_, _ = git.run(ctx, "branch", "--delete", w.Branch) // Git refuses while it is unmerged.
	}
	return nil
}

// erase removes the folder and then git's record of it, whatever they hold. The
// link between them goes last, so that a folder that cannot be emptied is still ours.
func (w Worktree) erase(ctx context.Context, git runner) error {
	entries, _ := os.ReadDir(w.Path)
	for _, entry := range entries {
		if entry.Name() == ".git" {
			continue
		}
		if err := removeAll(filepath.Join(w.Path, entry.Name())); err != nil {
			return fmt.Errorf("%s is only partly removed: %w", w.Path, err)
		}
	}
	if err := os.RemoveAll(w.Path); err != nil {
		return err
	}
	// The second --force is for the lock that an interrupted `worktree add` leaves.
	_, err := git.run(ctx, "worktree", "remove", "--force", "--force", w.Path)
	return err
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
