package git

import (
	"context"
	"errors"

	"github.com/hailmux/hailmux/internal/api"
)

// Register handles the calls, given a way to find a pane's folder.
func Register(mux *api.Mux, folder func(pane string) (string, error)) {
	api.PaneChanges.Handle(mux, func(ctx context.Context, p api.PaneRef) (api.Changes, error) {
		dir, err := folder(p.Pane)
		if err != nil {
			return api.Changes{}, err
		}
		changes, err := Changed(ctx, dir)
		if errors.Is(err, errNoRepository) {
			err = api.Errorf(api.CodeNoRepository, "%s is %v", dir, err)
		}
		return changes, err
	})
	api.PaneDiff.Handle(mux, func(ctx context.Context, p api.DiffParams) (api.Patch, error) {
		dir, err := folder(p.Pane)
		if err != nil {
			return api.Patch{}, err
		}
		return diffFile(ctx, dir, p.File)
	})
}
