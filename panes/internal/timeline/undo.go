package timeline

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git/snapshot"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// fileClockStep is how far the coarsest file systems round a file's time down.
const fileClockStep = 2 * time.Second

// Undo puts back the files that a turn changed. The folder inUse stays even if it is left empty.
func (t *Timeline) Undo(ctx context.Context, params api.UndoParams, inUse string) (api.Restored, error) {
	return t.askAtRest(ctx, func(ctx context.Context) (api.Restored, error) {
		plan, err := t.planUndo(ctx, params)
		if err != nil {
			return api.Restored{}, err
		}
		return t.applyReversibly(ctx, t.ledger.of(params.Pane), plan, params.Force, inUse)
	})
}

// CanUndo fails as [Timeline.Undo] would, and changes no file.
func (t *Timeline) CanUndo(ctx context.Context, params api.UndoParams) error {
	_, err := t.askAtRest(ctx, func(ctx context.Context) (api.Restored, error) {
		_, err := t.planUndo(ctx, params)
		return api.Restored{}, err
	})
	return err
}

func (t *Timeline) planUndo(ctx context.Context, params api.UndoParams) (*snapshot.Plan, error) {
	turn, err := t.turnToUndo(params)
	if err != nil {
		return nil, err
	}
	plan, err := t.plan(ctx, turn.End, turn.Start, params.Force)
	if api.CodeOf(err) == api.CodeConflict {
		err = fmt.Errorf("turn %s was not undone: %w; --force sets those edits aside, and redo brings them back", turn.ID, err)
	}
	if err != nil {
		return nil, err
	}
	if movedIn := plan.RemovesOlder(turn.StartedAt.Add(-fileClockStep)); len(movedIn) > 0 && !params.Force {
		return nil, api.FilesErrorf(api.CodeRefused, movedIn, "turn %s was not undone: %s is older than the turn, which may have moved the only copy here; "+
			"move that away; or use --force, and redo brings it back", turn.ID, plain.List(movedIn))
	}
	plan.Turn = api.NullString(turn.ID)
	return plan, nil
}

// CanRevert fails as [Timeline.Revert] would, and changes no file.
func (t *Timeline) CanRevert(ctx context.Context, params api.RevertParams) error {
	_, err := t.askAtRest(ctx, func(ctx context.Context) (api.Restored, error) {
		_, err := t.store.PlanHunk(ctx, params.File, params.Hunk)
		return api.Restored{}, err
	})
	return err
}

// Revert puts back one hunk of a file.
func (t *Timeline) Revert(ctx context.Context, params api.RevertParams, inUse string) (api.Restored, error) {
	return t.askAtRest(ctx, func(ctx context.Context) (api.Restored, error) {
		plan, err := t.store.PlanHunk(ctx, params.File, params.Hunk)
		if err != nil {
			return api.Restored{}, err
		}
		if len(plan.Files) == 0 { // It was reverted before, and redo should reverse that.
			return plan.Restored, nil
		}
		return t.applyReversibly(ctx, t.ledger.of(params.Pane), plan, false, inUse)
	})
}

// Redo reverses a pane's last undo or revert. If it has none, that is the last
// forced undo of a pane that was closed.
func (t *Timeline) Redo(ctx context.Context, params api.RedoParams, inUse string) (api.Restored, error) {
	return t.askAtRest(ctx, func(ctx context.Context) (api.Restored, error) {
		log := t.ledger.of(params.Pane)
		if len(log.Restores) == 0 {
			log = t.ledger.Panes[closedPanes]
		}
		if log == nil || len(log.Restores) == 0 {
			return api.Restored{}, api.Errorf(api.CodeNotFound, "pane %s has nothing to redo in %s", params.Pane, t.top)
		}
		last := log.Restores[len(log.Restores)-1]
		plan, err := t.plan(ctx, last.After, last.Before, params.Force)
		if api.CodeOf(err) == api.CodeConflict {
			err = fmt.Errorf("nothing was redone: %w; --force sets those edits aside, and another redo brings them back", err)
		}
		if err != nil {
			return api.Restored{}, err
		}
		plan.Turn = api.NullString(last.Turn)
		if len(plan.Forced) > 0 { // Both sets of edits must stay within reach.
			return t.applyReversibly(ctx, log, plan, true, inUse)
		}
		if err := t.store.Apply(ctx, plan, inUse); err != nil {
			return api.Restored{}, err
		}
		log.dropLastRestore()
		t.set.trouble(t.save()) // The files are back, whatever comes of this.
		return plan.Restored, nil
	})
}

// askAtRest refuses while a turn runs in the checkout. A caller always learns what
// came of it, since the agent must be told. No turn can begin meanwhile, unless a person types it.
func (t *Timeline) askAtRest(caller context.Context, work func(context.Context) (api.Restored, error)) (api.Restored, error) {
	return ask(context.WithoutCancel(caller), t, func(ctx context.Context) (api.Restored, error) {
		if busy := slices.Sorted(maps.Keys(t.ledger.running())); len(busy) > 0 {
			return api.Restored{}, api.Errorf(api.CodeRefused, "a turn is running in %s, in this checkout; wait for it, or interrupt it", listPanes(busy))
		}
		if err := caller.Err(); err != nil {
			return api.Restored{}, err
		}
		t.ledger.UsedAt = time.Now()
		return work(ctx)
	})
}

func (t *Timeline) turnToUndo(params api.UndoParams) (*turn, error) {
	id := params.Turn
	if id == "" {
		id = t.ledger.of(params.Pane).lastToUndo()
	}
	if id == "" {
		return nil, api.Errorf(api.CodeNotFound, "pane %s has no turn to undo: none that is kept has changed a file in %s", params.Pane, t.top)
	}
	turn, err := t.turnWithSnapshots(params.Pane, id)
	switch {
	case err != nil:
		return nil, err
	case turn.Undone:
		return nil, api.Errorf(api.CodeRefused, "turn %s is undone already", turn.ID)
	case !turn.Changed && turn.LateStart:
		return nil, api.Errorf(api.CodeRefused, "turn %s cannot be undone: its first snapshot came after its edits", turn.ID)
	case !turn.Changed:
		return nil, api.Errorf(api.CodeRefused, "turn %s changed no file", turn.ID)
	case params.Force:
		return turn, nil
	case len(turn.SharedWith) > 0:
		return nil, api.Errorf(api.CodeRefused, "turn %s ran beside a turn of %s, whose edits would be undone too; see `hailmux changes %s --turn %[1]s`, and use --force",
			turn.ID, listPanes(turn.SharedWith), params.Pane)
	case turn.BroughtInCommits:
		return nil, api.Errorf(api.CodeRefused, "turn %s brought in other commits, and an undo would have the next commit revert their work; take them out with git; or use --force", turn.ID)
	case turn.isLate():
		return nil, api.Errorf(api.CodeRefused, "a snapshot of turn %s came late, so it may lack some of the turn's edits or hold later ones; see `hailmux changes %s --turn %[1]s`, and use --force",
			turn.ID, params.Pane)
	}
	return turn, nil
}

func listPanes(ids []string) string { return "pane " + strings.Join(ids, " and pane ") }

// lastToUndo does not pass over a turn that may have changed files, or the one before would be undone in its place.
func (l *paneLog) lastToUndo() string {
	for _, t := range slices.Backward(l.Turns) {
		if !t.Undone && (t.Changed || t.LateStart || t.Failure != "") {
			return t.ID
		}
	}
	return ""
}

func (t *Timeline) plan(ctx context.Context, fromID, toID snapshot.ID, force bool) (*snapshot.Plan, error) {
	from, err := t.store.Load(ctx, fromID)
	if err != nil {
		return nil, err
	}
	to, err := t.store.Load(ctx, toID)
	if err != nil {
		return nil, err
	}
	return t.store.Plan(ctx, from, to, force)
}

// applyReversibly changes no file until the way back is on the disk.
func (t *Timeline) applyReversibly(ctx context.Context, log *paneLog, plan *snapshot.Plan, forced bool, inUse string) (api.Restored, error) {
	entry := &restore{Turn: string(plan.Turn), At: time.Now(), Before: plan.Before.ID, After: plan.After.ID, Forced: forced}
	log.Restores = appendLast(log.Restores, entry, maxRestores)
	log.flipUndone(entry.Turn)
	synced := t.file
	synced.Unsynced = false
	err := synced.Write(t.ledger)
	if err == nil {
		err = t.store.Apply(ctx, plan, inUse)
	}
	if err == nil {
		return plan.Restored, nil
	}
	if !errors.Is(err, snapshot.ErrHalfDone) {
		log.dropLastRestore()
		_ = t.save() // Otherwise a later server has a redo that changes nothing.
	}
	return api.Restored{}, err
}

func (l *paneLog) dropLastRestore() {
	last := l.Restores[len(l.Restores)-1]
	l.Restores = l.Restores[:len(l.Restores)-1]
	l.flipUndone(last.Turn)
}

// flipUndone notes that a turn's edits have gone, or have come back.
func (l *paneLog) flipUndone(id string) {
	if turn := l.find(id); turn != nil {
		turn.Undone = !turn.Undone
	}
}
