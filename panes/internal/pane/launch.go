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
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/project"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// Start is what one start of a process has beside the pane's record.
type Start struct {
	Env []string // the client's, which may have what the record's environment lacks
	// Args replace the agent's stored ones, and may hold a first prompt.
	Args   []string
	Prompt string
	Images []api.Image
	Trust  bool
	// RecordIn is a folder to record the session in.
	RecordIn string
	// Offer is put into the agent's input box, and not sent. Notice goes with its first prompt.
	Offer  string
	Notice string

	without []string // wiring that the agent has rejected
}

// Settings returns the config, read again if a profile may have been saved a moment ago.
func (s *Shared) Settings(profile string) *config.Config {
	if profile != "" {
		s.Config.Reload()
	}
	return s.Config.Get()
}

func (s *Shared) wiringOf(pane string) string { return filepath.Join(s.Dirs.Wiring(), pane) }

// command turns a record, whose environment is whole, into what the keeper runs.
func (p *Pane) command(record store.Pane, s Start) (cmd keeper.Command, warnings []string, err error) {
	cwd, err := launch.Folder(record.Launch.Cwd, "")
	if err != nil {
		return cmd, nil, err
	}
	env, noPorts := p.environ(record, cwd, s.Env)
	if noPorts != nil {
		warnings = append(warnings, noPorts.Error())
	}
	cmd = keeper.Command{Pane: p.ID, Dir: cwd, Env: env}
	if record.Launch.Agent == "" {
		cmd.Env = p.withProfileEnv(cmd.Env, record.Launch.Profile)
		cmd, err = p.plainCommand(cmd, record.Launch.Command)
		return cmd, warnings, err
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
	how.Dir = p.shared.wiringOf(p.ID)
	how.Without = s.without
	how.Last = record.Session.Last
	if spec.Fork {
		how.Cut = record.Session.Cut.At
	}
	if wrapper := record.Launch.Wrapper.Command; wrapper != nil {
		how.Command = wrapper
	}
	if s.Trust {
		place, _ := git.Locate(cwd)
		how.Trusted = cmp.Or(place.Project, cwd)
	}
	if how.Cut != "" && a.Forking.BeforeTurn != nil {
		if how, err = p.makeFork(a, how); err != nil {
			return cmd, nil, err
		}
	}
	plan, err := launch.Prepare(a, how)
	if err != nil {
		return cmd, nil, err
	}
	cmd.Path = plan.Argv[0]
	cmd.Argv = plan.Argv
	cmd.Env = plan.Environ(how.Env)
	return cmd, append(warnings, plan.Warnings...), nil
}

// environ is the environment of a process of the pane in a folder. It is usable even with an error.
func (p *Pane) environ(record store.Pane, dir string, clientEnv []string) ([]string, error) {
	withLogin := p.shared.Logins.ForPane(record.Launch.Whole, clientEnv)
	env := launch.Environ(p.shared.agents(), p.shared.Dirs, cmp.Or(record.For, p.ID), dir, withLogin)
	return project.WithPort(p.shared.Dirs, dir, env)
}

func agentSpec(record store.Pane, cwd string, env []string) api.Spec {
	l := record.Launch
	spec := api.Spec{Agent: l.Agent, Profile: l.Profile, Model: record.Model(), Effort: record.Effort(), SafeTools: l.SafeTools, Args: l.Args, Cwd: cwd, Env: env}
	if record.Session.Written {
		spec.Resume = record.Session.ID
	} else if parent := record.Session.Parent(); parent != "" {
		spec.Resume = parent
		spec.Fork = true
	}
	return spec
}

// withProfileEnv adds the variables of a command's profile, if it has one.
func (p *Pane) withProfileEnv(env []string, profileName string) []string {
	profile, _ := p.shared.Settings(profileName).Profile(profileName) // The command is stored, so it runs even if its profile is gone.
	for name, value := range profile.Env {
		env = agent.SetEnv(env, name+"="+value)
	}
	return env
}

func (p *Pane) plainCommand(cmd keeper.Command, argv []string) (keeper.Command, error) {
	if len(argv) == 0 {
		argv = p.shared.Config.Get().Shell
	}
	if len(argv) == 0 {
		argv = launch.DefaultShell(cmd.Env)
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
	env, wiringErr := launch.WithAgents(p.shared.agents(), p.shared.Dirs, cmd.Env)
	shell, startupErr := launch.Shell{Argv: cmd.Argv, Env: env}.Wired(p.shared.Dirs)
	p.shared.Set.Saving("the hooks for shells")(cmp.Or(wiringErr, startupErr))
	cmd.Argv = shell.Argv
	cmd.Env = shell.Env
	return cmd, nil
}

// agentEnv is the environment in which a record's agent looks for its own files.
func (p *Pane) agentEnv(record store.Pane) []string {
	how, _ := p.agentLaunch(record)
	return how.Env
}

// agentLaunch is how a record's agent runs, with what its profile and its wrapper add. If the
// profile is gone, it returns an error, and the environment and the arguments that the record has.
func (p *Pane) agentLaunch(record store.Pane) (agent.Launch, error) {
	record.Launch = record.NextLaunch()
	spec := agentSpec(record, record.Launch.Cwd, record.Launch.Over(p.shared.agents(), os.Environ()))
	_, how, err := launch.Describe(p.shared.Config.Get(), spec)
	if err != nil {
		return agent.Launch{Env: spec.Env, Args: spec.Args}, err
	}
	if wrapper := record.Launch.Wrapper.Command; wrapper != nil {
		how.Command = wrapper
	}
	return how, nil
}

// readKeys gives the conversation the agent's keys, as the user has bound them now.
func (p *Pane) readKeys() {
	record := p.Snapshot().Record
	a := p.agentOf(record)
	if a == nil || a.Keys.Rebound == nil {
		return
	}
	how, _ := p.agentLaunch(record)
	keys := a.KeysIn(record.NextLaunch().Cwd, how.Env, how.Args).For(proc.Args(record.AgentProcess().PID))
	p.do(func() { p.talk.Rebind(a.Name, keys) })
}
