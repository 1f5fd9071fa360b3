package snapshot

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
)

// ErrHalfDone is part of the error of an [Store.Apply] that could not take back what it had written.
var ErrHalfDone = errors.New("some files are changed, and a redo puts them back")

// Apply makes all of a planned change, or none of it. Folders that it leaves empty
// are removed, except for inUse, where a program may run.
//
// Both versions of every file are first written to a folder in the checkout. Each
// step after that is a rename, which needs no room on the disk and can be reversed.
func (s *Store) Apply(ctx context.Context, plan *Plan, inUse string) error {
	root, err := os.OpenRoot(s.top)
	if err != nil {
		return err
	}
	defer root.Close()
	staging := s.stagingFolder()
	s.ClearStaging()
	if err := os.Mkdir(staging, 0o700); err != nil {
		return err
	}
	defer s.ClearStaging()
	if err := os.WriteFile(filepath.Join(staging, ".gitignore"), []byte("*\n"), 0o600); err != nil {
		return err
	}
	for name, snapshot := range map[string]*Snapshot{"before": plan.Before, "after": plan.After} {
		if err := s.writeOut(ctx, snapshot, filepath.Join(staging, name)); err != nil {
			return err
		}
	}
	for _, path := range plan.Files {
		if s.stateWithoutLinks(path) != plan.present.states[path] {
			return api.Errorf(api.CodeRefused, "%s changed just now, so hailmux changed nothing; try again", path)
		}
	}

	keep, _ := s.within(inUse)
	forward := mover{root: root, from: filepath.Join(filepath.Base(staging), "after"), keep: keep}
	done, err := forward.move(plan.Files, plan.wanted)
	if err == nil {
		return nil
	}
	back := mover{root: root, from: filepath.Join(filepath.Base(staging), "before"), keep: keep}
	if _, backErr := back.move(done, plan.present.versions); backErr != nil {
		return fmt.Errorf("%w; %w", err, ErrHalfDone)
	}
	return fmt.Errorf("%w; hailmux changed nothing", err)
}

// stagingFolder has the same name each time, so that the next server knows it from any of the user's.
func (s *Store) stagingFolder() string {
	sum := sha256.Sum256([]byte(s.dir))
	return filepath.Join(s.top, fmt.Sprintf(".hailmux-%x", sum[:8]))
}

// ClearStaging removes what an [Store.Apply] that a crash cut short has left in the
// checkout. The store has a copy of all that is in there.
func (s *Store) ClearStaging() { _ = os.RemoveAll(s.stagingFolder()) }

// writeOut writes the files of a snapshot into a new folder.
func (s *Store) writeOut(ctx context.Context, snapshot *Snapshot, dir string) error {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	g := s.reading().WorkTree(dir).Env("GIT_INDEX_FILE=" + dir + ".index")
	if _, err := g.Output(ctx, "read-tree", snapshot.tree); err != nil {
		return err
	}
	if _, err := g.Output(ctx, "checkout-index", "--all"); err != nil {
		return unreadable(ctx, err)
	}
	for path, permissions := range snapshot.permissions {
		if err := os.Chmod(filepath.Join(dir, path), permissions); err != nil {
			return err
		}
	}
	return nil
}

// mover brings files from a folder of the checkout to their places.
type mover struct {
	root *os.Root
	from string
	keep string
}

// move returns the paths that it has changed. Removals go first, since they may make way for others.
func (m mover) move(paths []string, versions map[string]api.FileVersion) (done []string, err error) {
	for _, path := range paths {
		if versions[path].Mode != "" {
			continue
		}
		if err := m.remove(path); err != nil {
			return done, err
		}
		done = append(done, path)
	}
	for _, path := range paths {
		if versions[path].Mode == "" {
			continue
		}
		if err := m.place(path); err != nil {
			return done, err
		}
		done = append(done, path)
	}
	return done, nil
}

func (m mover) remove(path string) error {
	if err := m.root.Remove(path); err != nil {
		return err
	}
	// Only an empty folder can be removed like this.
	for dir := filepath.Dir(path); dir != "." && dir != m.keep; dir = filepath.Dir(dir) {
		if m.root.Remove(dir) != nil {
			break
		}
	}
	return nil
}

func (m mover) place(path string) error {
	if err := m.root.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if info, err := m.root.Lstat(path); err == nil && info.IsDir() {
		m.removeEmptyFolders(path)
	}
	return m.root.Rename(filepath.Join(m.from, path), path)
}

func (m mover) removeEmptyFolders(top string) {
	var dirs []string
	_ = fs.WalkDir(m.root.FS(), top, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			dirs = append(dirs, path)
		}
		return nil
	})
	for _, dir := range slices.Backward(dirs) {
		_ = m.root.Remove(dir) // If one stays, the rename says so.
	}
}
