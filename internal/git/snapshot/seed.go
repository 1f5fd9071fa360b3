package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/atomicfile"
)

// asTheyAre outranks every .gitattributes, and turns off all that would change a file's bytes.
const asTheyAre = "* -text !eol !filter !ident !working-tree-encoding\n"

// Below bigFileThreshold git packs nothing, so each object can be pruned by itself.
const ownConfig = `[core]
repositoryFormatVersion = 1
sharedRepository = 0600
untrackedCache = false
bigFileThreshold = 64m
looseCompression = 1
[extensions]
objectFormat = %s
`

// seed makes the store's index from a copy of the user's. That knows the ids and
// times of most files, so they are neither read nor copied.
func (s *Store) seed(ctx context.Context, place git.Place, files git.Plumbing) error {
	format, err := git.In(s.top).Line(ctx, "rev-parse", "--show-object-format")
	if err != nil {
		return err
	}
	err = errors.Join(
		os.MkdirAll(s.path("objects"), 0o700),
		os.MkdirAll(s.path("refs"), 0o700),
		atomicfile.WriteUnsynced(s.path("config"), fmt.Appendf(nil, ownConfig, format)),
		atomicfile.WriteUnsynced(s.path("info/attributes"), []byte(asTheyAre)),
		atomicfile.WriteUnsynced(s.path("HEAD"), []byte("ref: refs/heads/none\n")))
	if err != nil {
		return err
	}
	dir, err := s.scratch()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	// The index gets its place only when it is whole.
	index := filepath.Join(dir, "index")
	files = files.Env("GIT_INDEX_FILE=" + index)
	if err := s.copyIndex(place, index); err != nil {
		return err
	}
	// Git reads the user's trees to fill in a sparse index.
	unfit, err := s.unfitEntries(ctx, s.borrowing(files))
	if err != nil {
		return err
	}
	_, err = s.borrowing(files).Config("core.splitIndex=false").Input(nulEnded(unfit)).
		Output(ctx, "update-index", "--force-write-index", "--force-remove", "-z", "--stdin")
	if err != nil {
		return err
	}
	// Without this, git would trust that the trees which the user's index names are here.
	first := newSnapshot()
	if first.tree, err = files.Line(ctx, "write-tree", "--missing-ok"); err != nil {
		return err
	}
	if err := s.makeLast(ctx, first); err != nil {
		return err
	}
	return os.Rename(index, s.path("index"))
}

// copyIndex copies the user's index, if there is one, and the parts of a split one.
func (s *Store) copyIndex(place git.Place, target string) error {
	own, _ := place.Dirs()
	err := git.CopyIndex(filepath.Join(own, "index"), target)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	entries, _ := os.ReadDir(own)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, "sharedindex.") {
			err = errors.Join(err, git.CopyIndex(filepath.Join(own, name), s.path(name)))
		}
	}
	return err
}

// unfitEntries lists the entries that cannot stand for a file's bytes. The first
// snapshot finds those files as it finds new ones, and copies them.
func (s *Store) unfitEntries(ctx context.Context, files git.Plumbing) ([]string, error) {
	entries, err := files.Fields(ctx, "ls-files", "-z", "--stage", "-v")
	if err != nil || len(entries) == 0 {
		return nil, err
	}
	unfit, err := s.convertedOrStaged(ctx)
	if err != nil {
		return nil, err
	}
	var paths, ids []string
	for _, entry := range entries {
		meta, path, _ := strings.Cut(entry, "\t")
		words := strings.Fields(meta) // TAG MODE ID STAGE
		// Any other tag is for a conflict, or for a file that git was told not to look at.
		if words[0] != "H" || words[1] == modeSubmodule {
			unfit = append(unfit, path)
			continue
		}
		paths = append(paths, path)
		ids = append(ids, words[2])
	}
	sizes, err := s.sizes(ctx, ids)
	if err != nil {
		return nil, err
	}
	for i, path := range paths {
		state := s.stateOf(path)
		s.noteTime(state)
		// Converted line ends show in the size, and so does an object that a partial clone lacks.
		if state.exists() && state.size != sizes[i] {
			unfit = append(unfit, path)
		}
	}
	slices.Sort(unfit)
	return slices.Compact(unfit), nil
}

// convertedOrStaged lists the tracked files that git changes on their way into the
// repository, and those whose object no commit keeps from `git gc`.
func (s *Store) convertedOrStaged(ctx context.Context) ([]string, error) {
	user := git.In(s.top).Env("GIT_LITERAL_PATHSPECS=0")
	if _, err := user.Line(ctx, "rev-parse", "--verify", "--quiet", "HEAD"); err != nil {
		return user.Fields(ctx, "ls-files", "-z") // There is no commit yet.
	}
	staged, err := user.Fields(ctx, "diff-index", "--cached", "--name-only", "-z", "--ignore-submodules", "HEAD", "--")
	if err != nil {
		return nil, err
	}
	converted, err := user.Fields(ctx, "ls-files", "-z", "--", ".", ":(exclude,attr:!filter !ident !working-tree-encoding)")
	return append(staged, converted...), err
}

// sizes returns the size of each object, or -1 for one that is missing.
func (s *Store) sizes(ctx context.Context, ids []string) ([]int64, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	out, err := s.reading().Input(strings.Join(ids, "\n")+"\n").Output(ctx, "cat-file", "--buffer", "--batch-check=%(objectsize)")
	if err != nil {
		return nil, err
	}
	var sizes []int64
	for line := range strings.Lines(out) {
		size, err := strconv.ParseInt(strings.TrimSpace(line), 10, 64)
		if err != nil {
			size = -1
		}
		sizes = append(sizes, size)
	}
	return sizes, nil
}
