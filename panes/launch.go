package panes

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agents"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/wire"
	"github.com/hailmux/hailmux/panes/internal/environ"
)

// start is what one start of a process has beside the pane's recipe.
type start struct {
	env     []string // the client's
	args    []string // the agent's, in place of the recipe's; they may hold a first prompt
	trust   bool
	record  string
	without []string // wiring that the agent has rejected
}

// command turns a pane's record into what the keeper runs.
func (m *Manager) command(rec record, s start) (keeper.Command, []string, error) {
	cwd, err := existingFolder(rec.Recipe.Cwd, "")
	if err != nil {
		return keeper.Command{}, nil, err
	}
	cmd := keeper.Command{Pane: rec.ID, Dir: cwd, Env: environ.For(m.dirs, rec.ID, cwd, s.env)}
	if rec.Recipe.Agent == "" {
		return m.plainCommand(cmd, rec.Recipe.Command)
	}
	launch, err := m.launchFor(rec, s, cmd.Env)
	if err != nil {
		return cmd, nil, err
	}
	a := agents.Named(rec.Recipe.Agent)
	if a == nil {
		return cmd, nil, wire.Errorf(wire.CodeNoAgent, "this hailmux does not know the agent %q", rec.Recipe.Agent)
	}
	plan, err := agent.Prepare(a, launch)
	if err != nil {
		return cmd, nil, launchError(err)
	}
	cmd.Path, cmd.Argv, cmd.Env = plan.Argv[0], plan.Argv, plan.Environ(launch.Env)
	return cmd, plan.Warnings, nil
}

func launchError(err error) error {
	if _, missing := errors.AsType[*agent.NotInstalledError](err); missing {
		return wire.Errorf(wire.CodeNoAgent, "%v", err)
	}
	return err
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
		return cmd, nil, wire.Errorf(wire.CodeNotFound, "cannot run %q: no such executable; check its name and PATH", argv[0])
	}
	env, err := environ.WithAgents(m.dirs, cmd.Env)
	m.saving("the hooks for shells")(err)
	cmd.Env = env
	return cmd, nil, nil
}

func (m *Manager) launchFor(rec record, s start, env []string) (agent.Launch, error) {
	r := rec.Recipe
	profile, err := m.profile(r)
	if err != nil {
		return agent.Launch{}, err
	}
	for name, value := range profile.Env {
		env = environ.Set(env, name+"="+value)
	}
	if s.args == nil {
		s.args = r.Args
	}
	launch := agent.Launch{
		Command: profile.Command, Env: env, Cwd: r.Cwd, Args: slices.Concat(profile.Args, s.args),
		Model: cmp.Or(r.Model, profile.Model), Effort: cmp.Or(r.Effort, profile.Effort),
		Instructions: profile.Instructions, MCP: map[string]agent.MCPServer{}, OnlyMCP: profile.MCPOnly,
		Bypass: profile.BypassPermissions, SafeTools: r.SafeTools,
		Binary: m.dirs.Binary(), Dir: m.wiring(rec.ID), Without: s.without,
	}
	for name, server := range profile.MCP {
		launch.MCP[name] = agent.MCPServer(server)
	}
	if rec.Session.Written {
		launch.Resume = rec.Session.ID
	} else if rec.Session.ForkOf != "" {
		launch.Resume, launch.Fork = rec.Session.ForkOf, true
	}
	return launch, nil
}

func (m *Manager) wiring(id string) string { return filepath.Join(m.dirs.Wiring(), id) }

func (m *Manager) profile(r recipe) (config.Profile, error) {
	if r.Profile == "" {
		return config.Profile{}, nil
	}
	profile, err := m.config.Get().Profile(r.Profile)
	if err != nil { // it may have been saved a moment ago
		var fresh *config.Config
		if fresh, err = config.Load(m.config.Path()); err == nil {
			profile, err = fresh.Profile(r.Profile)
		}
	}
	switch {
	case err != nil:
		return profile, wire.Errorf(wire.CodeUsage, "%v", err)
	case r.Agent != "" && profile.Agent != "" && r.Agent != profile.Agent:
		return profile, wire.Errorf(wire.CodeUsage, "the profile %s is for %s, not %s", r.Profile, profile.Agent, r.Agent)
	}
	return profile, nil
}

// addWorktree returns the folder in the worktree that matches the recipe's in its checkout.
func (m *Manager) addWorktree(ctx context.Context, branch string, r recipe, env []string) (string, error) {
	if a := agents.Named(r.Agent); a != nil && r.Profile == "" {
		if _, err := agent.Find(a, env); err != nil {
			return "", launchError(err)
		}
	}
	settings := m.config.Get().Worktree
	worktree, err := git.AddWorktree(ctx, git.WorktreeSpec{
		From: r.Cwd, Branch: branch, Setup: settings.Setup, Env: env,
		Parent: cmp.Or(settings.Dir, filepath.Join(m.dirs.Data, "worktrees")),
	})
	if err != nil {
		return "", err
	}
	place, _ := git.Locate(r.Cwd)
	if below, err := filepath.Rel(place.Top, r.Cwd); err == nil && filepath.IsLocal(below) {
		if info, err := os.Stat(filepath.Join(worktree.Path, below)); err == nil && info.IsDir() {
			return filepath.Join(worktree.Path, below), nil
		}
	}
	return worktree.Path, nil
}
