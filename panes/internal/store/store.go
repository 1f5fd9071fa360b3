// Package store keeps what a server stores of its panes.
//
//	store.go              JSON documents, each in two copies
//	records.go            what is in them
//	setup.go, handoff.go  the parts of a pane's record for a set-up and a handoff
//	crash.go              documents that a server has crashed on
//	newer.go              those that a newer hailmux wrote
//	screens.go            the panes' screens, and the logs of their output
//
// The first copy of a document is written at once, and survives a crash of the
// server. The second, the last good one, follows a moment later and waits for
// the disk, so it survives a power cut. Unless a document is small, a change is
// appended to each copy, so its cost does not grow with the document.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hailmux/hailmux/internal/sys/versioned"
)

const (
	suffix     = ".json"
	goodSuffix = ".good"
	syncDelay  = 500 * time.Millisecond
)

// Store is a folder of documents. It is safe for concurrent use, but only one
// goroutine at a time may write any one document.
type Store struct {
	dir     string
	trouble func(error)

	syncing sync.Mutex // keeps a later good copy from being overtaken by an earlier one

	mu     sync.Mutex
	due    map[string]func() error // by path, what has yet to wait for the disk
	copies map[string]*copies      // by name
}

// copies writes the two files of a document.
type copies struct{ first, good versioned.Editor }

type document[T any] struct {
	Data T `json:"data"`
}

// New returns the store in dir. Trouble is told the outcome of each write.
func New(dir string, trouble func(error)) *Store {
	return &Store{dir: dir, trouble: trouble, copies: map[string]*copies{}}
}

// Dir is the store's folder.
func (s *Store) Dir() string { return s.dir }

// Write returns once a document would survive a crash of the server. Nobody may
// change content afterwards, since the good copy is made from it.
func (s *Store) Write(name string, version int, content any) error {
	value := document[any]{Data: content}
	first := versioned.File{Path: s.path(name, suffix), Version: version, Unsynced: true}
	good := versioned.File{Path: s.path(name, goodSuffix), Version: version}
	if version == OldVersion {
		defer s.later(good.Path, func() error { return good.Write(value) })
		return s.report(first.Write(value))
	}
	editors := s.copiesOf(name)
	defer s.later(good.Path, func() error { return editors.good.Write(good, value) })
	err := editors.first.Write(first, value)
	if editors.first.HasEdits() {
		// A power cut would take them without damaging the file, so the good copy would not be used.
		s.SyncSoon(first.Path)
	}
	return s.report(err)
}

func (s *Store) report(outcome error) error {
	s.trouble(outcome)
	return outcome
}

func (s *Store) copiesOf(name string) *copies {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.copies[name] == nil {
		s.copies[name] = &copies{}
	}
	return s.copies[name]
}

// Compact is [Store.Sync] for an erasure. Afterwards no copy holds what an earlier write has replaced.
func (s *Store) Compact() (err error) {
	s.Sync()
	s.syncing.Lock() // or a document that is being removed could come back
	defer s.syncing.Unlock()
	entries, _ := os.ReadDir(s.dir) // There is no folder before the first write.
	for _, entry := range entries {
		file := versioned.File{Path: filepath.Join(s.dir, entry.Name()), Version: Version}
		if name, isFirst := strings.CutSuffix(entry.Name(), suffix); isFirst {
			err = errors.Join(err, s.copiesOf(name).first.Compact(file))
		} else if name, isGood := strings.CutSuffix(entry.Name(), goodSuffix); isGood {
			err = errors.Join(err, s.copiesOf(name).good.Compact(file))
		}
	}
	return err
}

// Remove deletes a document. It waits for a good copy that is being written, which would stay otherwise.
func (s *Store) Remove(name string) {
	good := s.path(name, goodSuffix)
	s.syncing.Lock()
	defer s.syncing.Unlock()
	s.mu.Lock()
	delete(s.due, good)
	delete(s.copies, name)
	s.mu.Unlock()
	_ = os.Remove(s.path(name, suffix))
	_ = os.Remove(good) // What stays is cleared away at the next start.
}

// SyncSoon has another file wait for the disk along with the good copies.
func (s *Store) SyncSoon(path string) {
	s.later(path, func() error {
		file, err := os.Open(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil {
			return err
		}
		defer file.Close()
		return file.Sync()
	})
}

func (s *Store) path(name, suffix string) string { return filepath.Join(s.dir, name+suffix) }

func (s *Store) later(path string, write func() error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.due == nil {
		s.due = map[string]func() error{}
		time.AfterFunc(syncDelay, s.Sync)
	}
	s.due[path] = write
}

// Sync returns when every write so far would survive a power cut.
func (s *Store) Sync() {
	s.syncing.Lock()
	defer s.syncing.Unlock()
	s.mu.Lock()
	due := s.due
	s.due = nil
	s.mu.Unlock()
	for _, write := range due {
		if err := write(); err != nil {
			s.trouble(err)
		}
	}
}

// Names lists the documents, and clears away what a crash left half done.
func (s *Store) Names() []string {
	entries, _ := os.ReadDir(s.dir)
	names := map[string]bool{}
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), suffix); ok {
			names[name] = true
		}
	}
	for _, entry := range entries {
		name, isGood := strings.CutSuffix(entry.Name(), goodSuffix)
		if isGood && !names[name] || strings.HasSuffix(name, ".tmp") {
			_ = os.Remove(filepath.Join(s.dir, entry.Name()))
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// Loaded is a document as it was found.
type Loaded[T any] struct {
	// Content is nil if there is no such document, or no readable copy of it.
	Content *T  `json:"data"`
	Version int `json:"version"`
	// Notice says so if the document was damaged.
	Notice string `json:"-"`
}

// Load reads a document of at most that version. A damaged one is set aside, and
// the last good one is used. One that is newer, or cannot be read now, is an error.
func Load[T any](s *Store, name string, version int) (Loaded[T], error) {
	path := s.path(name, suffix)
	loaded, err := read[T](path, version)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return loaded, nil
	}
	if errors.Is(err, versioned.ErrNewer) {
		return loaded, fmt.Errorf("%w; this one is older", err)
	}
	if !errors.Is(err, versioned.ErrDamaged) {
		return loaded, err
	}
	_ = os.Rename(path, path+".damaged")
	notice := fmt.Sprintf("%s is damaged and was set aside as %s.damaged; ", path, filepath.Base(path))
	loaded, _ = read[T](s.path(name, goodSuffix), version)
	if loaded.Content == nil {
		loaded.Notice = notice + "there is no good copy"
		return loaded, nil
	}
	s.trouble(versioned.File{Path: path, Version: loaded.Version}.Write(document[*T]{Data: loaded.Content}))
	loaded.Notice = notice + "the last good one is in use"
	return loaded, nil
}

func read[T any](path string, version int) (Loaded[T], error) {
	var loaded Loaded[T]
	if err := (versioned.File{Path: path, Version: version}).Read(&loaded); err != nil {
		return Loaded[T]{}, err
	}
	if loaded.Content == nil {
		return Loaded[T]{}, versioned.ErrDamaged
	}
	return loaded, nil
}
