package panes

import (
	"context"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git/landing"
	"github.com/hailmux/hailmux/internal/project"
	"github.com/hailmux/hailmux/panes/internal/checkout"
	"github.com/hailmux/hailmux/panes/internal/pane"
)

func (m *Manager) registerLanding(mux *api.Mux) {
	onLanding(m, mux, api.PlanLanding, (*lander).plan)
	onLanding(m, mux, api.Commit, forPerson(m, "commit", dealingWithTurn((*lander).commit)))
	onLanding(m, mux, api.Sync, forPerson(m, "sync a branch", (*lander).sync))
	onLanding(m, mux, api.Merge, forPerson(m, "merge", dealingWithTurn((*lander).merge)))
	onLanding(m, mux, api.AskAgent, (*lander).ask)
	onLanding(m, mux, api.OpenPR, forPerson(m, "push a branch", dealingWithTurn((*lander).openPR)))
	onLanding(m, mux, api.RefreshPR, (*lander).refreshPR)
	onLanding(m, mux, api.SendPRCheck, (*lander).sendPRCheck)
}

// lander serves one call on the work in a pane's checkout.
type lander struct {
	m     *Manager
	pane  *pane.Pane
	owner *checkout.Checkout
	files *landing.Checkout
}

// onLanding handles a call with a lander. The call is stopped if the pane closes.
func onLanding[P, R any](m *Manager, mux *api.Mux, method api.Method[P, R], handle func(*lander, context.Context, P) (R, error)) {
	onPane(m, mux, method, func(p *pane.Pane, ctx context.Context, params P) (result R, err error) {
		l := &lander{m: m, pane: p}
		if l.owner, err = p.Checkout(); err != nil {
			return result, err
		}
		if l.files, err = landing.Open(l.owner.Top, p.UserEnv(ctx)); err != nil {
			return result, err
		}
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		stop := context.AfterFunc(p.Active(), func() { cancel(context.Cause(p.Active())) })
		defer stop()
		return handle(l, ctx, params)
	})
}

// checkAtRest fails if an agent's turn runs in a checkout.
func (m *Manager) checkAtRest(top string) error {
	for _, p := range m.all() {
		if !p.IsInTurn() {
			continue
		}
		if there, err := p.Checkout(); err == nil && there.Top == top {
			return api.Errorf(api.CodeBusy, "the agent %s is in the middle of a turn in %s; wait for it, or interrupt it", p.Snapshot().Info.Name, top)
		}
	}
	return nil
}

// changeAtRest changes a checkout in which no turn runs, and lets no queued one begin meanwhile.
func (m *Manager) changeAtRest(ctx context.Context, top string, change func() error) error {
	if err := m.checkAtRest(top); err != nil { // A prompt that is due now goes first.
		return err
	}
	return m.shared.Checkouts.ChangeAt(ctx, top, func() error {
		release := m.shared.Checkouts.Hold(top)
		defer release()
		if err := m.checkAtRest(top); err != nil {
			return err
		}
		return change()
	})
}

// change is changeAtRest for the pane's checkout. It keeps a hook's refusal for the agent.
func (l *lander) change(ctx context.Context, change func() error) error {
	return l.m.changeAtRest(ctx, l.owner.Top, func() error {
		if err := l.files.Recover(ctx); err != nil {
			return err
		}
		l.owner.SetRefusal("")
		err := change()
		if api.CodeOf(err) == api.CodeHookFailed {
			l.owner.SetRefusal(err.Error())
		}
		return err
	})
}

func (l *lander) commit(ctx context.Context, params api.CommitParams) (result api.Committed, err error) {
	err = l.change(ctx, func() error {
		commit, err := l.files.Commit(ctx, params.Message)
		result.Commit = api.NullString(commit)
		return err
	})
	return result, err
}

func (l *lander) sync(ctx context.Context, params api.SyncParams) (result api.Synced, err error) {
	err = l.change(ctx, func() (err error) {
		result, err = l.files.Sync(ctx, params.KeepConflicts)
		return err
	})
	return result, err
}

func (l *lander) merge(ctx context.Context, params api.MergeParams) (result api.Merged, err error) {
	if params.Close {
		if _, err := l.worktree(); err != nil {
			return result, err
		}
	}
	if _, err := project.Check(l.m.shared.Dirs, l.owner.Project); !params.NoCheck && err != nil && api.CodeOf(err) != api.CodeNoCheck {
		return result, err
	}
	if err := l.m.checkAtRest(l.owner.Top); err != nil {
		return result, err
	}
	spec := landing.MergeSpec{Squash: params.Squash, Message: params.Message, Guard: mergeGuard{l, params.NoCheck}}
	merge := func() (err error) {
		result, err = l.files.Merge(ctx, spec)
		result.Closed = []string{}
		if err != nil || !params.Close {
			return err
		}
		if result.Closed, err = l.closeWorktree(context.WithoutCancel(ctx)); err != nil {
			result.Kept = api.NullString(err.Error())
		}
		return nil
	}
	err = l.owner.QueueMerge(ctx, func() error { return l.change(ctx, merge) })
	return result, err
}

// mergeGuard is a [landing.Guard].
type mergeGuard struct {
	*lander
	noCheck bool
}

func (g mergeGuard) Check(ctx context.Context) error {
	if g.noCheck {
		return nil
	}
	if now, err := g.pane.Checkout(); err != nil || now != g.owner {
		return api.Errorf(api.CodeRefused, "the pane has left %s, so nothing was merged", g.owner.Top)
	}
	return g.pane.RequireCheck(ctx)
}

func (g mergeGuard) AtRest() error { return g.m.checkAtRest(g.owner.Top) }

func (g mergeGuard) InBase(ctx context.Context, top string, change func() error) error {
	return g.m.changeAtRest(ctx, top, change)
}

func (l *lander) plan(ctx context.Context, _ api.PaneRef) (api.LandingPlan, error) {
	plan, err := l.files.Plan(ctx)
	if err != nil && api.CodeOf(err) == api.CodeFailed {
		return api.LandingPlan{}, err
	}
	result := api.LandingPlan{
		Branch: api.NullString(plan.Branch), Base: api.NullString(plan.Base), Ahead: plan.Ahead, Behind: plan.Behind,
		Uncommitted: len(plan.Uncommitted), Empty: plan.IsEmpty, Obstacles: []api.Error{},
		Conflicts: append([]string{}, plan.Conflicts[:min(len(plan.Conflicts), api.MaxWorkFiles)]...),
	}
	obstacles := []error{l.m.checkAtRest(l.owner.Top), err, plan.Obstacle}
	if plan.BaseCheckout != "" {
		if busy := l.m.checkAtRest(plan.BaseCheckout); busy != nil {
			obstacles = append(obstacles, api.Errorf(api.CodeInTheWay, "%v", busy))
		}
	}
	for _, obstacle := range obstacles {
		if obstacle != nil {
			result.Obstacles = append(result.Obstacles, api.Error{Code: api.CodeOf(obstacle), Message: obstacle.Error()})
		}
	}
	_, noCheck := project.Check(l.m.shared.Dirs, l.owner.Project)
	result.HasCheck = api.CodeOf(noCheck) != api.CodeNoCheck
	if err != nil {
		return result, nil
	}
	if remote, err := l.files.Remote(ctx, plan.Branch); err == nil {
		result.Remote = api.NullString(remote)
	}
	if err := l.checkClosable(ctx); err != nil {
		result.Kept = api.NullString(err.Error())
	}
	summary, err := l.files.Summary(ctx)
	result.Message = api.NullString(summary)
	return result, err
}
