package panes

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/panes/internal/pane"
)

// worktree returns the pane's checkout, if that is a worktree that hailmux made.
func (l *lander) worktree() (git.Worktree, error) {
	worktree, ours := git.Owned(l.owner.Top)
	if !ours {
		return worktree, api.Errorf(api.CodeRefused, "%s is no worktree that hailmux made, so it cannot be removed; merge without closing", l.owner.Top)
	}
	return worktree, nil
}

func (l *lander) panesHere() (here []*pane.Pane) {
	for _, p := range l.m.all() {
		if p == l.pane || truepath.Within(current(p).Cwd, l.owner.Top) {
			here = append(here, p)
		}
	}
	return here
}

// checkClosable says why the worktree would stay once its files are committed and merged.
func (l *lander) checkClosable(ctx context.Context) error {
	worktree, err := l.worktree()
	if err != nil {
		return err
	}
	if worktree.State() == api.WorktreeLocked {
		return errors.New("it is locked")
	}
	for _, p := range l.panesHere() {
		if info := p.Snapshot().Info; info.Queued > 0 {
			return fmt.Errorf("%s has prompts queued", info.Name)
		}
	}
	loss, err := worktree.Loss(ctx)
	loss.Uncommitted = nil
	if err == nil && !loss.None() {
		return fmt.Errorf("removing it would lose %s", strings.Join(loss.Lost(), "; "))
	}
	return err
}

// closeWorktree closes the panes of a merged worktree and removes it, unless that would lose something.
func (l *lander) closeWorktree(ctx context.Context) (closed []string, err error) {
	closed = []string{}
	worktree, err := l.worktree()
	if err != nil {
		return closed, err
	}
	if err := l.m.checkAtRest(l.owner.Top); err != nil {
		return closed, err
	}
	if err := l.checkClosable(ctx); err != nil {
		return closed, err
	}
	for _, p := range l.panesHere() {
		if err := p.Close(false); err != nil {
			return closed, err
		}
		closed = append(closed, p.ID)
	}
	// This looks again, since a program may save its work as it ends.
	if err := worktree.Remove(ctx, false); err != nil {
		return closed, err
	}
	l.m.neverReopenIn(worktree.Path)
	return closed, nil
}
