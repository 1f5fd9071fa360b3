package snapshot

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
)

// ID names a snapshot. It is a commit with no parent, whose message has the notes.
type ID string

// Snapshot is a checkout's files at one moment. Nobody changes it.
type Snapshot struct {
	ID   ID
	tree string
	// outside has the paths that exist and are not held, with the reason. A folder's
	// ends in a slash. Without it, a file that stops being ignored would look new.
	outside map[string]string
	// permissions has those that git's modes cannot say, and that should come back with a file.
	permissions map[string]fs.FileMode
}

// Why a path is outside. Any other reason is the [fileState.stamp] of a file that was too much to copy.
const (
	ignored = "ignored"
	nested  = "repository"
)

// Files names the state of the files that are not ignored. It is the id of their tree,
// unless some were too much to copy.
func (s *Snapshot) Files() string {
	var stamps []string
	for path, why := range s.outside {
		if why != ignored && why != nested {
			stamps = append(stamps, path+" "+why)
		}
	}
	if len(stamps) == 0 {
		return s.tree
	}
	slices.Sort(stamps)
	sum := sha256.Sum256([]byte(s.tree + nulEnded(stamps)))
	return hex.EncodeToString(sum[:])
}

// HasSameFiles reports whether two snapshots differ in nothing but what is ignored.
func (s *Snapshot) HasSameFiles(other *Snapshot) bool {
	return s.tree == other.tree && len(changedOutside(s, other)) == 0
}

// changedOutside has the paths that are neither held nor ignored, and that differ between two snapshots.
func changedOutside(a, b *Snapshot) map[string]bool {
	changed := map[string]bool{}
	for _, snapshot := range []*Snapshot{a, b} {
		for path, why := range snapshot.outside {
			if why != ignored && a.outside[path] != b.outside[path] {
				changed[path] = true
			}
		}
	}
	return changed
}

// leavesOut reports whether a path is outside, or lies in a folder that is.
func (s *Snapshot) leavesOut(path string) bool {
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end-1], '/') + 1 {
		if s.outside[path[:end]] != "" {
			return true
		}
	}
	return false
}

// notes are a line for each path, which is quoted since a message must be UTF-8.
func (s *Snapshot) notes() string {
	var text strings.Builder
	for _, path := range slices.Sorted(maps.Keys(s.outside)) {
		fmt.Fprintf(&text, "outside %s %+q\n", s.outside[path], path)
	}
	for _, path := range slices.Sorted(maps.Keys(s.permissions)) {
		fmt.Fprintf(&text, "permissions %o %+q\n", uint32(s.permissions[path]), path)
	}
	return text.String()
}

func newSnapshot() *Snapshot {
	return &Snapshot{outside: map[string]string{}, permissions: map[string]fs.FileMode{}}
}

// commit stores a snapshot and sets its id, which depends on nothing but its content.
func (s *Store) commit(ctx context.Context, snapshot *Snapshot) error {
	const nobody = "hailmux <> 0 +0000"
	text := fmt.Sprintf("tree %s\nauthor %s\ncommitter %[2]s\n\n%s", snapshot.tree, nobody, snapshot.notes())
	id, err := s.objects().Input(text).Line(ctx, "hash-object", "-w", "-t", "commit", "--stdin")
	snapshot.ID = ID(id)
	s.size += onDisk(int64(len(text)))
	return err
}

// Load reads a snapshot.
func (s *Store) Load(ctx context.Context, id ID) (*Snapshot, error) {
	if !isObjectID(string(id)) || !s.owns(string(id)) {
		return nil, api.Errorf(api.CodeNotFound, "the snapshot %q of %s is not kept", id, s.top)
	}
	text, err := s.objects().Output(ctx, "cat-file", "commit", string(id))
	if err != nil {
		return nil, err
	}
	snapshot := newSnapshot()
	snapshot.ID = id
	for line := range strings.SplitSeq(text, "\n") {
		kind, rest, _ := strings.Cut(line, " ")
		value, quoted, _ := strings.Cut(rest, " ")
		path, _ := strconv.Unquote(quoted)
		switch kind {
		case "tree":
			snapshot.tree = value
		case "outside":
			snapshot.outside[path] = value
		case "permissions":
			bits, _ := strconv.ParseUint(value, 8, 32)
			snapshot.permissions[path] = fs.FileMode(bits)
		}
	}
	return snapshot, nil
}

func isObjectID(id string) bool {
	const sha1Digits, sha256Digits = 40, 64
	_, err := hex.DecodeString(id)
	return err == nil && (len(id) == sha1Digits || len(id) == sha256Digits)
}

// treeOf stores a tree of just those files.
func (s *Store) treeOf(ctx context.Context, files map[string]api.FileVersion) (string, error) {
	dir, err := s.scratch()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	var entries []string
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if version := files[path]; version.Mode != "" {
			entries = append(entries, version.Mode+" "+version.ID+"\t"+path)
		}
	}
	g := s.objects().Env("GIT_INDEX_FILE=" + filepath.Join(dir, "index"))
	if _, err := g.Input(nulEnded(entries)).Output(ctx, "update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	return g.Line(ctx, "write-tree", "--missing-ok")
}

// versions returns the files of a tree for which wanted is true.
func (s *Store) versions(ctx context.Context, tree string, wanted func(path string) bool) (map[string]api.FileVersion, error) {
	entries, err := s.objects().Fields(ctx, "ls-tree", "-r", "-z", tree)
	files := map[string]api.FileVersion{}
	for _, entry := range entries {
		if meta, path, _ := strings.Cut(entry, "\t"); wanted(path) {
			words := strings.Fields(meta) // MODE TYPE ID
			files[path] = api.FileVersion{Mode: words[0], ID: words[2]}
		}
	}
	return files, err
}
