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

	"github.com/hailmux/hailmux/internal/sys/versioned"
)

// closeWait is how long a server that is leaving waits for the snapshots that are due.
const closeWait = 2 * time.Second

// Set holds the timelines in hailmux's state folder. It is safe for concurrent use.
type Set struct {
	state   string
	trouble func(error)
	active  context.Context
	cancel  context.CancelFunc

	mu    sync.Mutex
	byTop map[string]*Timeline
}

// NewSet touches no file. Trouble is told the outcome of each turn's snapshot.
func NewSet(state string, trouble func(error)) *Set {
	s := &Set{state: state, trouble: trouble, byTop: map[string]*Timeline{}}
	s.active, s.cancel = context.WithCancel(context.Background())
	return s
}

func (s *Set) dir() string { return filepath.Join(s.state, "snapshots") }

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

// Sweep comes once a server has taken up its panes. It ends the turns that no pane
// has taken up, and clears away what has expired or belongs to no pane.
func (s *Set) Sweep(isOpen func(pane string) bool) {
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
	for _, t := range s.all() {
		t.enqueueIfStored(func(ctx context.Context) error {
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

// Forget drops the turns and marks of a pane that was closed. It never waits.
func (s *Set) Forget(pane string) {
	for _, t := range s.all() {
		t.enqueueIfStored(func(ctx context.Context) error {
			t.ledger.forget(pane)
			return t.tidy(ctx)
		})
	}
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
