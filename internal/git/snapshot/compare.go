package snapshot

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
)

// difference is how two snapshots differ.
type difference struct {
	before map[string]api.FileVersion
	after  map[string]api.FileVersion
	paths  []string // those of the two maps, in order
	// skipped are the paths that may have changed, and that one of the two does not hold.
	skipped []string
}

func (s *Store) differ(ctx context.Context, from, to *Snapshot) (difference, error) {
	d := difference{before: map[string]api.FileVersion{}, after: map[string]api.FileVersion{}}
	fields, err := s.objects().Fields(ctx, "diff-tree", "-r", "-z", "--raw", from.tree, to.tree)
	skipped := changedOutside(from, to)
	files, _ := git.ReadRawDiff(fields)
	for _, file := range files {
		path := file.Path
		if file.Status == "A" && from.leavesOut(path) || file.Status == "D" && to.leavesOut(path) {
			skipped[path] = true
			continue
		}
		d.paths = append(d.paths, path)
		d.before[path] = file.Before
		d.after[path] = file.After
	}
	d.skipped = slices.Sorted(maps.Keys(skipped))
	return d, err
}

// diffTrees runs diff-tree on just the files that two snapshots can be compared in.
func (s *Store) diffTrees(ctx context.Context, from, to *Snapshot, format ...string) (out string, skipped []string, err error) {
	d, err := s.differ(ctx, from, to)
	if err != nil || len(d.paths) == 0 {
		return "", d.skipped, err
	}
	trees := []string{from.tree, to.tree}
	if len(d.skipped) > 0 {
		for i, files := range []map[string]api.FileVersion{d.before, d.after} {
			if trees[i], err = s.treeOf(ctx, files); err != nil {
				return "", nil, err
			}
		}
	}
	out, err = s.reading().Output(ctx, slices.Concat([]string{"diff-tree", "-r", "-M"}, format, trees)...)
	return out, d.skipped, unreadable(ctx, err)
}

// Compare lists the files that differ between two snapshots. Skipped are the paths
// that may differ too, and that one of the two does not hold.
func (s *Store) Compare(ctx context.Context, from, to *Snapshot) (files []api.ChangedFile, skipped []string, err error) {
	out, skipped, err := s.diffTrees(ctx, from, to, "-z", "--raw", "--numstat")
	if out == "" {
		return nil, skipped, err
	}
	return git.ReadDiff(strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")), skipped, err
}

// Text returns the patch from one snapshot to another, as git writes it.
func (s *Store) Text(ctx context.Context, from, to *Snapshot) (string, error) {
	out, _, err := s.diffTrees(ctx, from, to, "--patch")
	return out, err
}

// TextOfNew returns the patch that creates some files.
func (s *Store) TextOfNew(ctx context.Context, files []api.ChangedFile) (string, error) {
	versions := map[string]api.FileVersion{}
	for _, file := range files {
		versions[file.Path] = file.After
	}
	var from, to Snapshot
	var err error
	if from.tree, err = s.treeOf(ctx, nil); err != nil {
		return "", err
	}
	if to.tree, err = s.treeOf(ctx, versions); err != nil {
		return "", err
	}
	return s.Text(ctx, &from, &to)
}

// Complete gives the files that [git.Changed] listed their later versions, from a snapshot.
func (s *Store) Complete(ctx context.Context, files []api.ChangedFile, now *Snapshot) error {
	if len(files) == 0 {
		return nil
	}
	wanted := map[string]bool{}
	for _, file := range files {
		wanted[file.Path] = true
	}
	held, err := s.versions(ctx, now.tree, func(path string) bool { return wanted[path] })
	for i := range files {
		file := &files[i]
		version, isHeld := held[file.Path]
		switch {
		case file.Status == "D":
		case isHeld:
			file.After = version
		case file.After.Mode == modeSubmodule:
			file.After.ID, _ = git.In(filepath.Join(s.top, file.Path)).Line(ctx, "rev-parse", "HEAD")
		default:
			file.After = api.FileVersion{ID: s.stateOf(file.Path).stamp()}
			file.Binary = true
		}
	}
	return err
}
