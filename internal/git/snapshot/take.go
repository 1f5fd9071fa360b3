package snapshot

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/internal/sys/truepath"
)

// Take returns a snapshot of the files as they are now.
func (s *Store) Take(ctx context.Context) (*Snapshot, error) {
	snapshot, err := s.take(ctx)
	if err != nil && ctx.Err() == nil { // A file may have changed while git read it.
		snapshot, err = s.take(ctx)
	}
	if err != nil && ctx.Err() == nil && s.IsSeeded() { // A crash may have damaged the index.
		if err = s.forgetIndex(); err == nil {
			snapshot, err = s.take(ctx)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot take a snapshot of %s: %w", s.top, err)
	}
	return snapshot, nil
}

func (s *Store) take(ctx context.Context) (*Snapshot, error) {
	place, ok := git.Locate(s.top)
	if !ok || place.Top != s.top {
		return nil, errors.New("it is no git checkout any more")
	}
	hasNewRules, err := s.copyIgnoreRules(place)
	if err != nil {
		return nil, err
	}
	_ = os.Remove(s.path("index.lock")) // Only a git that was killed can have left it.
	// A split index is written in part, so a small change costs little.
	files := s.files(ctx).Config("core.splitIndex=true", "splitIndex.sharedIndexExpire=now")
	if err := s.loadLast(ctx, place, files); err != nil {
		return nil, err
	}
	found, err := s.scan(ctx, files, hasNewRules)
	if err != nil {
		return nil, err
	}
	next := found.next
	next.tree = s.last.tree
	if found.changesIndex() {
		if next.tree, err = s.update(ctx, files, found); err != nil {
			return nil, err
		}
	}
	isSame := next.tree == s.last.tree && maps.Equal(next.outside, s.last.outside) && maps.Equal(next.permissions, s.last.permissions)
	if !isSame {
		err = s.makeLast(ctx, next)
	}
	return s.last, err
}

// files runs git on the store's index and the checkout's files. Of the user's
// settings it takes only what is ignored, and what the file system can do.
func (s *Store) files(ctx context.Context) git.Plumbing {
	g := git.Own(s.dir).WorkTree(s.top)
	// Git fails if none is set.
	settings, _ := git.In(s.top).Fields(ctx, "config", "-z", "--get-regexp", `^core\.(excludesfile|filemode|symlinks|ignorecase|precomposeunicode)$`)
	for _, setting := range settings {
		g = g.Config(strings.Replace(setting, "\n", "=", 1))
	}
	return g
}

// copyIgnoreRules gives the store the repository's own rules, and reports whether they have changed.
func (s *Store) copyIgnoreRules(place git.Place) (changed bool, err error) {
	_, common := place.Dirs()
	rules, _ := os.ReadFile(filepath.Join(common, "info", "exclude")) // Many have none.
	for _, dir := range s.own {
		if inside, ok := s.within(dir); ok {
			escaped := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(inside)
			rules = append(rules, "\n/"+escaped+"/\n"...)
		}
	}
	// What is untracked in a home folder is no project's: it has keys, and the agents' transcripts.
	if _, ok := s.within(os.Getenv("HOME")); ok {
		rules = append(rules, "\n*\n"...)
	}
	path := s.path("info/exclude")
	old, err := os.ReadFile(path)
	if err == nil && string(old) == string(rules) {
		return false, nil
	}
	return err == nil, atomicfile.WriteUnsynced(path, rules)
}

// within returns a folder's path from the top of the checkout, if it lies there.
func (s *Store) within(dir string) (string, bool) {
	if !filepath.IsAbs(dir) {
		return "", false
	}
	path, err := filepath.Rel(s.top, truepath.Of(dir))
	return path, err == nil && filepath.IsLocal(path)
}

func (s *Store) loadLast(ctx context.Context, place git.Place, files git.Plumbing) error {
	if !s.IsSeeded() {
		return s.seed(ctx, place, files)
	}
	if s.last != nil {
		return nil
	}
	head, err := os.ReadFile(s.path("HEAD"))
	if err != nil {
		return err
	}
	s.last, err = s.Load(ctx, ID(strings.TrimSpace(string(head))))
	return err
}

// makeLast stores a snapshot as HEAD, which the next is compared with.
func (s *Store) makeLast(ctx context.Context, snapshot *Snapshot) error {
	if err := s.commit(ctx, snapshot); err != nil {
		return err
	}
	if err := atomicfile.WriteUnsynced(s.path("HEAD"), []byte(snapshot.ID+"\n")); err != nil {
		return err
	}
	s.last = snapshot
	return nil
}

// update brings the index up to date, and returns its tree.
func (s *Store) update(ctx context.Context, files git.Plumbing, found *findings) (string, error) {
	if err := s.copyBorrowed(ctx, found.replaced, found.room); err != nil {
		return "", err
	}
	if len(found.remove) > 0 {
		if _, err := files.Input(nulEnded(found.remove)).Output(ctx, "update-index", "--force-remove", "-z", "--stdin"); err != nil {
			return "", err
		}
	}
	if len(found.add) > 0 {
		if _, err := files.Input(nulEnded(found.add)).Output(ctx, "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
			return "", err
		}
	}
	// Only now, since a file may have changed again until git read it.
	for _, path := range found.add {
		s.noteChange(path)
	}
	return files.Line(ctx, "write-tree", "--missing-ok")
}

// copyBorrowed copies the versions that files had until now, as far as there is
// room. From then on, `git gc` can take nothing in which two snapshots differ.
func (s *Store) copyBorrowed(ctx context.Context, ids []string, room int64) error {
	var borrowed []string
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		if !s.owns(id) {
			borrowed = append(borrowed, id)
		}
	}
	sizes, err := s.sizes(ctx, borrowed)
	if err != nil {
		return err
	}
	var wanted strings.Builder
	for i, id := range borrowed {
		if size := sizes[i]; size >= 0 && size <= s.limits.File && onDisk(size) <= room {
			room -= onDisk(size)
			s.size += onDisk(size)
			wanted.WriteString(id + "\n")
		}
	}
	if wanted.Len() == 0 {
		return nil
	}
	pack, err := s.reading().Input(wanted.String()).Output(ctx, "pack-objects", "--quiet", "--stdout", "--window=0")
	if err != nil {
		return err
	}
	_, err = s.objects().Input(pack).Output(ctx, "unpack-objects", "-q")
	return err
}
