package run

import (
	"context"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// callersLimits asks the server what the agent that has started this run may give it. Nil means anything.
func (p *printRun) callersLimits(ctx context.Context, spec api.Spec) (*api.PrintLimits, error) {
	if agent.EnvValue(spec.Env, home.EnvPane) == "" {
		return nil, nil
	}
	spec.Prompt = ""
	spec.Images = nil
	limits, err := api.LimitPrint.Call(ctx, rpc.DialerFor(p.dirs.Socket(), nil), spec)
	if api.CodeOf(err) == api.CodeRefused {
		return nil, err
	}
	// A mistake in the spec is reported as the agent starts, and a sandbox that hides the socket holds this run too.
	return limits, nil
}

// limit returns the spec within the limits, which its session then keeps.
func (p *printRun) limit(spec api.Spec, limits api.PrintLimits) api.Spec {
	p.report.warn(limits.Warning)
	mode := agent.SessionSettings{Mode: limits.Mode, Approval: limits.Approval, Reviewer: limits.Reviewer}
	p.remembered.Last = mode.Over(p.remembered.Last.WithoutMode())
	p.remembered.SafeTools = limits.SafeTools
	spec.SafeTools = limits.SafeTools
	spec.Args = limits.Args
	return spec
}
