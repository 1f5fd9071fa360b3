package pane

import (
	"context"
	"fmt"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/panes/internal/timeline"
)

// onTimeline asks the timeline of the checkout that the pane works in now.
func onTimeline[R any](p *Pane, ask func(*timeline.Timeline) (R, error)) (R, error) {
	c, err := p.Checkout()
	if err != nil {
		var none R
		return none, err
	}
	return ask(c.Timeline)
}

// Changes lists the changed files of a scope.
func (p *Pane) Changes(ctx context.Context, params api.ChangesParams) (api.Changes, error) {
	known := []api.Since{"", api.SinceSession, api.SinceReview, api.SinceHead, api.SinceBase, api.SinceAuto}
	if !slices.Contains(known, params.Since) {
		return api.Changes{}, api.Errorf(api.CodeUsage, "changes count since session, review, head or base, not %q", params.Since)
	}
	if params.Turn != "" && params.Since != "" {
		return api.Changes{}, api.Errorf(api.CodeUsage, "changes are those of a turn, or count since something, but not both")
	}
	params.Pane = p.ID
	changes, err := onTimeline(p, func(t *timeline.Timeline) (api.Changes, error) { return t.Changes(ctx, params) })
	if changes.Turn != nil {
		p.do(func() { p.addPrompt(changes.Turn) })
	}
	return changes, err
}

// ChangedTurns lists the turns that changed files.
func (p *Pane) ChangedTurns(ctx context.Context, _ api.PaneRef) ([]api.ChangedTurn, error) {
	turns, err := onTimeline(p, func(t *timeline.Timeline) ([]api.ChangedTurn, error) { return t.Turns(ctx, p.ID) })
	p.do(func() {
		for i := range turns {
			p.addPrompt(&turns[i])
		}
	})
	return turns, err
}

// addPrompt runs on the loop. Only the conversation has prompts, so that erasing them has one place to look.
func (p *Pane) addPrompt(changed *api.ChangedTurn) {
	if turn, err := p.talk.Turn(changed.ID); err == nil {
		changed.Prompt = turn.Prompt
	}
}

// Diff returns the lines of one changed file.
func (p *Pane) Diff(ctx context.Context, params api.DiffParams) (api.Patch, error) {
	params.Pane = p.ID
	return onTimeline(p, func(t *timeline.Timeline) (api.Patch, error) { return t.Patch(ctx, params) })
}

// MarkViewed sets or clears the mark on a changed file.
func (p *Pane) MarkViewed(ctx context.Context, params api.ViewedParams) (api.Nothing, error) {
	params.Pane = p.ID
	return onTimeline(p, func(t *timeline.Timeline) (api.Nothing, error) { return t.MarkViewed(ctx, params) })
}

// MarkReviewed notes how far the pane's changes have been reviewed.
func (p *Pane) MarkReviewed(ctx context.Context, params api.ReviewedParams) (api.Nothing, error) {
	params.Pane = p.ID
	return api.Nothing{}, p.DealWithTurn(func() error {
		_, err := onTimeline(p, func(t *timeline.Timeline) (api.Nothing, error) { return t.MarkReviewed(ctx, params) })
		return err
	})
}

// Undo puts back the files that a turn changed.
func (p *Pane) Undo(ctx context.Context, params api.UndoParams) (api.Restored, error) {
	params.Pane = p.ID
	return p.restoreFiles(ctx, "undid the edits that one of your earlier turns made to", func(t *timeline.Timeline, folder string) (api.Restored, error) {
		return t.Undo(ctx, params, folder)
	})
}

// Revert puts back one hunk.
func (p *Pane) Revert(ctx context.Context, params api.RevertParams) (api.Restored, error) {
	params.Pane = p.ID
	return p.restoreFiles(ctx, "reverted part of the changes to", func(t *timeline.Timeline, folder string) (api.Restored, error) {
		return t.Revert(ctx, params, folder)
	})
}

// CanUndo fails as [Pane.Undo] would.
func (p *Pane) CanUndo(ctx context.Context, params api.UndoParams) (api.Nothing, error) {
	params.Pane = p.ID
	return onTimeline(p, func(t *timeline.Timeline) (api.Nothing, error) { return api.Nothing{}, t.CanUndo(ctx, params) })
}

// CanRevert fails as [Pane.Revert] would.
func (p *Pane) CanRevert(ctx context.Context, params api.RevertParams) (api.Nothing, error) {
	return onTimeline(p, func(t *timeline.Timeline) (api.Nothing, error) { return api.Nothing{}, t.CanRevert(ctx, params) })
}

// Redo reverses the last undo or revert.
func (p *Pane) Redo(ctx context.Context, params api.RedoParams) (api.Restored, error) {
	params.Pane = p.ID
	return p.restoreFiles(ctx, "brought back the undone edits to", func(t *timeline.Timeline, folder string) (api.Restored, error) {
		return t.Redo(ctx, params, folder)
	})
}

// restoreFiles changes the checkout, and has the agent told what the user did to which files.
func (p *Pane) restoreFiles(ctx context.Context, did string, restore func(*timeline.Timeline, string) (api.Restored, error)) (restored api.Restored, err error) {
	c, err := p.Checkout()
	if err != nil {
		return restored, err
	}
	err = c.Change(ctx, func() (err error) {
		restored, err = restore(c.Timeline, p.Snapshot().Info.Cwd)
		return err
	})
	if err != nil || len(restored.Files) == 0 || p.Snapshot().Info.Agent == "" {
		return restored, err
	}
	notice := fmt.Sprintf("Note from hailmux: the user %s %s. Read a file again before you rely on it.", did, plain.List(restored.Files))
	p.do(func() { p.talk.Tell(notice) })
	p.flush()
	return restored, nil
}
