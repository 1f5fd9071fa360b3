package panes

import (
	"context"
	"fmt"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/panes/internal/pane"
)

// closeAndRemove closes a pane and removes its worktree. Whatever can be known
// to stand in the way is found while the pane is still open.
func (m *Manager) closeAndRemove(ctx context.Context, p *pane.Pane, params api.CloseParams) error {
	worktree, err := worktreeOf(p)
	if err != nil {
		return err
	}
	if err := worktree.CheckRemovable(ctx, params.Force); err != nil {
		return api.Errorf(api.CodeRefused, "nothing was closed: %v", err)
	}
	for _, other := range m.all() {
		if other != p && isWithin(current(other).Cwd, worktree.Path) {
			return api.Errorf(api.CodeRefused, "pane %s also works in %s; close it first", other.ID, worktree.Path)
		}
	}
	if err := p.Close(params.Kill); err != nil {
		return err
	}
	// This looks again, since a program may save its work as it ends.
	if err := worktree.Remove(context.WithoutCancel(ctx), params.Force); err != nil {
		return fmt.Errorf("the pane is closed, and `hailmux reopen` brings it back, but its worktree stays: %w", err)
	}
	m.neverReopenIn(worktree.Path)
	return nil
}

func isWithin(path, dir string) bool { return strings.HasPrefix(path+"/", dir+"/") }

func worktreeOf(p *pane.Pane) (git.Worktree, error) {
	if path := p.Snapshot().Record.Launch.Worktree; path != "" {
		if worktree, ours := git.Owned(path); ours {
			return worktree, nil
		}
	}
	return git.Worktree{}, api.Errorf(api.CodeRefused, "pane %s has no worktree that hailmux made; close it without removing one", p.ID)
}

func worktreeLoss(p *pane.Pane, ctx context.Context, _ api.PaneRef) (api.WorktreeLoss, error) {
	worktree, err := worktreeOf(p)
	if err != nil {
		return api.WorktreeLoss{}, err
	}
	loss, err := worktree.Loss(ctx)
	return api.WorktreeLoss{Path: worktree.Path, Lost: loss.Lost(), Kept: loss.Kept()}, err
}
