package timeline

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/git/snapshot"
)

// What is kept of one checkout, and of each pane in it.
const (
	maxAge      = 14 * 24 * time.Hour
	maxTurns    = 100
	maxRestores = 100
	maxViewed   = 5000
	// pruneEvery is also how long a snapshot that nothing names stays, since a review may show it.
	pruneEvery = time.Hour
)

var limits = snapshot.Limits{File: 16 << 20, Snapshot: 256 << 20, Store: 1 << 30}

// lacksRoom reports whether the next snapshot could find the store full.
func (t *Timeline) lacksRoom() bool { return t.store.Size() > t.limits.Store-t.limits.Snapshot }

func (t *Timeline) isTrimDue() bool { return t.lacksRoom() || time.Since(t.prunedAt) > pruneEvery }

// tidy keeps the limits and stores the ledger. It removes a store that is of no use any more.
func (t *Timeline) tidy(ctx context.Context) error {
	now := time.Now()
	_, err := os.Stat(t.top)
	isGone := errors.Is(err, fs.ErrNotExist) && len(t.ledger.Panes) == 0
	if isGone || now.Sub(t.ledger.UsedAt) > maxAge && len(t.ledger.running()) == 0 {
		t.ledger = nil
		return t.store.Remove()
	}
	for _, log := range t.ledger.Panes {
		log.dropBefore(now.Add(-maxAge))
		log.Restores = slices.DeleteFunc(log.Restores, func(r *restore) bool { return now.Sub(r.At) > maxAge })
	}
	if err := t.save(); err != nil || !t.isTrimDue() {
		return err
	}
	t.prunedAt = now
	if err := t.store.Prune(ctx, t.ledger.snapshots(), now.Add(-pruneEvery)); err != nil {
		return err
	}
	return t.makeRoom(ctx)
}

// scrub does not wait for the next prune, which never comes to a checkout at rest.
func (t *Timeline) scrub(ctx context.Context) error {
	if !t.ledger.HasLeftovers {
		return nil
	}
	// The last snapshot always stays, and may have a file that has been deleted since.
	if _, err := t.store.Take(ctx); err != nil && ctx.Err() == nil && len(t.ledger.Panes) == 0 {
		t.ledger = nil
		return t.store.Remove()
	}
	if err := t.pruneAll(ctx); err != nil {
		return err
	}
	t.ledger.HasLeftovers = false
	return t.file.Write(t.ledger) // whole, so that nothing of a forgotten pane stays
}

// pruneAll removes all that the ledger does not name, however new it is.
func (t *Timeline) pruneAll(ctx context.Context) error {
	return t.store.Prune(ctx, t.ledger.snapshots(), time.Now().Add(time.Minute))
}

// makeRoom drops the older half of the turns until there is room. It spares the newest
// turn, and what redo needs, which may be the only copy of somebody's edits.
func (t *Timeline) makeRoom(ctx context.Context) error {
	for t.lacksRoom() {
		if err := t.pruneAll(ctx); err != nil {
			return err
		}
		var starts []time.Time
		for _, log := range t.ledger.Panes {
			for _, turn := range log.Turns {
				if turn.Ended {
					starts = append(starts, turn.StartedAt)
				}
			}
		}
		slices.SortFunc(starts, time.Time.Compare)
		starts = slices.CompactFunc(starts, time.Time.Equal)
		if !t.lacksRoom() || len(starts) < 2 {
			return nil
		}
		for _, log := range t.ledger.Panes {
			log.dropBefore(starts[len(starts)/2])
		}
		if err := t.save(); err != nil {
			return err
		}
	}
	return nil
}

// dropBefore lets go of the turns and marks from before a time.
func (l *paneLog) dropBefore(limit time.Time) {
	l.Turns = slices.DeleteFunc(l.Turns, func(t *turn) bool { return t.Ended && t.StartedAt.Before(limit) })
	if l.Reviewed.At.Before(limit) {
		l.Reviewed = mark{}
	}
	if l.Session.Snapshot == "" || !l.Session.At.Before(limit) {
		return
	}
	l.Session = mark{}
	l.Partial = true
	if len(l.Turns) > 0 {
		l.Session = mark{Snapshot: l.Turns[0].Start, At: l.Turns[0].StartedAt}
	}
}
