package panes

import (
	"context"
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/panes/internal/pane"
	"github.com/hailmux/hailmux/panes/internal/rights"
	"github.com/hailmux/hailmux/panes/internal/store"
)

const (
	// maxDepth is how many agents may stand above a pane.
	maxDepth = 3
	// maxFamily is how many panes may be open below one that a person opened.
	maxFamily = 16
)

// agentCaller is an agent that makes a call. Nil stands for a person or their script.
type agentCaller struct {
	settings *config.Config
	// record is its pane's. It has no ID for a check, and for an agent on another machine.
	record store.Pane
	// limits is nil if no pane can have more rights than it has, or the config allows that.
	limits *rights.Holder
}

// callingAgent returns the agent that a call comes from, or nil. It refuses one whose rights are unknown.
func (m *Manager) callingAgent(ctx context.Context) (*agentCaller, error) {
	if !rpc.ByAgent(ctx) {
		return nil, nil
	}
	caller := &agentCaller{settings: m.shared.Config.Get()}
	if p := m.agentAbove(proc.Ancestors(rpc.PeerOf(ctx).PID)); p != nil {
		p.CatchUp()
		caller.record = p.Snapshot().Record
	}
	if caller.settings.AgentsMayEscalate {
		return caller, nil
	}
	if caller.record.ID == "" {
		return nil, rights.Refusal("the caller is a check or an agent on another machine, whose rights are not known here")
	}
	if holder := rights.Of(caller.settings, caller.record, m.records()); holder != nil && holder.IsLimited() {
		caller.limits = holder
	}
	return caller, nil
}

// adopt puts a new pane below the caller, with no more rights than that has.
func (c *agentCaller) adopt(record *store.Pane, first *pane.Start) (warnings []string, err error) {
	if c == nil || c.record.ID == "" {
		return nil, nil
	}
	record.Parent = c.record.ID
	record.Above = append(slices.Clone(c.record.Above), c.record.ID)
	if len(record.Above) > maxDepth {
		return nil, api.Errorf(api.CodeRefused, "agents may open panes %d levels deep, and pane %s is on the last; do the work there", maxDepth, c.record.ID)
	}
	if c.limits == nil {
		c.passOnPath(&record.Launch)
		return nil, nil
	}
	if first.RecordIn != "" {
		return nil, rights.Refusal("a recording would be written outside this agent's checks")
	}
	warning, err := c.limits.Limit(record, first.Args)
	if err != nil {
		return nil, err
	}
	if warning != "" {
		warnings = append(warnings, warning)
	}
	first.Args = nil // The record has all that is left of them.
	first.Env = c.limits.Env()
	if first.Trust && !c.settings.AgentsMayAnswer && !c.limits.HasTrusted(record.Launch) {
		first.Trust = false
		warnings = append(warnings, "an agent may trust only its own project, for its own kind of agent; if the pane asks, a person must answer")
	}
	return warnings, nil
}

// passOnPath lets a new pane find what the agent finds. Some agents run commands in a login shell, which resets PATH.
func (c *agentCaller) passOnPath(l *store.Launch) {
	if l.Whole != nil {
		path := launch.JoinedPath(l.Whole, c.record.NextLaunch().Saved)
		l.Environment = launch.Keep(c.settings.Agents, agent.SetEnv(l.Whole, path))
	}
}

// worktreeEnv returns the environment in which to make a new pane's worktree. That
// happens before the pane is added, so an agent's request is checked on a copy first.
func (m *Manager) worktreeEnv(ctx context.Context, record store.Pane, first pane.Start, past *git.Past) ([]string, error) {
	caller, err := m.callingAgent(ctx)
	if err != nil || caller == nil {
		return first.Env, err
	}
	if caller.limits != nil {
		if err := caller.limits.MayMakeWorktree(past != nil); err != nil {
			return nil, err
		}
	}
	if _, err := caller.adopt(&record, &first); err != nil {
		return nil, err
	}
	return record.Launch.Over(m.agents(), first.Env), checkFamily(record, m.all())
}

// limitPrint implements the call [api.LimitPrint], with the record of a pane that is never opened.
func (m *Manager) limitPrint(ctx context.Context, spec api.Spec) (*api.PrintLimits, error) {
	caller, err := m.callingAgent(ctx)
	if err != nil || caller == nil || caller.limits == nil {
		return nil, err
	}
	if spec.Worktree != "" {
		if err := caller.limits.MayMakeWorktree(false); err != nil {
			return nil, err
		}
	}
	record, err := m.recordFor(spec, callerEnv(ctx, spec.Env))
	if err != nil {
		return nil, err
	}
	warning, err := caller.limits.Limit(&record, spec.Args)
	last := record.Session.Last
	return &api.PrintLimits{
		Args: record.Launch.Args, SafeTools: record.Launch.SafeTools,
		Mode: last.Mode, Approval: last.Approval, Reviewer: last.Reviewer, Warning: warning,
	}, err
}

// checkFamily refuses a pane that would be one too many below a person's.
func checkFamily(record store.Pane, open []*pane.Pane) error {
	if len(record.Above) == 0 {
		return nil
	}
	top := record.Above[0]
	below := 0
	for _, p := range open {
		if slices.Contains(p.Snapshot().Record.Above, top) {
			below++
		}
	}
	if below >= maxFamily {
		return api.Errorf(api.CodeRefused, "agents may have %d panes open below %s; close one that is finished", maxFamily, top)
	}
	return nil
}
