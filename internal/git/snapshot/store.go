// Package snapshot keeps states of a checkout's files in a git repository of its
// own, compares them, and puts files back.
//
// That repository has the checkout as its work tree, but its own config, index and
// objects. So none of the user's programs run, and files are stored byte for byte.
// Files that are as they were committed are borrowed from the user's objects, and
// copied when they first change. Nothing is ever written there.
//
//	store.go     the repository, its size, and pruning it
//	snapshot.go  one snapshot, and the paths that it leaves out
//	file.go      what the system says of a file, and when one last changed
//	seed.go      the first index, made from the user's
//	take.go      taking a snapshot; scan.go finds what it must add and remove
//	compare.go   the files that differ between two
//	patch.go     the lines that differ in one file; hunk.go takes some of them back
//	plan.go      what putting files back would write; apply.go writes it
//	copy.go      giving another checkout the files of a snapshot
package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/git"
)

// blockSize is the least that an object takes on a disk.
const blockSize = 4096

// Limits bound a store, in bytes.
type Limits struct {
	File     int64 // a larger file is not copied
	Snapshot int64 // the most that one snapshot copies
	Store    int64 // a store of this size copies nothing more
}

// Store holds the snapshots of one checkout. Methods that only compare may run at
// any time. Of the others, only one may run at a time.
type Store struct {
	dir    string
	top    string
	own    []string
	limits Limits

	last *Snapshot // nil until it is read or taken
	size int64     // measured by the last prune, plus all that was copied since
	// newest is when the latest change that any snapshot has noticed was made.
	newest time.Time
}

// New returns the store in dir for the checkout at top. It touches no file.
// Own are hailmux's own folders, which no snapshot holds.
func New(dir, top string, own []string, limits Limits) *Store {
	return &Store{dir: dir, top: top, own: own, limits: limits}
}

func (s *Store) path(name string) string { return filepath.Join(s.dir, name) }

// objects runs git on the store alone. Whatever writes objects must use it, since
// git would not copy what it can borrow, and would touch the user's copy.
func (s *Store) objects() git.Plumbing {
	return git.Own(s.dir).Env("GIT_INDEX_FILE=" + s.path("no-index"))
}

// borrowing lets git read the user's objects too.
func (s *Store) borrowing(g git.Plumbing) git.Plumbing {
	place, ok := git.Locate(s.top)
	if !ok {
		return g
	}
	_, common := place.Dirs()
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(filepath.Join(common, "objects"))
	return g.Env(`GIT_ALTERNATE_OBJECT_DIRECTORIES="` + quoted + `"`)
}

func (s *Store) reading() git.Plumbing { return s.borrowing(s.objects()) }

// put stores a file's content, and returns its id.
func (s *Store) put(ctx context.Context, content string) (string, error) {
	return s.objects().Input(content).Line(ctx, "hash-object", "-w", "--no-filters", "--stdin")
}

// content returns the text of a stored or borrowed file, or "" for no id.
func (s *Store) content(ctx context.Context, id string) (string, error) {
	if id == "" {
		return "", nil
	}
	text, err := s.reading().Output(ctx, "cat-file", "blob", id)
	return text, unreadable(ctx, err)
}

// unreadable explains the failure of a command that reads the files of snapshots.
func unreadable(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return err
	}
	return fmt.Errorf("a file's earlier version cannot be read; it may have expired, or `git gc` took it before it was copied (%w)", err)
}

// owns reports whether an object is in the store itself, where none is packed.
func (s *Store) owns(id string) bool {
	_, err := os.Stat(filepath.Join(s.dir, "objects", id[:2], id[2:]))
	return err == nil
}

// scratch returns a folder for one operation, which the caller removes.
func (s *Store) scratch() (string, error) {
	if err := os.MkdirAll(s.path("tmp"), 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(s.path("tmp"), "")
}

// clearScratch removes the folders that a crash has left.
func (s *Store) clearScratch() {
	entries, _ := os.ReadDir(s.path("tmp"))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.RemoveAll(filepath.Join(s.path("tmp"), entry.Name()))
		}
	}
}

// Size is at least what the store's objects take on the disk, once it has been pruned.
func (s *Store) Size() int64 { return s.size }

// Prune removes what only other snapshots than these and the last one need, unless
// it is newer than since.
func (s *Store) Prune(ctx context.Context, keep []ID, since time.Time) error {
	if !s.IsSeeded() {
		return nil
	}
	args := []string{"prune", fmt.Sprintf("--expire=@%d +0000", since.Unix()), "--"}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(keep))) {
		if id != "" && s.owns(string(id)) {
			args = append(args, string(id))
		}
	}
	// HEAD has all that the index has, so git need not read that.
	_, err := s.objects().Output(ctx, args...)
	s.clearScratch()
	s.size = 0
	s.eachObject(func(_ string, size int64) { s.size += onDisk(size) })
	return err
}

func (s *Store) eachObject(visit func(path string, size int64)) {
	_ = filepath.WalkDir(s.path("objects"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil //nolint:nilerr // What cannot be read is passed over.
		}
		if info, err := entry.Info(); err == nil {
			visit(path, info.Size())
		}
		return nil
	})
}

func onDisk(size int64) int64 { return (size/blockSize + 1) * blockSize }

// IsSeeded reports whether a snapshot has been taken, so that the next is quick.
func (s *Store) IsSeeded() bool {
	_, err := os.Stat(s.path("index"))
	return err == nil
}

// Remove deletes the store.
func (s *Store) Remove() error {
	s.last = nil
	s.size = 0
	return os.RemoveAll(s.dir)
}

// forgetIndex makes the next snapshot begin anew. It also drops the objects that a
// power cut has left empty, which git would take for whole ones.
func (s *Store) forgetIndex() error {
	s.last = nil
	s.eachObject(func(path string, size int64) {
		if size == 0 {
			_ = os.Remove(path)
		}
	})
	if err := os.Remove(s.path("index")); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// nulEnded joins fields as git reads them with -z.
func nulEnded(fields []string) string {
	if len(fields) == 0 {
		return ""
	}
	return strings.Join(fields, "\x00") + "\x00"
}
