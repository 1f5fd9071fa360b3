package history

import (
	"context"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/vault"
)

// Fork implements the call [api.HistoryFork].
func (s *Service) Fork(ctx context.Context, p api.ForkParams) (api.Opened, error) {
	fork, err := s.PrepareFork(ctx, p)
	if err != nil {
		return api.Opened{}, err
	}
	return api.OpenFork.Call(ctx, s.Server, fork)
}

// PrepareFork readies a session to be forked, and returns the spec that does it.
func (s *Service) PrepareFork(ctx context.Context, p api.ForkParams) (api.ForkSpec, error) {
	point, err := s.forkPoint(ctx, p.PromptRef)
	if err != nil {
		return api.ForkSpec{}, err
	}
	p.Spec.Fork = true
	spec, _, err := s.Prepare(ctx, api.ResumeParams{SessionRef: p.SessionRef, Spec: p.Spec})
	return api.ForkSpec{Point: point, Offer: p.Offer, Spec: spec}, err
}

// PlanFork implements the call [api.HistoryPlanFork].
func (s *Service) PlanFork(ctx context.Context, p api.PromptRef) (api.ForkPlan, error) {
	point, err := s.forkPoint(ctx, p)
	if err != nil {
		return api.ForkPlan{}, err
	}
	_, err = api.CheckForkFiles.Call(ctx, s.Server, point)
	if api.CodeOf(err) == api.CodeRefused {
		return api.ForkPlan{NoFiles: api.NullString(err.Error())}, nil
	}
	return api.ForkPlan{}, err
}

func (s *Service) forkPoint(ctx context.Context, p api.PromptRef) (api.ForkPoint, error) {
	if _, err := s.CatchUp(ctx, p.ID); err != nil {
		return api.ForkPoint{}, err
	}
	session, err := s.Vault().ResumeInfo(ctx, vaultRef(p.SessionRef))
	if err != nil {
		return api.ForkPoint{}, err
	}
	isOpen := runningPane(s.listPanes(ctx), session.Agent, session.ID) != ""
	return s.Vault().ForkPoint(ctx, vault.Ref{Agent: session.Agent, ID: session.ID}, p.Before, isOpen)
}
