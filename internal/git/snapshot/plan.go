package snapshot

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// Plan is a change to the checkout's files that has been worked out and not made yet.
type Plan struct {
	// Before and After hold just those files. Going from After to Before reverses the change.
	Before *Snapshot
	After  *Snapshot
	api.Restored

	present present
	wanted  map[string]api.FileVersion // zero for a file to remove
}

// errConflict names the files whose later edits cannot be kept.
func errConflict(paths ...string) error {
	return api.FilesErrorf(api.CodeConflict, paths, "%s changed since, and cannot be merged", plain.List(paths))
}

// present is some paths as they are on the disk, with a copy of each file in the store.
type present struct {
	versions map[string]api.FileVersion
	states   map[string]fileState
}

// Plan works out how to take the files in which two snapshots differ from one to the
// other, keeping what has changed in them since. With force, a file whose later
// edits cannot be kept is planned without them, and is no [api.CodeConflict].
func (s *Store) Plan(ctx context.Context, from, to *Snapshot, force bool) (*Plan, error) {
	d, err := s.differ(ctx, from, to)
	if err != nil {
		return nil, err
	}
	now, err := s.readPresent(ctx, d.paths)
	if err != nil {
		return nil, err
	}
	wanted := map[string]api.FileVersion{}
	merged := []string{}
	conflicts := []string{}
	for _, path := range d.paths {
		current := now.versions[path]
		version, ok, err := s.merge(ctx, d.before[path], current, d.after[path])
		if err != nil {
			return nil, err
		}
		if !ok {
			conflicts = append(conflicts, path)
			version = d.after[path]
		}
		if version == current {
			continue
		}
		wanted[path] = version
		if ok && current.ID != d.before[path].ID {
			merged = append(merged, path)
		}
	}
	if len(conflicts) > 0 && !force {
		return nil, errConflict(conflicts...)
	}
	plan, err := s.plan(ctx, now, wanted, to)
	if err != nil {
		return nil, err
	}
	plan.Merged = merged
	plan.Forced = conflicts
	plan.Left = append(plan.Left, d.skipped...)
	return plan, nil
}

// RemovesOlder lists the files that were written before a time, and whose content the
// plan removes and puts nowhere else.
func (p *Plan) RemovesOlder(than time.Time) (paths []string) {
	written := map[string]bool{}
	for _, version := range p.wanted {
		written[version.ID] = true
	}
	for _, path := range p.Files {
		isLost := p.wanted[path].Mode == "" && !written[p.present.versions[path].ID]
		if isLost && p.present.states[path].modified < than.UnixNano() {
			paths = append(paths, path)
		}
	}
	return paths
}

// readPresent refuses a file that it cannot copy, since nothing could bring that back.
func (s *Store) readPresent(ctx context.Context, paths []string) (present, error) {
	now := present{versions: map[string]api.FileVersion{}, states: map[string]fileState{}}
	var files, tooMuch []string
	for _, path := range paths {
		state := s.stateWithoutLinks(path)
		now.states[path] = state
		switch {
		case s.canCopy(path, state):
			files = append(files, path)
		case state.exists() && !state.isFolder():
			tooMuch = append(tooMuch, path)
		}
	}
	if len(tooMuch) > 0 {
		return now, api.Errorf(api.CodeRefused, "hailmux cannot keep a copy of %s, so it changed nothing; move that away first", plain.List(tooMuch))
	}
	dir, err := s.scratch()
	if err != nil {
		return now, err
	}
	defer os.RemoveAll(dir)
	// These copies may soon be the only ones, so they wait for the disk.
	g := s.files(ctx).Env("GIT_INDEX_FILE="+filepath.Join(dir, "index")).Config("core.fsync=loose-object", "core.fsyncMethod=batch")
	if _, err := g.Input(nulEnded(files)).Output(ctx, "update-index", "--add", "-z", "--stdin"); err != nil {
		return now, err
	}
	tree, err := g.Line(ctx, "write-tree")
	if err != nil {
		return now, err
	}
	now.versions, err = s.versions(ctx, tree, func(string) bool { return true })
	return now, err
}

// stateWithoutLinks finds nothing behind a symlink to a folder, as git does.
func (s *Store) stateWithoutLinks(path string) fileState {
	if s.fileAbove(path) != "" {
		return fileState{}
	}
	return s.stateOf(path)
}

// fileAbove returns the first of a path's folders that is something else on the disk, or "".
func (s *Store) fileAbove(path string) string {
	for end, r := range path {
		if r != '/' {
			continue
		}
		if state := s.stateOf(path[:end]); state.exists() && !state.isFolder() {
			return path[:end]
		}
	}
	return ""
}

// merge makes the change from base to target in the current version, if it can.
func (s *Store) merge(ctx context.Context, base, current, target api.FileVersion) (merged api.FileVersion, ok bool, err error) {
	if current == base || current == target {
		return target, true, nil
	}
	if !isRegular(base.Mode) || !isRegular(current.Mode) || !isRegular(target.Mode) {
		return target, current.ID == base.ID, nil
	}
	merged = current
	if current.Mode == base.Mode {
		merged.Mode = target.Mode
	}
	switch {
	case current.ID == base.ID:
		merged.ID = target.ID
	case current.ID != target.ID && base.ID != target.ID:
		merged.ID, err = s.mergeLines(ctx, current.ID, base.ID, target.ID)
	}
	return merged, merged.ID != "", err
}

// mergeLines takes the ids in the order of `git merge-file`, and returns "" for a conflict.
func (s *Store) mergeLines(ctx context.Context, ids ...string) (string, error) {
	dir, err := s.scratch()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	args := []string{"merge-file", "--stdout", "--quiet"}
	for _, id := range ids {
		text, err := s.content(ctx, id)
		if err != nil {
			return "", err
		}
		path := filepath.Join(dir, id)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return "", err
		}
		args = append(args, path)
	}
	text, err := s.objects().Output(ctx, args...)
	if err != nil { // Git fails for a conflict, and for a binary file.
		return "", ctx.Err()
	}
	return s.put(ctx, text)
}

// plan stores both sides of a change. A file that comes back gets the permissions that earlier knows.
func (s *Store) plan(ctx context.Context, now present, wanted map[string]api.FileVersion, earlier *Snapshot) (*Plan, error) {
	plan := &Plan{Before: newSnapshot(), After: newSnapshot(), present: now, wanted: wanted}
	plan.Restored = api.Restored{Files: []string{}, Merged: []string{}, Forced: []string{}, Left: []string{}}
	plan.Files = append(plan.Files, slices.Sorted(maps.Keys(wanted))...)
	if blocked := s.obstacles(plan); len(blocked) > 0 {
		return nil, api.Errorf(api.CodeRefused, "%s is in the way, so hailmux changed nothing; move that away first", plain.List(blocked))
	}
	current := map[string]api.FileVersion{}
	for path, version := range wanted {
		current[path] = now.versions[path]
		var permissions fs.FileMode
		if state := now.states[path]; state.isRegular() {
			permissions = state.permissions()
			plan.Before.permissions[path] = permissions
		} else if earlier != nil {
			permissions = earlier.permissions[path]
		}
		if permissions != 0 && isRegular(version.Mode) {
			plan.After.permissions[path] = withMode(permissions, version.Mode)
		}
	}
	if err := s.commitFiles(ctx, plan.Before, current); err != nil {
		return nil, err
	}
	if err := s.commitFiles(ctx, plan.After, wanted); err != nil {
		return nil, err
	}
	return plan, nil
}

// commitFiles stores a snapshot that holds just those files.
func (s *Store) commitFiles(ctx context.Context, snapshot *Snapshot, files map[string]api.FileVersion) (err error) {
	if snapshot.tree, err = s.treeOf(ctx, files); err != nil {
		return err
	}
	return s.commit(ctx, snapshot)
}

// withMode lets those who may read a file run it, or nobody, unless it fits git's mode already.
func withMode(permissions fs.FileMode, mode string) fs.FileMode {
	isExecutable := permissions&0o100 != 0
	switch {
	case isExecutable == (mode == modeExecutable):
		return permissions
	case isExecutable:
		return permissions &^ 0o111
	}
	return permissions | permissions&0o444>>2
}

// obstacles lists the files that stay and keep another from being written: those
// in a folder that must become a file, and those where there must be a folder.
func (s *Store) obstacles(plan *Plan) []string {
	blocked := map[string]bool{}
	check := func(path string) {
		if version, isPlanned := plan.wanted[path]; !isPlanned || version.Mode != "" {
			blocked[path] = true
		}
	}
	for path, version := range plan.wanted {
		if version.Mode == "" {
			continue
		}
		if above := s.fileAbove(path); above != "" {
			check(above)
		}
		if !plan.present.states[path].isFolder() {
			continue
		}
		_ = filepath.WalkDir(filepath.Join(s.top, path), func(inner string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				check(strings.TrimPrefix(inner, s.top+"/"))
			}
			return nil
		})
	}
	return slices.Sorted(maps.Keys(blocked))
}
