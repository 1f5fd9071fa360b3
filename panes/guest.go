package panes

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/hookrelay"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/panes/internal/conversation"
)

// guest is an agent that was typed into a pane's shell.
type guest struct {
	Agent   string   `json:"agent"`
	Args    []string `json:"args,omitempty"`
	Cwd     string   `json:"cwd"`
	Process proc.ID  `json:"process"`
}

// hookDoor is where hooks come in.
type hookDoor struct {
	draining sync.Mutex
	bad      atomic.Int64
}

// hook returns once the hook's effect would survive a crash.
func (m *Manager) hook(_ context.Context, hook api.HookParams) (api.Nothing, error) {
	m.drainSpool()
	m.takeHook(hook)
	if m.isLeaving() {
		return api.Nothing{}, errLeaving
	}
	return api.Nothing{}, nil
}

func (m *Manager) drainSpool() {
	m.hooks.draining.Lock()
	defer m.hooks.draining.Unlock()
	if !m.isLeaving() {
		hookrelay.Drain(m.dirs, m.takeHook)
	}
}

func (m *Manager) takeHook(hook api.HookParams) {
	p := m.byID(hook.Pane)
	if p == nil || m.isLeaving() {
		return
	}
	if err := p.hook(hook); err != nil {
		slog.Warn("skipped a hook payload", "pane", p.id, "cause", err, "skipped", m.hooks.bad.Add(1))
	}
	p.save()
	_ = m.store.Flush()
}

func (p *pane) hook(hook api.HookParams) error {
	p.occupancy.Lock()
	defer p.occupancy.Unlock()
	rec := p.record()
	if p.process() == nil || hook.Time.Before(rec.Started) || !p.claims(hook, rec) {
		return nil
	}
	marks, news := hookrelay.Note(rec.Hooks, hook)
	defer p.update(func(rec *record) { rec.Hooks = marks })
	if !news {
		return nil
	}
	return p.talk.Hook([]byte(hook.Payload), hook.Time)
}

// claims reports whether a hook is from the pane's own agent, and not from one
// that it, or a script, runs as a command. It needs p.occupancy.
func (p *pane) claims(hook api.HookParams, rec record) bool {
	origin := hookrelay.Trace(hook.Ancestors, rec.Process.PID)
	interactive := origin.Agent == nil || origin.Agent.Interactive
	switch {
	case origin.Nested:
		return false
	case rec.Recipe.Agent != "":
		return hook.Agent == rec.Recipe.Agent && (origin.Inside || interactive)
	case !origin.Inside || !interactive:
		return false
	case rec.Guest != nil && rec.Guest.Process.Alive():
		return hook.Agent == rec.Guest.Agent && hookrelay.Trace(hook.Ancestors, rec.Guest.Process.PID).Inside
	case origin.Agent == nil:
		return false
	}
	a, args := p.m.agents().Recognise(proc.Args(origin.Agent.PID))
	return a != nil && a.Name == hook.Agent && p.admit(a, origin.Agent.PID, args)
}

// enter is called by a shim that is about to become an agent.
func (m *Manager) enter(ctx context.Context, params api.EnterParams) (api.Nothing, error) {
	p, a, pid := m.byID(params.Pane), m.agents().Named(params.Agent), rpc.PeerOf(ctx).PID
	if p == nil || a == nil {
		return api.Nothing{}, api.Errorf(api.CodeNotFound, "no pane %q for the agent %q", params.Pane, params.Agent)
	}
	p.occupancy.Lock()
	defer p.occupancy.Unlock()
	// In another session it has another terminal, such as a multiplexer's that runs in the pane.
	if info, err := proc.Lookup(pid); err != nil || info.Session != p.record().Process.PID || !p.admit(a, pid, params.Args) {
		return api.Nothing{}, api.Errorf(api.CodeRefused, "pane %s has no place for this agent", p.id)
	}
	return api.Nothing{}, nil
}

// detected admits an agent that only its output has given away.
func (p *pane) detected(a *agent.Agent) {
	p.occupancy.Lock()
	defer p.occupancy.Unlock()
	run := p.process()
	if run == nil {
		return
	}
	// With the shell itself in front, the agent is gone again or never was one.
	if pid, err := run.pty.Foreground(); err == nil && (pid != run.ID.PID || !p.record().Recipe.isShell()) {
		_, args := p.m.agents().Recognise(proc.Args(pid))
		p.admit(a, pid, args)
	}
}

// admit makes a process the pane's guest, if the pane has no agent. It needs p.occupancy.
func (p *pane) admit(a *agent.Agent, pid int, args []string) bool {
	rec, run := p.record(), p.process()
	info, err := proc.Lookup(pid)
	if err != nil || run == nil || rec.Recipe.Agent != "" || rec.Guest != nil && rec.Guest.Process.Alive() {
		return false
	}
	g := &guest{Agent: a.Name, Args: a.Program.Kept(args), Cwd: cmp.Or(proc.Cwd(pid), rec.Recipe.Cwd), Process: info.ID}
	p.update(func(rec *record) { rec.Guest, rec.Session = g, session{} })
	p.talk.Begin(conversation.Process{Adapter: a, Terminal: p.term})
	p.publish()
	go p.seeOut(run, g)
	return true
}

// seeOut makes the pane a shell again when its guest has gone.
func (p *pane) seeOut(run *process, g *guest) {
	if g.Process == run.ID || g.Process.Wait(run.watch) != nil {
		return
	}
	p.occupancy.Lock()
	defer p.occupancy.Unlock()
	rec := p.record()
	if rec.Guest != g || run.watch.Err() != nil {
		return
	}
	p.m.remember(rec, false)
	p.m.noteWave(rec)
	p.update(func(rec *record) { rec.Guest, rec.Session = nil, session{} })
	p.talk.Begin(conversation.Process{Terminal: p.term})
	p.publish()
}

// UnderAgent reports whether a process was started, at any remove, by an agent in a pane.
func (m *Manager) UnderAgent(pid int) bool {
	agentProcesses := map[proc.ID]bool{}
	for _, p := range m.all() {
		if rec := p.record(); rec.Guest != nil {
			agentProcesses[rec.Guest.Process] = true
		} else if rec.Recipe.Agent != "" {
			agentProcesses[rec.Process] = true
		}
	}
	return slices.ContainsFunc(proc.Ancestors(pid), func(info proc.Info) bool { return agentProcesses[info.ID] })
}
