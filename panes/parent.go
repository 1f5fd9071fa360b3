package panes

import (
	"context"
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/panes/internal/pane"
)

// callingPane returns the id of the pane in which a call's process runs, or "".
// It goes by the processes, since an environment can be copied or made up.
func (m *Manager) callingPane(ctx context.Context) string {
	if p := m.paneAround(proc.Ancestors(rpc.PeerOf(ctx).PID)); p != nil {
		return p.ID
	}
	return ""
}

// paneAround returns the pane in which the nearest of these processes runs, or nil.
func (m *Manager) paneAround(ancestors []proc.Info) *pane.Pane {
	running := map[int]*pane.Pane{}
	for _, p := range m.all() {
		if pid := p.Snapshot().Info.PID; pid != nil {
			running[*pid] = p
		}
	}
	// A pane's process leads a session, in which a process stays when its parent has gone.
	for _, ancestor := range ancestors {
		if p, found := running[ancestor.Session]; found {
			return p
		}
	}
	return nil
}

// UnderAgent reports whether a process was started, at any remove, by an agent in a pane.
// A check counts as one, since it runs the code that an agent wrote.
func (m *Manager) UnderAgent(pid int) bool {
	ancestors := proc.Ancestors(pid)
	isCheck := func(info proc.Info) bool { return m.shared.Checkouts.IsCheck(info.ID) }
	return m.agentAbove(ancestors) != nil || slices.ContainsFunc(ancestors, isCheck)
}

// agentAbove returns the pane whose agent started the first of these processes,
// or nil. A shell or a command that an agent opened stands for that agent.
func (m *Manager) agentAbove(ancestors []proc.Info) *pane.Pane {
	if len(ancestors) == 0 {
		return nil
	}
	for _, p := range m.all() {
		process := p.Snapshot().Record.AgentProcess()
		if slices.ContainsFunc(ancestors, func(info proc.Info) bool { return info.ID == process }) {
			return p
		}
	}
	if p := m.paneAround(ancestors); p != nil {
		record := p.Snapshot().Record
		runsAgent := record.Launch.Agent != "" && record.Setup == nil
		if runsAgent || len(record.Above) > 0 {
			return p
		}
	}
	return m.agentNamedIn(proc.Environ(ancestors[0].PID))
}

// agentNamedIn finds the agent of a background job whose shell has gone, so that no
// process leads to it. To make up these variables only takes rights away from the caller.
func (m *Manager) agentNamedIn(env []string) *pane.Pane {
	p := m.byID(agent.EnvValue(env, home.EnvPane))
	if p == nil || agent.EnvValue(env, home.EnvState) != m.shared.Dirs.State {
		return nil
	}
	if a := m.agents().Named(p.Snapshot().Record.Agent()); a == nil || !launch.HasIdentity(a, env) {
		return nil
	}
	return p
}
