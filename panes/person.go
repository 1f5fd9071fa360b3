package panes

import (
	"context"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
)

// requirePerson refuses a caller that runs under an agent. The server is outside every
// agent's sandbox, so it would do for one what nobody has approved.
func (m *Manager) requirePerson(ctx context.Context, act string) error {
	if m.shared.Config.Get().AgentsMayAnswer || !rpc.ByAgent(ctx) {
		return nil
	}
	return api.Errorf(api.CodeRefused, "an agent may not have hailmux %s; leave it to a person, who can also set agents_may_answer in the config", act)
}

// forPerson puts requirePerson before a handler.
func forPerson[T, P, R any](m *Manager, act string, handle func(T, context.Context, P) (R, error)) func(T, context.Context, P) (R, error) {
	return func(target T, ctx context.Context, params P) (result R, err error) {
		if err := m.requirePerson(ctx, act); err != nil {
			return result, err
		}
		return handle(target, ctx, params)
	}
}

// checkMayForce lets anybody remove a worktree as long as that loses nothing.
func (m *Manager) checkMayForce(ctx context.Context, force bool) error {
	if !force {
		return nil
	}
	return m.requirePerson(ctx, "remove a worktree by force")
}
