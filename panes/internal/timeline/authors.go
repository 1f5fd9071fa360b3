package timeline

import (
	"context"
	"slices"
	"time"
)

// ChangedBy returns, sorted, the files that a pane's turns since a time have changed.
// A turn that ran beside another pane's does not count, since nobody knows whose its changes are.
func (t *Timeline) ChangedBy(ctx context.Context, pane string, since time.Time) ([]string, error) {
	return ask(ctx, t, func(ctx context.Context) ([]string, error) {
		log := t.ledger.Panes[pane]
		if log == nil {
			return nil, nil
		}
		var paths []string
		for _, turn := range log.Turns {
			if !turn.Changed || turn.Undone || len(turn.SharedWith) > 0 || turn.StartedAt.Before(since) {
				continue
			}
			if err := t.listPaths(ctx, turn); err != nil {
				return nil, err
			}
			paths = append(paths, turn.paths...)
		}
		slices.Sort(paths)
		return slices.Compact(paths), nil
	})
}

// listPaths compares a turn's snapshots, once.
func (t *Timeline) listPaths(ctx context.Context, ended *turn) error {
	if ended.paths != nil {
		return nil
	}
	start, err := t.store.Load(ctx, ended.Start)
	if err != nil {
		return err
	}
	end, err := t.store.Load(ctx, ended.End)
	if err != nil {
		return err
	}
	files, _, err := t.store.Compare(ctx, start, end)
	if err != nil {
		return err
	}
	ended.paths = []string{}
	for _, file := range files {
		ended.paths = append(ended.paths, file.Path)
	}
	return nil
}
