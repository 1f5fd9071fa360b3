package timeline

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/git/snapshot"
)

// Begin takes the snapshot at a turn's start, unless an earlier server has. From is
// the earliest time at which the turn can change a file: the snapshot is late if it
// holds a change from after that. Begin never waits, and the channel closes when it is done.
func (t *Timeline) Begin(pane, id string, from time.Time) <-chan struct{} {
	startedAt := time.Now()
	return t.enqueueUnasked(func(ctx context.Context) error {
		log := t.ledger.of(pane)
		if known := log.find(id); known != nil && !known.Ended {
			known.isWatched = true
			return nil
		}
		start, err := t.take(ctx)
		if t.set.active.Err() != nil {
			return err // The next server does it.
		}
		begun := &turn{ID: id, StartedAt: startedAt, isWatched: true}
		if err != nil {
			begun.Failure = err.Error()
		} else {
			begun.Start = start.ID
			begun.LateStart = t.store.ChangedAfter(from)
			begun.Head = git.Head(ctx, t.top)
		}
		for other, theirs := range t.ledger.running() {
			if other != pane {
				begun.shareWith(other)
				theirs.shareWith(pane)
			}
		}
		if log.Session.Snapshot == "" {
			log.Session = mark{Snapshot: begun.Start, At: startedAt}
			log.Partial = log.Partial || begun.LateStart || err != nil
		}
		log.remove(id)
		log.Turns = appendLast(log.Turns, begun, maxTurns)
		return errors.Join(err, t.save())
	})
}

func (t *turn) shareWith(pane string) {
	if !slices.Contains(t.SharedWith, pane) {
		t.SharedWith = append(t.SharedWith, pane)
		slices.Sort(t.SharedWith)
	}
}

// End takes the snapshot at the end of a turn that stopped at a time, or at one that is
// not known if that is zero. It never waits, and the channel closes when it is done.
func (t *Timeline) End(pane, id string, stopped time.Time) <-chan struct{} {
	return t.enqueueUnasked(func(ctx context.Context) error {
		ended := t.ledger.of(pane).find(id)
		if ended == nil {
			return nil
		}
		err := t.end(ctx, ended, stopped)
		return errors.Join(err, t.save())
	})
}

func (t *Timeline) end(ctx context.Context, ended *turn, stopped time.Time) error {
	if ended.Start == "" {
		ended.Ended = true
		return errors.New(ended.Failure)
	}
	end, err := t.take(ctx)
	if t.set.active.Err() != nil {
		return err // The next server does it.
	}
	ended.Ended = true
	var start *snapshot.Snapshot
	if err == nil {
		start, err = t.store.Load(ctx, ended.Start)
	}
	if err != nil {
		ended.Failure = err.Error()
		return err
	}
	ended.End = end.ID
	ended.Changed = !start.HasSameFiles(end)
	ended.LateEnd = ended.Changed && t.store.ChangedAfter(stopped)
	if ended.Changed && ended.Head != "" {
		ended.BroughtInCommits, err = git.BroughtInCommits(ctx, t.top, ended.Head, ended.StartedAt)
	}
	return err
}

// Cancel forgets a turn that was begun and never ran. It never waits.
func (t *Timeline) Cancel(pane, id string) {
	t.enqueueUnasked(func(context.Context) error {
		log := t.ledger.of(pane)
		if cancelled := log.find(id); cancelled != nil && cancelled.StartedAt.Equal(log.Session.At) {
			log.Session = mark{}
		}
		log.remove(id)
		return t.save()
	})
}

// endAbandonedTurns ends those whose end an earlier server saw, and did not live to note.
func (t *Timeline) endAbandonedTurns(ctx context.Context) {
	for _, log := range t.ledger.Panes {
		for _, open := range log.Turns {
			if !open.Ended && !open.isWatched {
				_ = t.end(ctx, open, time.Time{}) // The turn keeps its failure.
			}
		}
	}
}

// Turns lists a pane's turns that changed files, may have, or still run. It leaves out their prompts.
func (t *Timeline) Turns(ctx context.Context, pane string) ([]api.ChangedTurn, error) {
	return ask(ctx, t, func(context.Context) ([]api.ChangedTurn, error) {
		listed := []api.ChangedTurn{}
		for _, turn := range t.ledger.of(pane).Turns {
			if turn.Changed || !turn.Ended || turn.isLate() || turn.Failure != "" {
				listed = append(listed, turn.describe())
			}
		}
		return listed, nil
	})
}

func (t *turn) isLate() bool { return t.LateStart || t.LateEnd }

func (t *turn) describe() api.ChangedTurn {
	return api.ChangedTurn{
		ID: t.ID, StartedAt: t.StartedAt, Running: !t.Ended, Late: t.isLate(), Undone: t.Undone,
		SharedWith: append([]string{}, t.SharedWith...), BroughtInCommits: t.BroughtInCommits,
	}
}

// turnWithSnapshots finds a turn by its id or by [api.LastTurn].
func (t *Timeline) turnWithSnapshots(pane, id string) (*turn, error) {
	log := t.ledger.of(pane)
	found := log.find(id)
	if id == api.LastTurn && len(log.Turns) > 0 {
		found = log.Turns[len(log.Turns)-1]
	}
	switch {
	case found == nil && id == api.LastTurn:
		return nil, api.Errorf(api.CodeNotFound, "pane %s has had no turn in %s", pane, t.top)
	case found == nil:
		return nil, api.Errorf(api.CodeNotFound, "pane %s has no snapshots of a turn %q in %s; it has not run there, or they have expired", pane, id, t.top)
	case found.Failure != "":
		return nil, api.Errorf(api.CodeFailed, "the changes of turn %s are not known: %s", found.ID, found.Failure)
	}
	return found, nil
}
