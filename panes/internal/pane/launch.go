package pane

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// Start is what one start of a process has beside the pane's record.
type Start struct {
	Env []string // the client's
	// Args replace the agent's stored ones, and may hold a first prompt.
	Args   []string
	Prompt string
	Trust  bool
	// RecordIn is a folder to record the session in.
	RecordIn string

	without []string // wiring that the agent has rejected
}

// Settings returns the config, read again if a profile may have been saved a moment ago.
func (s *Shared) Settings(profile string) *config.Config {
	if profile != "" {
		s.Config.Reload()
	}
	return s.Config.Get()
}

func (p *Pane) wiringDir() string { return filepath.Join(p.shared.Dirs.Wiring(), p.ID) }

// command turns a record into what the keeper runs.
func (p *Pane) command(record store.Pane, s Start) (cmd keeper.Command, warnings []string, err error) {
	cwd, err := launch.Folder(record.Launch.Cwd, "")
	if err != nil {
		return cmd, nil, err
	}
	cmd = keeper.Command{Pane: p.ID, Dir: cwd, Env: launch.Environ(p.shared.agents(), p.shared.Dirs, p.ID, cwd, s.Env)}
	if record.Launch.Agent == "" {
		cmd, err = p.plainCommand(cmd, record.Launch.Command)
		return cmd, nil, err
	}

	spec := agentSpec(record, cwd, cmd.Env)
	if s.Args != nil {
		spec.Args = s.Args
	}
	a, how, err := launch.Describe(p.shared.Settings(spec.Profile), spec)
	if err != nil {
		return cmd, nil, err
	}
	how.Binary = p.shared.Dirs.Binary()
	how.Dir = p.wiringDir()
	how.Without = s.without
	plan, err := launch.Prepare(a, how)
	if err != nil {
		return cmd, nil, err
	}
	cmd.Path = plan.Argv[0]
	cmd.Argv = plan.Argv
	cmd.Env = plan.Environ(how.Env)
	return cmd, plan.Warnings, nil
}

func agentSpec(record store.Pane, cwd string, env []string) api.Spec {
	l := record.Launch
	spec := api.Spec{Agent: l.Agent, Profile: l.Profile, Model: l.Model, Effort: l.Effort, SafeTools: l.SafeTools, Args: l.Args, Cwd: cwd, Env: env}
	if record.Session.Written {
		spec.Resume = record.Session.ID
	} else if record.Session.ForkOf != "" {
		spec.Resume = record.Session.ForkOf
		spec.Fork = true
	}
	return spec
}

func (p *Pane) plainCommand(cmd keeper.Command, argv []string) (keeper.Command, error) {
	if len(argv) == 0 {
		argv = p.shared.Config.Get().Shell
	}
	if len(argv) == 0 {
		argv = []string{cmp.Or(agent.EnvValue(cmd.Env, "SHELL"), "/bin/sh")}
	}
	name := argv[0]
	if strings.Contains(name, "/") && !filepath.IsAbs(name) {
		name = filepath.Join(cmd.Dir, name)
	}
	cmd.Argv = argv
	cmd.Path = agent.Locate(name, cmd.Env)
	if cmd.Path == "" {
		return cmd, api.Errorf(api.CodeNotFound, "cannot run %q: no such executable; check its name and PATH", argv[0])
	}
	var err error
	cmd.Env, err = launch.WithAgents(p.shared.agents(), p.shared.Dirs, cmd.Env)
	p.shared.Set.Saving("the hooks for shells")(err)
	return cmd, nil
}

// envFor is the environment that the pane was started with. After a restart of
// the server, it is what was stored of that, over the environment of a client.
func (p *Pane) envFor(clientEnv []string) []string {
	if p.clientEnv != nil {
		return p.clientEnv
	}
	if len(clientEnv) == 0 {
		clientEnv = os.Environ()
	}
	return launch.RestoredEnv(p.shared.agents(), p.record.Launch.Env, clientEnv)
}

// agentEnv is the environment in which the pane's agent looks for its own files.
func (p *Pane) agentEnv() []string {
	env, _ := p.agentLaunch()
	return env
}

// agentLaunch returns the environment and the arguments of the pane's agent, with its profile's.
func (p *Pane) agentLaunch() (env, args []string) {
	record := store.Pane{Launch: p.record.NextLaunch()}
	spec := agentSpec(record, record.Launch.Cwd, p.envFor(nil))
	if _, how, err := launch.Describe(p.shared.Config.Get(), spec); err == nil {
		return how.Env, how.Args
	}
	return spec.Env, spec.Args
}

// readKeys gives the conversation the agent's keys, as the user has bound them now.
func (p *Pane) readKeys() {
	a := p.shared.agents().Named(p.Snapshot().Record.Agent())
	if a == nil || a.Keys.Rebound == nil {
		return
	}
	var env, args []string
	p.do(func() { env, args = p.agentLaunch() })
	keys := a.KeysIn(env, args)
	p.do(func() { p.talk.Rebind(a.Name, keys) })
}
