package git

import (
	"context"
	"errors"

	"github.com/hailmux/hailmux/internal/api"
)

// Calls on the folder of a pane, wherever that pane runs.
var (
	PaneChanges = api.Method[api.PaneRef, Changes]{Name: "pane.changes"}
	PaneDiff    = api.Method[DiffParams, Patch]{Name: "pane.diff"}
)

// CodeNoRepository is the calls' error for a pane outside any repository.
const CodeNoRepository = "no_repository"

// DiffParams names one of the files that [PaneChanges] listed.
type DiffParams struct {
	Pane string `json:"pane"`
	File File   `json:"file"`
}

// Register handles the calls, given a way to find a pane's folder.
func Register(mux *api.Mux, folder func(pane string) (string, error)) {
	PaneChanges.Handle(mux, func(ctx context.Context, p api.PaneRef) (Changes, error) {
		dir, err := folder(p.Pane)
		if err != nil {
			return Changes{}, err
		}
		changes, err := Changed(ctx, dir)
		if errors.Is(err, ErrNoRepository) {
			err = api.Errorf(CodeNoRepository, "%s is %v", dir, err)
		}
		return changes, err
	})
	PaneDiff.Handle(mux, func(ctx context.Context, p DiffParams) (Patch, error) {
		dir, err := folder(p.Pane)
		if err != nil {
			return Patch{}, err
		}
		return Diff(ctx, dir, p.File)
	})
}
