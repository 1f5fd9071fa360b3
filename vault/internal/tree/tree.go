// Package tree finds transcripts: the agents' own, and the copies that are kept of them.
//
//	tree.go       the agents' own
//	retold.go     those that are no plain files of lines
//	copies.go     where copies are, and putting them back
//	adopt.go      copies whose transcripts are gone: purged, or deleted on purpose
//	deleted.go    the evidence of a deletion
//	earlier.go    copies whose transcripts have begun anew
//	inventory.go  making copies within a size limit
package tree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/jsonl"
	"github.com/hailmux/hailmux/vault/internal/packed"
)

const maxDepth = 10

// Root is one agent's folder of transcripts.
type Root struct {
	Agent *agent.Agent
	Dir   string
	agent.Transcripts
}

// HasOpen reports whether a running agent is known to have a session of this root open.
func (r *Root) HasOpen(session string) bool { return r.InUse != nil && r.InUse(r.Dir, session) }

// Stamp tells one state of a file from another.
type Stamp struct {
	Size, ModTime int64
	Inode         uint64
	Mode          fs.FileMode
}

// StampOf returns the stamp of a file.
func StampOf(info fs.FileInfo) Stamp {
	return Stamp{Size: info.Size(), ModTime: info.ModTime().UnixNano(), Inode: identityOf(info).inode, Mode: info.Mode()}
}

type identity struct{ device, inode uint64 }

func identityOf(info fs.FileInfo) identity {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return identity{uint64(stat.Dev), stat.Ino} //nolint:unconvert // signed on macOS
	}
	return identity{}
}

// Entry is a transcript on disk.
type Entry struct {
	Root *Root
	// Path is where the agent has or had it, without any ".zst". Stored is the
	// file to read: that, its compressed form, or a kept copy.
	Path, Stored string
	Kept         bool
	Stamp        Stamp
	agent.Source
}

// Name identifies a transcript wherever its agent moves it.
func (e *Entry) Name() string {
	if e.Root.OwnFolders {
		return e.Root.Agent.Name + "/" + filepath.Base(filepath.Dir(e.Path)) + "/" + filepath.Base(e.Path)
	}
	return e.Root.Agent.Name + "/" + filepath.Base(e.Path)
}

// Survey is what a walk over some roots found.
type Survey struct {
	Entries map[string]*Entry // by Path
	// Skipped has the paths that could not be used, by cause.
	Skipped map[string][]string
	// Deleted has the copies of transcripts that were deleted on purpose.
	Deleted []*Entry

	seen        map[identity]bool
	foldersOnly bool
}

// NewSurvey returns a survey that has found nothing yet.
func NewSurvey() *Survey {
	return &Survey{Entries: map[string]*Entry{}, Skipped: map[string][]string{}, seen: map[identity]bool{}}
}

// Walk finds every transcript below the roots. It follows symlinks, and lists
// no folder twice. Before is called with each folder just before it is listed.
func Walk(roots []*Root, before func(folder string)) *Survey {
	s := NewSurvey()
	for _, root := range roots {
		if root.Store != nil {
			s.Add(root, root.StoreFiles()[0])
		} else {
			s.walkTrees(root, before)
		}
	}
	return s
}

// EachFolder visits the folders that [Walk] would list, and looks at no file.
func EachFolder(roots []*Root, visit func(folder string)) {
	s := NewSurvey()
	s.foldersOnly = true
	for _, root := range roots {
		s.walkTrees(root, visit)
	}
}

func (s *Survey) walkTrees(root *Root, before func(string)) {
	for _, name := range root.Trees {
		s.walk(root, filepath.Join(root.Dir, name), nil, before)
	}
}

// walk lists dir, which lies below the folders in above.
func (s *Survey) walk(root *Root, dir string, above []identity, before func(string)) {
	if root.Enters != nil && !root.Enters(dir[len(root.Dir)+1:]) {
		return
	}
	folder, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		s.skip(dir, err)
		return
	}
	defer folder.Close()
	info, err := folder.Stat()
	if err != nil {
		s.skip(dir, err)
		return
	}
	id := identityOf(info)
	if slices.Contains(above, id) || len(above) > maxDepth {
		s.skip(dir, syscall.ELOOP)
	}
	if s.seen[id] || len(above) > maxDepth {
		return
	}
	s.seen[id] = true
	before(dir)
	children, err := folder.ReadDir(-1)
	s.skip(dir, err)
	var linked []string // Links are followed last, so that a folder is known by its real name.
	for _, child := range children {
		path := dir + "/" + child.Name()
		switch {
		case child.IsDir():
			s.walk(root, path, append(above, id), before)
		case child.Type()&fs.ModeSymlink != 0 && !strings.Contains(child.Name(), ".jsonl"):
			linked = append(linked, path)
		case !s.foldersOnly:
			s.addFile(root, path)
		}
	}
	for _, path := range linked {
		s.walk(root, path, append(above, id), before)
	}
}

func (s *Survey) addFile(root *Root, path string) {
	entry, err := root.Find(path)
	if entry == nil {
		s.skip(path, err)
		return
	}
	s.Entries[entry.Path] = entry
}

// skip notes why a path cannot be used. It ignores a nil error, and a path that is simply not there.
func (s *Survey) skip(path string, err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		s.Skipped[Cause(err)] = append(s.Skipped[Cause(err)], path)
	}
}

// Unreadable is the cause of a fault that may pass without the file changing.
const Unreadable = "unreadable"

// Cause names the kind of an error in reading a file.
func Cause(err error) string {
	switch {
	case errors.Is(err, syscall.ELOOP):
		return "symlink loop"
	case errors.Is(err, packed.ErrNotRegular):
		return packed.ErrNotRegular.Error()
	case errors.Is(err, agent.ErrTooLongToRetell):
		return agent.ErrTooLongToRetell.Error()
	}
	if _, ofDisk := errors.AsType[*fs.PathError](err); !ofDisk {
		return "does not decompress"
	}
	return Unreadable
}

// Find returns the transcript that a file holds, or nil if its name is not
// that of one. A plain file wins over its compressed form.
func (r *Root) Find(file string) (*Entry, error) {
	path := strings.TrimSuffix(file, packed.Suffix)
	source, ok := r.identify(path)
	if !ok {
		return nil, nil
	}
	entry := &Entry{Root: r, Path: path, Stored: path, Source: source}
	if r.Store != nil {
		return r.findInStore(entry)
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		entry.Stored += packed.Suffix
		info, err = os.Stat(entry.Stored)
	}
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, packed.ErrNotRegular
	}
	entry.Stamp = StampOf(info)
	entry.readSession()
	return entry, nil
}

// readSession takes the session from the first line of a file whose path does not name it.
func (e *Entry) readSession() {
	if e.Session != "" || e.Root.SessionIn == nil {
		return
	}
	f, err := packed.Open(e.Stored)
	if err != nil {
		return // The index reports it.
	}
	defer f.Close()
	_ = new(jsonl.Scanner).Forward(f, 0, f.Bound(), func(line jsonl.Line) bool {
		if line.Fault() == "" {
			e.Session = strings.Clone(e.Root.SessionIn(Original(e.Path), line.View()))
		}
		return false
	})
}

func (r *Root) identify(path string) (agent.Source, bool) {
	if r.TreeOf(path) == "" {
		return agent.Source{}, false
	}
	return r.Identify(path[len(r.Dir)+1:])
}

// Matching returns the root's files that fit a pattern. It never takes the root's own path for one.
func (r *Root) Matching(pattern string) (paths []string) {
	names, _ := fs.Glob(os.DirFS(r.Dir), pattern) // It fails only for a bad pattern, and an id makes none.
	for _, name := range names {
		paths = append(paths, filepath.Join(r.Dir, name))
	}
	return paths
}

// TreeOf returns the root's tree that is or holds path, or "".
func (r *Root) TreeOf(path string) string {
	rest, ok := strings.CutPrefix(path, r.Dir)
	if !ok || !strings.HasPrefix(rest, "/") {
		return ""
	}
	name, _, _ := strings.Cut(rest[1:], "/")
	if !slices.Contains(r.Trees, name) {
		return ""
	}
	return path[:len(r.Dir)+1+len(name)]
}

// HasPromptAfter reports whether a plain transcript has a prompt in a line that begins at or after an offset.
func (e *Entry) HasPromptAfter(offset int64) bool { return e.hasRecord(offset, hasPrompt) }

func (e *Entry) hasRecord(offset int64, matches func(agent.Record) bool) (found bool) {
	f, err := e.Root.Open(e.Stored)
	if err != nil {
		return false
	}
	defer f.Close()
	e.Root.eachRecord(f, offset, func(record agent.Record) bool {
		found = matches(record)
		return !found
	})
	return found
}

// eachRecord visits what can be read of a transcript from an offset on, while visit returns true.
func (r *Root) eachRecord(f *packed.File, offset int64, visit func(agent.Record) bool) {
	_ = new(jsonl.Scanner).Forward(f, offset, f.Bound(), func(line jsonl.Line) bool {
		if line.Blank() || line.Fault() != "" {
			return true
		}
		record, _ := r.Agent.ParseRecord(line.View())
		return visit(record)
	})
}
