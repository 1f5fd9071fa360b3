package pane

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/agent/hookrelay"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/panes/internal/conversation"
)

// Hook returns once a hook's effect would survive a crash. The result says what the
// hook should do next, unless it was spooled and so has ended. The error says that
// its payload cannot be read.
func (p *Pane) Hook(params api.HookParams, spooled bool) (result api.HookResult, err error) {
	if gone := p.await(context.Background(), func() bool { return !p.spawning }); gone != nil {
		return result, nil
	}
	if isOwn := p.claim(params); !isOwn {
		return result, nil
	}
	a := p.definitionOf(params.Agent)
	if a == nil {
		return result, nil
	}
	if params.Dropped != "" {
		return result, errors.New(params.Dropped)
	}
	hook, err := a.ReadHook([]byte(params.Payload))
	if err != nil {
		return result, err
	}
	var run *process
	_ = p.call(func() error { // a server that is leaving tells the hook so itself
		if p.process == nil || params.Time.Before(p.record.Started) || p.record.Agent() != a.Name {
			return nil
		}
		var isNews bool
		p.record.HookMarks, isNews = hookrelay.Note(p.record.HookMarks, params)
		if !isNews {
			return nil
		}
		run = p.process
		p.takeHook(hook, params.Time)
		if !spooled {
			result.Output = p.talk.TellByHook(hook)
		}
		return nil
	})
	if run == nil {
		return result, nil
	}
	p.noteHook(hook, nearestAgent(params, run.ID.PID))
	run.recorder.Hook([]byte(params.Payload))
	p.flush()
	// An installed hook has a short timeout, which the agent's settings fix.
	result.Waits = hook.Decidable && !params.Installed
	return result, nil
}

// nearestAgent returns the agent's process that ran a hook, or zero if that is not within the pane's.
func nearestAgent(hook api.HookParams, root int) proc.ID {
	i := slices.IndexFunc(hook.Ancestors, func(ancestor api.Process) bool { return ancestor.Agent != "" })
	if i < 0 || !hookrelay.Trace(hook.Ancestors, root).Inside {
		return proc.ID{}
	}
	info, _ := proc.Lookup(hook.Ancestors[i].PID)
	return info.ID
}

// claim admits an agent in a shell at its first hook. It reports whether a hook is from
// the pane's own agent, and not from one that this agent, or a script, runs as a command.
func (p *Pane) claim(hook api.HookParams) (isOwn bool) {
	record := p.Snapshot().Record
	origin := hookrelay.Trace(hook.Ancestors, record.Process.PID)
	interactive := origin.Agent == nil || origin.Agent.Interactive
	switch {
	case origin.Nested || hook.Time.Before(record.Started):
		return false
	case record.Launch.Agent != "":
		return origin.Inside || interactive
	case !origin.Inside || !interactive:
		return false
	case record.ShellAgent != nil && record.ShellAgent.Process.Alive():
		return hookrelay.Trace(hook.Ancestors, record.ShellAgent.Process.PID).Inside
	case origin.Agent == nil:
		return false
	}
	a, args := p.shared.agents().Recognise(proc.Args(origin.Agent.PID))
	if a == nil || a.Name != hook.Agent {
		return false
	}
	return p.admit(a, origin.Agent.PID, args)
}

// AwaitDecision keeps the hook that fired at a time waiting, and returns what it
// should print. That is "" unless its request was answered through it.
func (p *Pane) AwaitDecision(ctx context.Context, at time.Time) (string, error) {
	var decision *conversation.Decision
	err := p.call(func() error {
		decision = p.talk.AwaitDecision(at)
		return nil
	})
	if err != nil {
		return "", err
	}
	if err := p.until(ctx, func() bool { return decision.Done }); err != nil {
		p.do(func() { decision.Done = true })
		return "", err
	}
	return decision.Output, nil
}
