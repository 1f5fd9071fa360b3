package panes

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/keeper"
)

// start is what one start of a process has beside the pane's recipe.
type start struct {
	env     []string // the client's
	args    []string // the agent's, in place of the recipe's; they may hold a first prompt
	prompt  string
	trust   bool
	record  string
	without []string // wiring that the agent has rejected
}

// command turns a pane's record into what the keeper runs.
func (m *Manager) command(rec record, s start) (keeper.Command, []string, error) {
	cwd, err := launch.Folder(rec.Recipe.Cwd, "")
	if err != nil {
		return keeper.Command{}, nil, err
	}
	cmd := keeper.Command{Pane: rec.ID, Dir: cwd, Env: launch.Environ(m.agents(), m.dirs, rec.ID, cwd, s.env)}
	if rec.Recipe.Agent == "" {
		return m.plainCommand(cmd, rec.Recipe.Command)
	}
	r := rec.Recipe
	spec := api.Spec{Agent: r.Agent, Profile: r.Profile, Model: r.Model, Effort: r.Effort, SafeTools: r.SafeTools, Args: r.Args, Cwd: cwd, Env: cmd.Env}
	if s.args != nil {
		spec.Args = s.args
	}
	if rec.Session.Written {
		spec.Resume = rec.Session.ID
	} else if rec.Session.ForkOf != "" {
		spec.Resume, spec.Fork = rec.Session.ForkOf, true
	}
	a, how, err := launch.Describe(m.settings(r.Profile), spec)
	if err != nil {
		return cmd, nil, err
	}
	how.Binary, how.Dir, how.Without = m.dirs.Binary(), m.wiring(rec.ID), s.without
	plan, err := launch.Prepare(a, how)
	if err != nil {
		return cmd, nil, err
	}
	cmd.Path, cmd.Argv, cmd.Env = plan.Argv[0], plan.Argv, plan.Environ(how.Env)
	return cmd, plan.Warnings, nil
}

func (m *Manager) plainCommand(cmd keeper.Command, argv []string) (keeper.Command, []string, error) {
	for _, fallback := range [][]string{m.config.Get().Shell, {cmp.Or(agent.EnvValue(cmd.Env, "SHELL"), "/bin/sh")}} {
		if len(argv) == 0 {
			argv = fallback
		}
	}
	name := argv[0]
	if strings.Contains(name, "/") && !filepath.IsAbs(name) {
		name = filepath.Join(cmd.Dir, name)
	}
	if cmd.Path, cmd.Argv = agent.Locate(name, cmd.Env), argv; cmd.Path == "" {
		return cmd, nil, api.Errorf(api.CodeNotFound, "cannot run %q: no such executable; check its name and PATH", argv[0])
	}
	env, err := launch.WithAgents(m.agents(), m.dirs, cmd.Env)
	m.saving("the hooks for shells")(err)
	cmd.Env = env
	return cmd, nil, nil
}

func (m *Manager) wiring(id string) string { return filepath.Join(m.dirs.Wiring(), id) }

// settings returns the config, read again if a profile may have been saved a moment ago.
func (m *Manager) settings(profile string) *config.Config {
	if profile != "" {
		m.config.Reload()
	}
	return m.config.Get()
}
