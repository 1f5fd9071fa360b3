package snapshot

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/git"
)

// findings are how the files differ from the store's index.
type findings struct {
	next   *Snapshot // with its notes, and no tree yet
	add    []string
	remove []string
	// replaced are the ids that the index has for the files that changed.
	replaced []string
	// isAhead is set if a snapshot was cut short after it had changed the index.
	isAhead bool
	room    int64 // how much more this snapshot may copy

	// changed has the files to copy if there is room, and whether the index has each.
	changed map[string]bool
}

func (f *findings) changesIndex() bool { return f.isAhead || len(f.add) > 0 || len(f.remove) > 0 }

// scan costs one `git status`, and a list of the user's index if anything is ignored.
func (s *Store) scan(ctx context.Context, files git.Plumbing, hasNewRules bool) (*findings, error) {
	entries, err := files.Fields(ctx, "status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching")
	if err != nil {
		return nil, err
	}
	found := &findings{next: newSnapshot(), changed: map[string]bool{}}
	maps.Copy(found.next.permissions, s.last.permissions)
	for _, entry := range entries {
		found.read(entry)
		if isIgnored := entry[0] == '!'; !isIgnored && strings.HasSuffix(entry, ".gitignore") {
			hasNewRules = true
		}
	}
	for _, path := range found.remove {
		s.noteChange(path)
		delete(found.next.permissions, path)
	}
	var nowIgnored []string
	if hasNewRules || found.changesIgnoredFile(ctx, files) {
		if nowIgnored, err = files.Fields(ctx, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard"); err != nil {
			return nil, err
		}
	}
	if len(found.next.outside) > 0 || len(nowIgnored) > 0 {
		if err := s.followTracked(ctx, found, nowIgnored); err != nil {
			return nil, err
		}
	}
	s.choose(found)
	return found, nil
}

// changesIgnoredFile notices a rule in a place that no status tells of, such as the user's global file.
func (f *findings) changesIgnoredFile(ctx context.Context, files git.Plumbing) bool {
	var held []string
	for path, isHeld := range f.changed {
		if isHeld {
			held = append(held, "./"+path) // Git would take a leading colon for syntax.
		}
	}
	if len(held) == 0 {
		return false
	}
	// Git fails if none is ignored.
	ignored, _ := files.Input(nulEnded(held)).Fields(ctx, "check-ignore", "--no-index", "-z", "--stdin")
	return len(ignored) > 0
}

// read takes one entry of `git status`.
func (f *findings) read(entry string) {
	kind, rest, _ := strings.Cut(entry, " ")
	switch {
	case kind == "!":
		f.next.outside[rest] = ignored
	case kind == "?" && strings.HasSuffix(rest, "/"):
		f.next.outside[rest] = nested
	case kind == "?":
		f.changed[rest] = false
	case kind == "1":
		words := strings.SplitN(rest, " ", 8) // XY SUBMODULE MODE MODE MODE HEAD INDEX PATH
		inIndex, inFile := words[0][0], words[0][1]
		indexID, path := words[6], words[7]
		f.isAhead = f.isAhead || inIndex != '.'
		switch inFile {
		case '.':
			return
		case 'D':
			f.remove = append(f.remove, path)
		default:
			f.changed[path] = true
		}
		f.replaced = append(f.replaced, indexID)
	}
}

// followTracked makes the snapshot hold what the user's repository tracks, whatever the
// ignore rules say, and the files of its submodules. Of nowIgnored, it lets go of the rest.
func (s *Store) followTracked(ctx context.Context, found *findings, nowIgnored []string) error {
	tracked, err := git.In(s.top).Fields(ctx, "ls-files", "-z")
	if err != nil {
		return err
	}
	outside := found.next.outside
	for _, path := range tracked {
		if !found.next.leavesOut(path) && outside[path+"/"] == "" {
			continue
		}
		delete(outside, path)
		delete(outside, path+"/")
		if err := s.addTracked(ctx, found, path); err != nil {
			return err
		}
	}
	for _, path := range nowIgnored {
		if _, isTracked := slices.BinarySearch(tracked, path); !isTracked && s.stateOf(path).exists() {
			outside[path] = ignored
			delete(found.changed, path)
			found.remove = append(found.remove, path)
		}
	}
	return nil
}

// addTracked adds a file, or all those of a submodule. Once the index has one of
// them, git walks that folder like any other.
func (s *Store) addTracked(ctx context.Context, found *findings, path string) error {
	state := s.stateOf(path)
	if state.isFile() {
		found.changed[path] = false
	}
	dir := filepath.Join(s.top, path)
	if !state.isFolder() {
		return nil
	}
	if place, _ := git.Locate(dir); place.Top != dir {
		return nil // The submodule is not checked out.
	}
	inner, err := git.In(dir).Fields(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	for _, name := range inner {
		if strings.HasSuffix(name, "/") {
			found.next.outside[path+"/"+name] = nested
		} else if err := s.addTracked(ctx, found, path+"/"+name); err != nil {
			return err
		}
	}
	return nil
}

// choose decides which of the changed files are copied. The smallest go first,
// so that source files are held beside any amount of data.
func (s *Store) choose(found *findings) {
	type file struct {
		path string
		fileState
	}
	var files []file
	for path := range found.changed {
		files = append(files, file{path, s.stateOf(path)})
	}
	slices.SortFunc(files, func(a, b file) int { return cmp.Or(cmp.Compare(a.size, b.size), cmp.Compare(a.path, b.path)) })

	found.room = min(s.limits.Snapshot, s.limits.Store-s.size)
	for _, f := range files {
		delete(found.next.permissions, f.path)
		// Without this, each snapshot would take in another part of a large folder of data.
		staysOut := s.last.outside[f.path] == f.stamp()
		if !staysOut && onDisk(f.size) <= found.room && s.canCopy(f.path, f.fileState) {
			found.room -= onDisk(f.size)
			s.size += onDisk(f.size)
			found.add = append(found.add, f.path)
			if othersMayRead := f.permissions()&0o004 != 0; !othersMayRead {
				found.next.permissions[f.path] = f.permissions()
			}
			continue
		}
		if f.isFile() {
			found.next.outside[f.path] = f.stamp()
		}
		if found.changed[f.path] {
			found.remove = append(found.remove, f.path)
		}
	}
	slices.Sort(found.add) // Git adds to its index fastest in this order.
}
