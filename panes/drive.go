package panes

import (
	"context"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/panes/internal/pane"
	"github.com/hailmux/hailmux/panes/internal/rights"
)

// paneHandler handles a call on one pane.
type paneHandler[P, R any] = func(*pane.Pane, context.Context, P) (R, error)

// mayDrive refuses an agent that would set a pane with more rights to work. It
// also reports whether the caller is an agent with limits.
func (m *Manager) mayDrive(ctx context.Context, p *pane.Pane) (isLimited bool, err error) {
	caller, err := m.callingAgent(ctx)
	if err != nil || caller == nil || caller.limits == nil {
		return false, err
	}
	p.CatchUp()
	return true, caller.limits.MayDrive(p.Snapshot().Record)
}

// driving puts mayDrive before a handler that gives a pane work or starts its program.
func driving[P, R any](m *Manager, handle paneHandler[P, R]) paneHandler[P, R] {
	return func(p *pane.Pane, ctx context.Context, params P) (result R, err error) {
		if _, err := m.mayDrive(ctx, p); err != nil {
			return result, err
		}
		return handle(p, ctx, params)
	}
}

// pressing is driving for keys, which can do more in an agent than a prompt can.
func pressing[P, R any](m *Manager, handle paneHandler[P, R]) paneHandler[P, R] {
	return func(p *pane.Pane, ctx context.Context, params P) (result R, err error) {
		isLimited, err := m.mayDrive(ctx, p)
		info := p.Snapshot().Info
		mayAnswer := m.shared.Config.Get().AgentsMayAnswer
		switch {
		case info.Question != nil && mayAnswer:
		case info.Agent != "" && isLimited && !mayAnswer:
			return result, api.Errorf(api.CodeRefused, "an agent may not answer or press keys in pane %s, since keys can also change a mode or run a command; "+
				"use `hailmux send`, or leave it to a person, who can also set agents_may_answer in the config", p.ID)
		case err != nil:
			return result, err
		}
		return handle(p, ctx, params)
	}
}

// keys lets anybody press Ctrl+C, which does no more than an interrupt or a close.
func (m *Manager) keys(p *pane.Pane, ctx context.Context, params api.KeysParams) (api.Nothing, error) {
	isOtherKey := func(name string) bool { return name != "C-c" }
	if !params.Literal && !slices.ContainsFunc(params.Keys, isOtherKey) {
		return p.Keys(ctx, params)
	}
	return pressing(m, (*pane.Pane).Keys)(p, ctx, params)
}

func (m *Manager) send(p *pane.Pane, ctx context.Context, params api.SendParams) (api.Turn, error) {
	isLimited, err := m.mayDrive(ctx, p)
	if err != nil {
		return api.Turn{}, err
	}
	if !isLimited {
		return p.Send(ctx, params)
	}
	if a := m.agents().Named(p.Snapshot().Record.Agent()); params.Command && (a == nil || !a.Keys.IsHarmless(params.Text)) {
		if err := m.requirePerson(ctx, "give an agent a command, which can change its mode or run unchecked"); err != nil {
			return api.Turn{}, err
		}
	}
	return p.SendToAgent(ctx, params) // The agent may exit meanwhile, and leave a shell.
}

// queue lets anybody look at a queue or empty it. To resume one also accepts a mode that held it.
func (m *Manager) queue(p *pane.Pane, ctx context.Context, params api.QueueParams) ([]api.Turn, error) {
	if params.Action != api.QueueResume {
		return p.Queue(ctx, params)
	}
	isLimited, err := m.mayDrive(ctx, p)
	if err == nil && isLimited && p.Snapshot().Info.WaitsFor != "" {
		err = rights.Refusal("pane %s waits for a person", p.ID)
	}
	if err != nil {
		return nil, err
	}
	return p.Queue(ctx, params)
}

func (m *Manager) restart(p *pane.Pane, ctx context.Context, params api.RestartParams) (api.Pane, error) {
	isLimited, err := m.mayDrive(ctx, p)
	if err == nil && isLimited && params.CurrentEnv {
		err = rights.Refusal("another environment can name other settings or programs")
	}
	if err != nil {
		return api.Pane{}, err
	}
	err = p.Restart(rpc.PeerOf(ctx).Env, params)
	return current(p), err
}
