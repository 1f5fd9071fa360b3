package doctor

import (
	"cmp"
	"context"
	"os"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/hookinstall"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/config"
)

// checkAnyAgent finds fault if no agent can be started, or the default one cannot.
func checkAnyAgent(settings *config.Config) []Check {
	const t topic = "agents"
	usable := map[string]bool{}
	for _, a := range settings.Agents.Offered(os.Environ()) {
		if _, err := agent.Find(a, os.Environ()); err == nil {
			usable[a.Name] = true
		}
	}
	switch {
	case settings.DefaultAgent != "" && !usable[settings.DefaultAgent]:
		return []Check{t.fail("the default agent, %s, is not on PATH", settings.DefaultAgent).withRemedy("install it, or change default_agent in the config")}
	case len(usable) == 0:
		return []Check{t.fail("none is on PATH").withRemedy("install one of those below")}
	}
	return nil
}

// checkAgentView says so if an agent that is installed will start without its agent view.
func checkAgentView(a *agent.Agent, settings *config.Config) []Check {
	why := a.Program.AgentView.Why
	if _, err := agent.Find(a, os.Environ()); err != nil || why == "" || settings.AgentView {
		return nil
	}
	return []Check{topic(a.Name).note("%s", why).withRemedy("to use it all the same, set agent_view = true in the config")}
}

func checkAgent(ctx context.Context, a *agent.Agent, binary string) []Check {
	t := topic(a.Name)
	path, err := agent.Find(a, os.Environ())
	if err != nil {
		return []Check{t.note("not on PATH").withRemedy("to use it: %s", installAdvice(a))}
	}
	if a.Settings.Tested == "" { // Nothing says that it has a --version, which might start a session.
		return []Check{t.ok("at %s", path)}
	}
	p, err := newProbe(a, path, binary)
	if err != nil {
		return []Check{t.fail("cannot set up a trial: %v", err).withRemedy("set TMPDIR to a folder that you can write")}
	}
	defer p.close()
	checks := checkVersion(ctx, t, p)
	if checks[0].Status == statusFail || a.Settings.Probe == nil {
		return checks
	}
	hooks := topic(a.Name + " hooks")
	policy := a.Policy(os.Environ())
	if ban := policy.NoHooks; ban.IsSet() {
		return append(checks, hooks.note("%s in %s switches them off; %s", ban.Setting, ban.File, withoutHooks).withRemedy("only an administrator can change that"))
	}
	checks = append(checks, checkHookSettings(ctx, hooks, p)...)
	if ban := policy.NoPlugins; ban.IsSet() && !hasInstalledHooks(a) {
		return append(checks, hooks.note("%s in %s forbids the plugin that has them; %s", ban.Setting, ban.File, withoutHooks).
			withRemedy("the policy allows hooks in your settings: `hailmux hooks install --agent %s`", a.Name))
	}
	return append(checks, checkDelivery(ctx, hooks, p))
}

const withoutHooks = "states, questions and answers come from the screen and the transcript"

func hasInstalledHooks(a *agent.Agent) bool {
	settings, err := hookinstall.Read(a, os.Environ())
	return err == nil && settings.State() == hookinstall.Installed
}

// checkHookSettings looks at the user's own settings, which the trial does not use.
func checkHookSettings(ctx context.Context, t topic, p *probe) []Check {
	a := p.agent
	env := os.Environ()
	cwd, _ := os.Getwd()
	settings, err := hookinstall.Read(a, env)
	if err != nil {
		return []Check{t.note("%v", err)}
	}
	var checks []Check
	if setting, file := a.MutedBy(env, cwd); setting != "" {
		checks = append(checks, t.fail("%s in %s switches all hooks off", setting, file).withRemedy("remove it; until then %s", withoutHooks))
	}
	path := hookinstall.Path(a, env)
	switch settings.State() {
	case hookinstall.Outdated:
		return append(checks, t.fail("those installed in %s are out of date", path).withRemedy("run `hailmux hooks install --agent %s`", a.Name))
	case hookinstall.Installed:
		if err := p.fire(ctx, hookinstall.Command(a)); err != nil {
			return append(checks, t.fail("the command installed in %s failed: %v", path, err).withRemedy(renewBinary))
		}
		return append(checks, t.ok("installed in %s; that command delivered a test payload", path))
	default:
		return checks
	}
}

const renewBinary = "`hailmux server restart` renews the binary that hooks run; its folder must allow programs"

// checkDelivery proves as much as it can: that the command delivers, and then that the agent runs it.
func checkDelivery(ctx context.Context, t topic, p *probe) Check {
	if err := p.fire(ctx, agent.HookCommand(p.binary, p.agent)); err != nil {
		return t.fail("the hook command failed: %v", err).withRemedy(renewBinary)
	}
	label := p.agent.Label
	event, ran, err := p.tryAgent(ctx)
	switch {
	case err == nil:
		return t.ok("%s fired %s and it arrived (empty home, no model)", label, event)
	case ran:
		return t.fail("the hook command delivers, but %s ran without firing it: %v", label, err).
			withRemedy("if %s is a wrapper, have it pass on its arguments and environment, or run `hailmux hooks install`; otherwise look for a managed policy against hooks", p.agentPath)
	default:
		return t.note("the hook command delivered a test payload; %s itself could not be tried in an empty home: %v", label, err)
	}
}

func installAdvice(a *agent.Agent) string {
	return cmp.Or(a.Program.Install, "put "+a.Program.Commands[0]+" on PATH")
}

// checkAgentFiles names the first mistake in each of the user's definitions.
func checkAgentFiles(configFile string, agents agent.Registry) (checks []Check) {
	for _, mistake := range config.AgentMistakes(configFile, agents) {
		checks = append(checks, topic("agents").fail("%v", mistake).withRemedy("mend the file; the other agents work without it"))
	}
	return checks
}
