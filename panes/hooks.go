package panes

import (
	"context"
	"log/slog"

	"github.com/hailmux/hailmux/internal/agent/hookrelay"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/panes/internal/pane"
)

// hook returns once the hook's effect would survive a crash.
func (m *Manager) hook(_ context.Context, hook api.HookParams) (api.HookResult, error) {
	m.drainSpool()
	result := m.takeHook(hook, false)
	if m.leaving.Load() { // the hook spools it for the next server
		return api.HookResult{}, pane.ErrLeaving
	}
	return result, nil
}

func (m *Manager) drainSpool() {
	m.draining.Lock()
	defer m.draining.Unlock()
	if !m.leaving.Load() {
		hookrelay.Drain(m.shared.Dirs, func(hook api.HookParams) { m.takeHook(hook, true) })
	}
}

func (m *Manager) takeHook(hook api.HookParams, spooled bool) api.HookResult {
	p := m.byID(hook.Pane)
	if p == nil || m.leaving.Load() || m.isFromCommandFor(hook) {
		return api.HookResult{}
	}
	result, err := p.Hook(hook, spooled)
	if err != nil {
		slog.Warn("skipped a hook payload", "pane", p.ID, "cause", err, "skipped", m.badPayloads.Add(1))
	}
	return result
}

// BadPayloads counts the hook payloads that could not be read.
func (m *Manager) BadPayloads() int { return int(m.badPayloads.Load()) }

func (m *Manager) decision(ctx context.Context, params api.DecisionParams) (string, error) {
	p, err := m.find(params.Pane)
	if err != nil {
		return "", err
	}
	return p.AwaitDecision(ctx, params.Time)
}

// enter is called by a shim that is about to become an agent.
func (m *Manager) enter(ctx context.Context, params api.EnterParams) (api.Nothing, error) {
	p := m.byID(params.Pane)
	a := m.agents().Named(params.Agent)
	if p == nil || a == nil {
		return api.Nothing{}, api.Errorf(api.CodeNotFound, "no pane %q for the agent %q", params.Pane, params.Agent)
	}
	return api.Nothing{}, p.Enter(a, rpc.PeerOf(ctx).PID, params.Args)
}
