// Package timeline remembers which snapshots of a checkout belong to which pane's
// turn, and what was undone and reviewed. It holds no text of a prompt or a comment.
//
// All work on one checkout's timeline is done in the order in which it was asked
// for, by goroutines that exist only while there is some.
//
//	set.go       the timelines of all checkouts, and sweeping them
//	timeline.go  one timeline, and its order of work
//	ledger.go    what is stored; trim.go keeps that within its limits
//	turns.go     the snapshots at a turn's start and end
//	changes.go   the files of a scope, and the marks of a review
//	authors.go   which files a pane's turns have changed
//	undo.go      undo, revert and redo
//	past.go      the files at a turn's start, for a new worktree
package timeline

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

// closeWait is how long a server that is leaving waits for the snapshots that are due.
const closeWait = 2 * time.Second

// Set holds the timelines in hailmux's state folder. It is safe for concurrent use.
type Set struct {
	dirs    home.Dirs
	trouble func(error)
	active  context.Context
	cancel  context.CancelFunc

	mu    sync.Mutex
	byTop map[string]*Timeline
}

// NewSet touches no file. Trouble is told the outcome of each turn's snapshot.
func NewSet(dirs home.Dirs, trouble func(error)) *Set {
	s := &Set{dirs: dirs, trouble: trouble, byTop: map[string]*Timeline{}}
	s.active, s.cancel = context.WithCancel(context.Background())
	return s
}

func (s *Set) dir() string { return filepath.Join(s.dirs.State, "snapshots") }

// ownFolders have the text of sessions, and may lie inside a checkout.
func (s *Set) ownFolders() []string { return []string{s.dirs.State, s.dirs.Data, s.dirs.Cache} }

// Of returns the timeline of the checkout at top. It never waits.
func (s *Set) Of(top string) *Timeline {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byTop[top] == nil {
		sum := sha256.Sum256([]byte(top))
		s.byTop[top] = newTimeline(s, top, filepath.Join(s.dir(), hex.EncodeToString(sum[:8])))
	}
	return s.byTop[top]
}

func (s *Set) all() []*Timeline {
	s.mu.Lock()
	defer s.mu.Unlock()
	var all []*Timeline
	for _, t := range s.byTop {
		all = append(all, t)
	}
	return all
}

// FindStored adds the timelines that an earlier server has left.
func (s *Set) FindStored() {
	entries, _ := os.ReadDir(s.dir()) // There is none before the first snapshot.
	for _, entry := range entries {
		var stored ledger
		dir := filepath.Join(s.dir(), entry.Name())
		err := ledgerFile(dir).Read(&stored)
		if err == nil {
			s.Of(string(stored.Top))
		} else if errors.Is(err, versioned.ErrDamaged) && hasExpired(entry) { // Nobody can tell whose it was.
			_ = os.RemoveAll(dir)
		}
	}
}

// Sweep comes once a server has taken up its panes. It ends the turns that no pane
// has taken up, and clears away what has expired, belongs to no pane or was left by a crash.
func (s *Set) Sweep(isOpen func(pane string) bool) {
	s.FindStored()
	for _, t := range s.all() {
		t.enqueueIfStored(func(ctx context.Context) error {
			t.store.ClearStaging()
			for pane := range t.ledger.Panes {
				if !isOpen(pane) {
					t.ledger.forget(pane)
				}
			}
			t.endAbandonedTurns(ctx)
			return t.tidy(ctx)
		})
	}
}

func hasExpired(store os.DirEntry) bool {
	info, err := store.Info()
	return err == nil && time.Since(info.ModTime()) > maxAge
}

// Forget drops the turns and marks of a pane that was closed or erased. It never waits.
func (s *Set) Forget(pane string) {
	for _, t := range s.all() {
		t.enqueueIfStored(func(ctx context.Context) error {
			t.ledger.forget(pane)
			return t.tidy(ctx)
		})
	}
}

// Scrub removes at once the versions of files that only forgotten panes have needed.
func (s *Set) Scrub(ctx context.Context) (err error) {
	for _, t := range s.all() {
		_, failure := ask(ctx, t, func(ctx context.Context) (api.Nothing, error) { return api.Nothing{}, t.scrub(ctx) })
		err = errors.Join(err, failure)
	}
	return err
}

// Close lets the work that is due go on for a moment, and then ends it.
func (s *Set) Close() {
	timeout := time.AfterFunc(closeWait, s.cancel)
	defer timeout.Stop()
	defer s.cancel()
	for _, t := range s.all() {
		<-t.enqueue(func(context.Context) {})
	}
}
