package panes

import (
	"context"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/pane"
)

func (m *Manager) sendFailure(p *pane.Pane, ctx context.Context, params api.SendFailureParams) (api.Turn, error) {
	failure, err := p.Failure(ctx, api.PaneRef{})
	if err != nil {
		return api.Turn{}, err
	}
	if failure == nil {
		return api.Turn{}, api.Errorf(api.CodeRefused, "no command has failed in %s", p.Snapshot().Info.Name)
	}
	if params.To == "" {
		if params.To, err = m.agentFor(p); err != nil {
			return api.Turn{}, err
		}
	}
	to, err := m.find(params.To)
	if err != nil {
		return api.Turn{}, err
	}
	if _, err := m.mayDrive(ctx, to); err != nil {
		return api.Turn{}, err
	}
	return p.SendFailure(ctx, failure, to)
}

// agentFor returns the id of the one agent that a pane's failure is clearly for.
func (m *Manager) agentFor(p *pane.Pane) (string, error) {
	failed := current(p)
	agents, isClear := api.AgentsFor(failed, m.localPanes())
	if len(agents) == 0 {
		return "", api.Errorf(api.CodeRefused, "there is no agent to give the failure of %s to; start one", failed.Name)
	}
	if !isClear {
		return "", api.Errorf(api.CodeAmbiguous, "name the agent that gets the failure of %s: %s", failed.Name, candidates(agents))
	}
	return agents[0].ID, nil
}
