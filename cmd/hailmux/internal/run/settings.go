package run

import (
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
)

// applySessionSettings settles how a print run starts, and gives a resumed session what it had last.
func (p *printRun) applySessionSettings(spec api.Spec) (api.Spec, error) {
	agents := p.settings.Agents
	if spec.Resume == "" {
		p.remembered = launch.Remembered{
			Profile: spec.Profile, SafeTools: spec.SafeTools, Cwd: spec.Cwd, Scripted: true,
			Last: agent.SessionSettings{Model: spec.Model, Effort: spec.Effort}, Environment: launch.Keep(agents, spec.Env),
		}
		return spec, nil
	}
	a := agents.Named(spec.Agent)
	was, err := launch.Recall(p.dirs, a.Name, spec.Resume)
	if err != nil {
		return spec, err
	}
	p.remembered = launch.Resumed(agents, a, spec, was)
	p.remembered.Cwd = spec.Cwd
	p.remembered.Scripted = was == nil || was.Scripted
	env, obstacle := launch.Restored(agents, p.remembered.Environment, p.remembered.Wrapper, spec.Env)
	if obstacle != "" {
		return spec, api.Errorf(api.CodeRefused, "%s", launch.Refusal(obstacle))
	}
	spec.Env = env
	spec.Profile = p.remembered.Profile
	spec.SafeTools = p.remembered.SafeTools
	spec.Model = p.remembered.Last.Model
	spec.Effort = p.remembered.Last.Effort
	if len(spec.Args) == 0 {
		// Nobody watches a print run, so a bypass among earlier arguments does not carry over.
		spec.Args = withoutBypass(a, p.remembered.Args).DropFlags(a.Program.PaneOnly).DropFlags(a.Program.PrintOnly).Words()
	}
	return spec, nil
}

func withoutBypass(a *agent.Agent, words []string) agent.Args {
	return slices.DeleteFunc(a.Program.Parse(words), func(arg agent.Arg) bool { return a.Program.HasBypass(agent.Args{arg}) })
}

// takeSettings notes what the agent reports as its turn begins. A bypass is
// caught here too, since its settings may have switched off the hook that blocks one.
func (p *printRun) takeSettings(reported agent.SessionSettings) {
	permissions := p.agent.Program.Permissions
	last := &p.remembered.Last
	if permissions.IsBypass(reported.Mode) && permissions.KeepsChecks(p.remembered.SafeTools, *last) {
		p.killAgent()
		p.abort(p.errBypass())
		return
	}
	if p.agent.KeepsModel(last.Model, reported.Model) {
		reported.Model = ""
	}
	*last = reported.Over(*last)
}

func (p *printRun) errBypass() error {
	return api.Errorf(api.CodeRefused, "%s was ended as it began: it reports the mode %s, but was to keep its permission checks on; "+
		"take the bypass out of its wrapper or its settings", p.agent.Label, p.agent.Program.Permissions.Bypass)
}

// remember stores how the session ran, for whatever resumes it.
func (p *printRun) remember(spec api.Spec) {
	session := string(p.attempt.Outcome.SessionID)
	if session == "" || spec.Ephemeral {
		return
	}
	if spec.Resume == "" {
		p.remembered.Args = p.agent.Program.Kept(spec.Args)
	}
	recorded := p.agent.SettingsSince(p.agent.FindTranscript(p.agentEnv, session), p.began)
	p.remembered.Last = recorded.Over(p.remembered.Last)
	if err := launch.Remember(p.dirs, p.agent.Name, session, p.remembered); err != nil {
		p.report.warnf("cannot remember the session's settings: %v", err)
	}
}
