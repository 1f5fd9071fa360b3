package panes

import (
	"context"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/project"
)

func (m *Manager) followSetup(ctx context.Context, ref api.PaneRef, send func(string) error) error {
	p, err := m.find(ref.Pane)
	if err != nil {
		return err
	}
	return p.FollowSetup(ctx, send)
}

// afterSetup has a call that opened a pane wait for its worktree's set-up, unless the spec says
// not to. Such a caller gets a running program or no pane. The worktree stays for the next try.
func (m *Manager) afterSetup(ctx context.Context, spec api.Spec, opened api.Opened) (api.Opened, error) {
	p := m.byID(opened.Pane.ID)
	if spec.NoWait || opened.Existing || opened.Pane.Setup == nil || p == nil {
		return opened, nil
	}
	var last project.LastLines
	err := p.FollowSetup(ctx, last.Add)
	if err == nil {
		opened.Pane = current(p)
		return opened, nil
	}
	if !m.leaving.Load() { // The next server goes on with it.
		_ = p.Close(false)
	}
	return api.Opened{}, last.Explain(err, string(opened.Pane.Worktree))
}
