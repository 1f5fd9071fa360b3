package timeline

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"runtime/debug"
	"sync"
	"time"

	"github.com/hailmux/hailmux/internal/git/snapshot"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

// workTimeout ends a piece of work that would hold up all the later ones.
const workTimeout = 5 * time.Minute

// Timeline is that of one checkout. It is safe for concurrent use.
type Timeline struct {
	set    *Set
	top    string
	file   versioned.File
	store  *snapshot.Store
	limits snapshot.Limits

	mu   sync.Mutex
	last <-chan struct{} // closed when all the work so far is done

	// These belong to the work that is under way.
	ledger   *ledger // nil until it is read
	editor   versioned.Editor
	prunedAt time.Time
}

func newTimeline(set *Set, top, dir string) *Timeline {
	idle := make(chan struct{})
	close(idle)
	return &Timeline{set: set, top: top, file: ledgerFile(dir), store: snapshot.New(dir, top, set.ownFolders(), limits), limits: limits, last: idle}
}

// enqueue has work done after all that was asked for before. It never waits.
func (t *Timeline) enqueue(work func(context.Context)) <-chan struct{} {
	done := make(chan struct{})
	t.mu.Lock()
	before := t.last
	t.last = done
	t.mu.Unlock()
	go func() {
		defer close(done)
		defer func() {
			if cause := recover(); cause != nil {
				slog.Error("panic in a snapshot", "checkout", t.top, "cause", cause, "stack", string(debug.Stack()))
			}
		}()
		<-before
		ctx, cancel := context.WithTimeout(t.set.active, workTimeout)
		defer cancel()
		if ctx.Err() == nil {
			work(ctx)
		}
	}()
	return done
}

// enqueueUnasked is for work on the ledger that no caller waits for. Its failure is a warning.
func (t *Timeline) enqueueUnasked(work func(context.Context) error) <-chan struct{} {
	return t.enqueue(func(ctx context.Context) {
		err := t.load()
		if err == nil {
			err = work(ctx)
		}
		if t.set.active.Err() == nil {
			t.set.trouble(err)
		}
	})
}

// enqueueIfStored passes over a checkout that has never had a snapshot.
func (t *Timeline) enqueueIfStored(work func(context.Context) error) {
	t.enqueueUnasked(func(ctx context.Context) error {
		if !t.isStored() {
			return nil
		}
		return work(ctx)
	})
}

func (t *Timeline) isStored() bool {
	_, err := os.Stat(t.file.Path)
	return err == nil
}

// ask has work done on the ledger for a caller. Once begun, it goes on if the caller leaves.
func ask[R any](caller context.Context, t *Timeline, work func(context.Context) (R, error)) (R, error) {
	var result, none R
	err := errors.New("the work on the snapshots was cut short; see the server's log")
	done := t.enqueue(func(ctx context.Context) {
		if caller.Err() != nil {
			err = caller.Err()
		} else if loadErr := t.load(); loadErr != nil {
			err = loadErr
		} else {
			result, err = work(ctx)
		}
	})
	select {
	case <-done:
		return result, err
	case <-caller.Done():
		return none, caller.Err()
	}
}

// load fails for a ledger of a newer hailmux, so that nothing in that store is touched.
func (t *Timeline) load() error {
	if t.ledger != nil {
		return nil
	}
	stored := &ledger{}
	err := t.file.Read(stored)
	if errors.Is(err, versioned.ErrDamaged) {
		slog.Warn("the list of a checkout's snapshots is begun anew", "cause", err)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err != nil || stored.Panes == nil {
		stored = &ledger{Top: []byte(t.top), Panes: map[string]*paneLog{}}
	}
	t.ledger = stored
	return nil
}

func (t *Timeline) save() error { return t.editor.Write(t.file, t.ledger) }

// take takes a snapshot, and then has the store trimmed if that is due.
func (t *Timeline) take(ctx context.Context) (*snapshot.Snapshot, error) {
	t.ledger.UsedAt = time.Now()
	if !t.isStored() { // The ledger says whose the folder is, so it comes first.
		if err := t.save(); err != nil {
			return nil, err
		}
	}
	if !t.store.IsSeeded() { // A new store has nothing to prune.
		t.prunedAt = time.Now()
	}
	taken, err := t.store.Take(ctx)
	if t.isTrimDue() {
		t.enqueueUnasked(t.tidy)
	}
	return taken, err
}

// Files names the state of the checkout's files now. It changes exactly when one that is not ignored does.
func (t *Timeline) Files(ctx context.Context) (string, error) {
	now, err := ask(ctx, t, t.take)
	if err != nil {
		return "", err
	}
	return now.Files(), nil
}

// Warm takes a checkout's first snapshot, which is the slow one, before a prompt needs it. It never waits.
func (t *Timeline) Warm() {
	t.enqueueUnasked(func(ctx context.Context) error {
		if t.store.IsSeeded() {
			return nil
		}
		_, err := t.take(ctx)
		return err
	})
}
