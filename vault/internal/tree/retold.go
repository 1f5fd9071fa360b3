package tree

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/vault/internal/packed"
)

// Open opens a transcript or a copy for its lines. Where those are retold, its
// offsets are theirs. Whatever copies or compares files uses [packed.Open].
func (r *Root) Open(stored string) (*packed.File, error) {
	if r.Store != nil {
		lines, err := r.Store.Lines(stored)
		if err != nil {
			return nil, asUnreadable(stored, err)
		}
		return packed.InMemory(nil, lines), nil
	}
	file, err := packed.Open(stored)
	if err != nil || r.Retell == nil {
		return file, err
	}
	defer file.Close()
	lines, err := r.RetellFile(file, file.Bound())
	if err != nil {
		return nil, err
	}
	return packed.InMemory(file.Info, lines), nil
}

// asUnreadable makes an error of a store one that [Cause] calls [Unreadable].
func asUnreadable(path string, err error) error {
	if _, hasPath := errors.AsType[*fs.PathError](err); err == nil || hasPath {
		return err
	}
	return &fs.PathError{Op: "read", Path: path, Err: err}
}

// StoreFiles returns the root's store and then its companions, or nil if it has no store.
func (r *Root) StoreFiles() []string {
	if r.Store == nil {
		return nil
	}
	files := []string{filepath.Join(r.Dir, r.Trees[0])}
	for _, ending := range r.Store.Companions {
		files = append(files, files[0]+ending)
	}
	return files
}

// Add adds the transcript at a path, or all of those in the store that it is a file of.
func (s *Survey) Add(root *Root, path string) {
	files := root.StoreFiles()
	if !slices.Contains(files, path) {
		s.addFile(root, path)
		return
	}
	all, err := root.Store.List(files[0])
	s.skip(files[0], asUnreadable(files[0], err))
	for _, stored := range all {
		path := files[0] + "/" + stored.Name
		if source, ok := root.identify(path); ok {
			s.Entries[path] = &Entry{Root: root, Path: path, Stored: path, Source: source, Stamp: stampInStore(stored)}
		}
	}
}

func (r *Root) findInStore(e *Entry) (*Entry, error) {
	stored, err := r.Store.Find(e.Path)
	if err != nil {
		return nil, asUnreadable(e.Path, err)
	}
	e.Stamp = stampInStore(stored)
	return e, nil
}

func stampInStore(stored agent.Stored) Stamp {
	return Stamp{Size: stored.Size, ModTime: stored.Changed.UnixNano()}
}

// HasPromptSince is [Entry.HasPromptAfter] for a transcript that is retold, whose size is no offset.
func (e *Entry) HasPromptSince(since time.Time) bool {
	return e.hasRecord(0, func(r agent.Record) bool { return hasPrompt(r) && r.Time.After(since) })
}

func hasPrompt(r agent.Record) bool {
	return slices.ContainsFunc(r.Messages, func(m agent.Message) bool { return m.Kind == api.MessagePrompt })
}
