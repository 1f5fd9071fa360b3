package panes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/panes/internal/pane"
)

// errWorktreeGone says that somebody else has removed a pane's worktree, and git's record of it too.
var errWorktreeGone = errors.New("the worktree is gone")

// closeAndRemove closes a pane and removes its worktree. Whatever can be known
// to stand in the way is found while the pane is still open.
func (m *Manager) closeAndRemove(ctx context.Context, p *pane.Pane, params api.CloseParams) error {
	if err := m.checkMayForce(ctx, params.Force); err != nil {
		return err
	}
	worktree, err := m.worktreeOf(p)
	if errors.Is(err, errWorktreeGone) {
		defer m.neverReopenIn(worktree.Path)
		return p.Close(params.Kill)
	}
	if err != nil {
		return err
	}
	if err := worktree.CheckRemovable(ctx, params.Force); err != nil {
		return api.Errorf(api.CodeRefused, "nothing was closed: %v", err)
	}
	if err := m.checkAloneIn(p, worktree); err != nil {
		return err
	}
	if err := p.Close(params.Kill); err != nil {
		return err
	}
	// This looks again, since a program may save its work as it ends.
	if err := worktree.Remove(context.WithoutCancel(ctx), params.Force); err != nil {
		return fmt.Errorf("the pane is closed, but its worktree stays: %w", err)
	}
	m.neverReopenIn(worktree.Path)
	return nil
}

func (m *Manager) checkAloneIn(p *pane.Pane, worktree git.Worktree) error {
	for _, id := range panesIn(m.currentPanes(), worktree) {
		if id != p.ID {
			return api.Errorf(api.CodeRefused, "pane %s also works in %s; close it first", id, worktree.Path)
		}
	}
	return nil
}

// currentPanes describes this machine's panes, also those that are still opening.
func (m *Manager) currentPanes() []api.Pane {
	var panes []api.Pane
	for _, p := range m.all() {
		panes = append(panes, current(p))
	}
	return panes
}

// panesIn returns the ids of the panes that work in a worktree.
func panesIn(panes []api.Pane, worktree git.Worktree) []string {
	ids := []string{}
	for _, p := range panes {
		if truepath.Within(p.Cwd, worktree.Path) {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

// madeWorktrees lists hailmux's worktrees. The panes and cwd may be in a project that has moved.
func madeWorktrees(panes []api.Pane, cwd string) []git.Worktree {
	folders := []string{cwd}
	for _, p := range panes {
		folders = append(folders, p.Cwd)
	}
	return git.Made(folders...)
}

// worktreeOf returns the worktree that a pane was opened in, in whatever state that is.
// With errWorktreeGone it has only its path.
func (m *Manager) worktreeOf(p *pane.Pane) (git.Worktree, error) {
	path := string(current(p).Worktree)
	notOurs := api.Errorf(api.CodeRefused, "pane %s has no worktree that hailmux made; close it without removing one", p.ID)
	if path == "" {
		return git.Worktree{}, notOurs
	}
	if worktree, ours := git.Owned(path); ours && truepath.Same(worktree.Path, path) {
		return worktree, nil
	}
	all := madeWorktrees(m.currentPanes(), "")
	if at := slices.IndexFunc(all, func(w git.Worktree) bool { return w.Path == path }); at >= 0 {
		return all[at], nil
	}
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return git.Worktree{}, api.Errorf(api.CodeRefused, "git does not know %s as a worktree that hailmux made; if you moved it, run `git worktree repair` in it", path)
	}
	if at := slices.IndexFunc(all, func(w git.Worktree) bool { return w.IsOrWasAt(path) }); at >= 0 {
		return git.Worktree{}, api.Errorf(api.CodeRefused, "the worktree of pane %s has moved; close the pane, and run `hailmux worktree remove %s`", p.ID, all[at].Path)
	}
	return git.Worktree{Path: path}, errWorktreeGone
}

func (m *Manager) worktreeLoss(p *pane.Pane, ctx context.Context, _ api.PaneRef) (api.WorktreeLoss, error) {
	var loss git.Loss
	var obstacle error
	worktree, err := m.worktreeOf(p)
	switch {
	case errors.Is(err, errWorktreeGone):
		err = nil
	case err == nil:
		obstacle = cmp.Or(worktree.CheckUnlocked(), m.checkAloneIn(p, worktree))
		loss, err = worktree.Loss(ctx)
	}
	result := api.WorktreeLoss{Path: worktree.Path, Lost: loss.Lost(), Kept: loss.Kept()}
	if obstacle != nil {
		result.Obstacle = obstacle.Error()
	}
	return result, err
}

func (m *Manager) listWorktrees(ctx context.Context, params api.WorktreeListParams) ([]api.WorktreeEntry, error) {
	panes := m.currentPanes()
	entries := []api.WorktreeEntry{}
	for _, worktree := range madeWorktrees(panes, params.Cwd) {
		entry := worktree.Describe(ctx)
		entry.Panes = panesIn(panes, worktree)
		entries = append(entries, entry)
	}
	slices.SortStableFunc(entries, func(a, b api.WorktreeEntry) int { return strings.Compare(a.Project, b.Project) })
	return entries, ctx.Err()
}

func listBranches(ctx context.Context, ref api.ProjectRef) (api.Branches, error) {
	dir, err := launch.Folder(ref.Cwd, agent.EnvValue(callerEnv(ctx, nil), "HOME"))
	if err != nil {
		return api.Branches{}, err
	}
	return git.Branches(ctx, dir)
}

func (m *Manager) removeWorktree(ctx context.Context, params api.WorktreeRemoveParams) (api.Nothing, error) {
	if err := m.checkMayForce(ctx, params.Force); err != nil {
		return api.Nothing{}, err
	}
	panes := m.currentPanes()
	worktree, err := namedWorktree(ctx, madeWorktrees(panes, params.Cwd), params)
	if err != nil {
		return api.Nothing{}, err
	}
	if ids := panesIn(panes, worktree); len(ids) > 0 {
		return api.Nothing{}, api.Errorf(api.CodeRefused, "pane %s works in %s; close it first, or use `hailmux close %s --remove-worktree`", ids[0], worktree.Path, ids[0])
	}
	if err := worktree.Remove(context.WithoutCancel(ctx), params.Force); err != nil {
		return api.Nothing{}, api.Errorf(api.CodeRefused, "%v", err)
	}
	m.neverReopenIn(worktree.Path)
	return api.Nothing{}, nil
}

// namedWorktree finds a worktree by its path, or by the branch that it has now. From
// inside a repository, another project's branch of the same name does not count.
func namedWorktree(ctx context.Context, all []git.Worktree, params api.WorktreeRemoveParams) (git.Worktree, error) {
	if params.Branch == "" {
		return git.Worktree{}, api.Errorf(api.CodeUsage, "%s needs a branch", api.WorktreeRemove.Name)
	}
	here, inRepository := git.Locate(params.Cwd)
	named := slices.DeleteFunc(all, func(w git.Worktree) bool {
		if filepath.IsAbs(params.Branch) {
			return !truepath.Same(w.Path, params.Branch)
		}
		return inRepository && w.Project() != here.Project || w.CheckedOut(ctx) != params.Branch
	})
	switch {
	case len(named) == 1:
		return named[0], nil
	case len(named) > 1:
		return git.Worktree{}, api.Errorf(api.CodeAmbiguous, "several worktrees match %q; give a path from `hailmux worktree list`, or run this in its project", params.Branch)
	case inRepository && !filepath.IsAbs(params.Branch):
		return git.Worktree{}, api.Errorf(api.CodeNotFound, "hailmux has no worktree on %q in %s; see `hailmux worktree list`", params.Branch, here.Project)
	}
	return git.Worktree{}, api.Errorf(api.CodeNotFound, "hailmux has no worktree %q; see `hailmux worktree list`", params.Branch)
}
