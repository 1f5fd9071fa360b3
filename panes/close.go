package panes

import (
	"context"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/panes/internal/pane"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// rememberedPanes bounds the closed panes that can be reopened, or give a resumed session its flags.
const rememberedPanes = 100

func (m *Manager) close(p *pane.Pane, ctx context.Context, params api.CloseParams) (api.Nothing, error) {
	if !params.RemoveWorktree {
		return api.Nothing{}, p.Close(params.Kill)
	}
	loss, err := worktreeLoss(p, ctx, api.PaneRef{})
	if err != nil {
		return api.Nothing{}, err
	}
	if len(loss.Lost) > 0 && !params.Force {
		return api.Nothing{}, api.Errorf(api.CodeRefused, "removing %s would lose %s; nothing was closed: keep that work, or add --force",
			loss.Path, strings.Join(loss.Lost, "; "))
	}
	for _, other := range m.localPanes() {
		if other.ID != p.ID && strings.HasPrefix(other.Cwd+"/", loss.Path+"/") {
			return api.Nothing{}, api.Errorf(api.CodeRefused, "pane %s also works in %s; close it first", other.ID, loss.Path)
		}
	}
	worktree, err := worktreeOf(p)
	if err != nil {
		return api.Nothing{}, err
	}
	if err := p.Close(params.Kill); err != nil {
		return api.Nothing{}, err
	}
	return api.Nothing{}, worktree.Remove(context.WithoutCancel(ctx), params.Force)
}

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
	return api.WorktreeLoss{Path: worktree.Path, Lost: append([]string{}, loss.Lines()...)}, err
}

// Remember keeps a launch for a later resume of its session. One that keeps its id can be reopened.
func (s set) Remember(record store.Pane, closed bool) {
	if closed { // somebody is at work, so nothing is shutting down
		s.updateWorkspace(func(w *store.Workspace) { w.RecentExits = nil })
	}
	if record.Ephemeral {
		return
	}
	kept := record.Lasting()
	if closed && record.Owner.PID == 0 {
		kept.ID = record.ID
	}
	s.updateClosed(func(closed []store.Pane) []store.Pane { return store.AppendLast(closed, kept, rememberedPanes) })
}

func (m *Manager) closedPanes() []store.Pane {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.closed)
}

// updateClosed replaces the list of closed panes with what change makes of a copy, and stores it.
func (m *Manager) updateClosed(change func([]store.Pane) []store.Pane) {
	m.saving.Lock()
	defer m.saving.Unlock()
	closed := change(m.closedPanes())
	m.mu.Lock()
	m.closed = closed
	m.mu.Unlock()
	_ = m.shared.Store.Write(store.ClosedName, store.ClosedVersion, closed) // a failure is a warning
}

func (m *Manager) reopen(ctx context.Context, _ api.Nothing) (api.Pane, error) {
	m.resuming.Lock()
	defer m.resuming.Unlock()
	record := m.takeClosed()
	if record.ID == "" {
		return api.Pane{}, api.Errorf(api.CodeNotFound, "no closed pane is left to reopen; look in `hailmux history`")
	}
	if p := m.holding(record.Launch.Agent, record.Session.ID); p != nil && record.Session.ID != "" {
		return current(p), nil
	}
	if !record.Session.Written {
		record.Session.ID = ""
	}
	env := launch.RestoredEnv(m.agents(), record.Launch.Env, callerEnv(ctx, nil))
	opened, err := m.add(ctx, record, pane.Start{Env: env}, layout.Placement{}, false)
	return opened.Pane, err
}

// takeClosed returns the newest closed pane that still has its id, and takes that away.
func (m *Manager) takeClosed() (taken store.Pane) {
	m.updateClosed(func(closed []store.Pane) []store.Pane {
		for i, record := range slices.Backward(closed) {
			if record.ID != "" {
				taken = record
				closed[i].ID = ""
				break
			}
		}
		return append([]store.Pane{}, closed...) // an empty list must not be stored as null
	})
	return taken
}
