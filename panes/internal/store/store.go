// Package store keeps small versioned JSON documents, each in two copies. The
// first is written at once and survives a crash of the server. The second, the
// last good one, follows a moment later and waits for the disk, so it survives
// a power cut.
package store

import (
	"encoding/json"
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

	"github.com/hailmux/hailmux/internal/sys/atomicfile"
)

const (
	version    = 1
	suffix     = ".json"
	goodSuffix = ".good"
	goodDelay  = 500 * time.Millisecond
)

// ErrNewer reports a document that only a later hailmux can read.
var ErrNewer = errors.New("was written by a newer hailmux; this one is older")

// Source returns a document's present content, or nil to delete it. The store
// calls it with no lock of the caller's held.
type Source func() any

// Store is a folder of documents.
type Store struct {
	dir     string
	trouble func(error)

	mu    sync.Mutex
	fresh pass
	good  pass
}

// pass is the writing of one of the two copies.
type pass struct {
	writing sync.Mutex
	due     map[string]Source
	armed   bool
}

type envelope[T any] struct {
	Version int `json:"version"`
	Data    T   `json:"data"`
}

// New returns the store in dir. Trouble is told the outcome of each write.
func New(dir string, trouble func(error)) *Store {
	return &Store{dir: dir, trouble: trouble}
}

// Save says that a document has changed, and returns at once.
func (s *Store) Save(name string, source Source) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fresh.add(name, source, 0, s.Flush)
	s.good.add(name, source, goodDelay, s.Sync)
}

func (p *pass) add(name string, source Source, delay time.Duration, write func() error) {
	if p.due == nil {
		p.due = map[string]Source{}
	}
	p.due[name] = source
	if !p.armed {
		p.armed = true
		time.AfterFunc(delay, func() { _ = write() })
	}
}

// Flush returns when every change would survive a crash of the server.
func (s *Store) Flush() error {
	return s.write(&s.fresh, suffix, func(path string, data []byte) error { return atomicfile.WriteUnsynced(path, data) })
}

// Sync returns when every change would survive a power cut.
func (s *Store) Sync() error {
	return errors.Join(s.Flush(), s.write(&s.good, goodSuffix, atomicfile.Write))
}

func (s *Store) write(p *pass, suffix string, put func(string, []byte) error) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	s.mu.Lock()
	due := p.due
	p.due, p.armed = map[string]Source{}, false
	s.mu.Unlock()
	if len(due) == 0 {
		return nil
	}
	var failure error
	for name, source := range due {
		if err := writeOne(filepath.Join(s.dir, name+suffix), source(), put); err != nil {
			failure = err
			s.mu.Lock()
			if p.due[name] == nil {
				p.due[name] = source // tried again with the next change
			}
			s.mu.Unlock()
		}
	}
	s.trouble(failure)
	return failure
}

func writeOne(path string, content any, put func(string, []byte) error) error {
	if content == nil {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	data, err := json.Marshal(envelope[any]{version, content})
	if err != nil {
		return err
	}
	return put(path, data)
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
		name, good := strings.CutSuffix(entry.Name(), goodSuffix)
		if good && !names[name] || strings.HasSuffix(name, ".tmp") {
			_ = os.Remove(filepath.Join(s.dir, entry.Name()))
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// Load reads a document. A damaged one is set aside and the last good one is
// used; notice then says so. The error is [ErrNewer] or nil.
func Load[T any](s *Store, name string) (content *T, notice string, err error) {
	path := filepath.Join(s.dir, name+suffix)
	content, err = read[T](path)
	switch {
	case errors.Is(err, ErrNewer):
		return nil, "", err
	case err == nil, errors.Is(err, fs.ErrNotExist):
		return content, "", nil
	}
	_ = os.Rename(path, path+".damaged")
	notice = fmt.Sprintf("%s is damaged and was set aside as %s.damaged; ", path, filepath.Base(path))
	if content, err = read[T](filepath.Join(s.dir, name+goodSuffix)); err != nil {
		return nil, notice + "there is no good copy", nil //nolint:nilerr // the notice reports it
	}
	s.trouble(writeOne(path, content, atomicfile.Write))
	return content, notice + "the last good one is in use", nil
}

func read[T any](path string) (*T, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var document envelope[*T]
	err = json.Unmarshal(data, &document)
	switch {
	case document.Version > version:
		return nil, fmt.Errorf("%s %w", path, ErrNewer)
	case err == nil && (document.Version < 1 || document.Data == nil):
		return nil, errors.New("not a document")
	}
	return document.Data, err
}
