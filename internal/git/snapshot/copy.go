package snapshot

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
)

// Uncopied lists the paths that are neither held nor ignored: other repositories, and files that were too much to copy.
func (s *Snapshot) Uncopied() []string {
	return slices.Sorted(maps.Keys(changedOutside(s, newSnapshot())))
}

// CopyTo gives a fresh checkout of a commit, at top, the files of a snapshot.
// What the snapshot leaves out stays as the commit has it.
func (s *Store) CopyTo(ctx context.Context, snapshot *Snapshot, commit, top string) error {
	fields, err := s.reading().Fields(ctx, "diff-tree", "-r", "-z", "--raw", commit, snapshot.tree)
	if err != nil {
		return unreadable(ctx, err)
	}
	root, err := os.OpenRoot(top)
	if err != nil {
		return err
	}
	defer root.Close()
	wanted := map[string]api.FileVersion{}
	files, _ := git.ReadRawDiff(fields)
	for _, file := range files {
		_, err := root.Lstat(file.Path)
		isMissing := err != nil // A sparse checkout lacks some.
		stays := isMissing || snapshot.leavesOut(file.Path) || file.Before.Mode == modeSubmodule
		if file.Status != "D" || !stays {
			wanted[file.Path] = file.After
		}
	}

	changed := newSnapshot()
	if changed.tree, err = s.treeOf(ctx, wanted); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(top, ".hailmux-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	if err := s.writeOut(ctx, changed, filepath.Join(staging, "files")); err != nil {
		return err
	}
	into := mover{root: root, from: filepath.Join(filepath.Base(staging), "files")}
	if _, err := into.move(slices.Sorted(maps.Keys(wanted)), wanted); err != nil {
		return err
	}
	for path, permissions := range snapshot.permissions {
		if err := root.Chmod(path, permissions); err != nil && !os.IsNotExist(err) {
			return err
		}
	}
	return nil
}
