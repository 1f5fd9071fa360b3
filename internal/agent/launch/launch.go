// Package launch turns a request for an agent into how to start it, in a pane
// or in print mode: its profile and folder (launch.go) and its environment (environ.go).
package launch

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// Describe joins a spec to its profile. What the spec says wins.
func Describe(settings *config.Config, spec api.Spec) (*agent.Agent, agent.Launch, error) {
	var profile config.Profile
	if spec.Profile != "" {
		var err error
		if profile, err = settings.Profile(spec.Profile); err != nil {
			return nil, agent.Launch{}, api.Errorf(api.CodeUsage, "%v", err)
		}
	}
	a := settings.Agents.Named(cmp.Or(spec.Agent, profile.Agent))
	switch {
	case a == nil:
		return nil, agent.Launch{}, api.Errorf(api.CodeUsage, "%q is not an agent; use %s", spec.Agent, strings.Join(settings.Agents.Names(), ", "))
	case profile.Agent != "" && profile.Agent != a.Name:
		return nil, agent.Launch{}, api.Errorf(api.CodeUsage, "the profile %s is for %s, not %s", spec.Profile, profile.Agent, spec.Agent)
	}
	how := agent.Launch{
		Command: profile.Command, Env: spec.Env, Cwd: spec.Cwd, Args: slices.Concat(profile.Args, spec.Args),
		Model: cmp.Or(spec.Model, profile.Model), Effort: cmp.Or(spec.Effort, profile.Effort), Resume: spec.Resume, Fork: spec.Fork,
		Instructions: profile.Instructions, MCP: map[string]agent.MCPServer{}, OnlyMCP: profile.MCPOnly,
		Bypass: profile.BypassPermissions, SafeTools: spec.SafeTools,
	}
	for name, value := range profile.Env {
		how.Env = SetEnv(how.Env, name+"="+value)
	}
	for name, server := range profile.MCP {
		how.MCP[name] = agent.MCPServer(server)
	}
	return a, how, nil
}

// Prepare is [agent.Prepare] with errors that have codes.
func Prepare(a *agent.Agent, how agent.Launch) (agent.Plan, error) {
	plan, err := agent.Prepare(a, how)
	return plan, coded(err)
}

func coded(err error) error {
	if _, missing := errors.AsType[*agent.NotInstalledError](err); missing {
		return api.Errorf(api.CodeNoAgent, "%v", err)
	}
	return err
}

// Folder resolves dir from the user's home, and checks that it is there.
func Folder(dir, userHome string) (string, error) {
	userHome = cmp.Or(userHome, "/")
	dir = home.ExpandTilde(dir, userHome)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(userHome, dir)
	}
	switch info, err := os.Stat(dir); {
	case errors.Is(err, fs.ErrNotExist):
		return "", api.Errorf(api.CodeUsage, "the folder %s does not exist; create it, or choose another with --cwd", dir)
	case err != nil:
		return "", err
	case !info.IsDir():
		return "", api.Errorf(api.CodeUsage, "%s is not a folder; choose one with --cwd", dir)
	}
	return filepath.Clean(dir), nil
}

// Worktree makes the spec's worktree, and returns the folder in it that matches the spec's own.
func Worktree(ctx context.Context, dirs home.Dirs, settings *config.Config, spec api.Spec) (string, error) {
	if a := settings.Agents.Named(spec.Agent); a != nil && spec.Profile == "" {
		if _, err := agent.Find(a, spec.Env); err != nil {
			return "", coded(err)
		}
	}
	worktree, err := git.AddWorktree(ctx, git.WorktreeSpec{
		From: spec.Cwd, Branch: spec.Worktree, Setup: settings.Worktree.Setup, Env: spec.Env,
		Parent: cmp.Or(settings.Worktree.Dir, filepath.Join(dirs.Data, "worktrees")),
	})
	if err != nil {
		return "", err
	}
	place, _ := git.Locate(spec.Cwd)
	if below, err := filepath.Rel(place.Top, spec.Cwd); err == nil && filepath.IsLocal(below) {
		if dir, err := Folder(below, worktree.Path); err == nil {
			return dir, nil
		}
	}
	return worktree.Path, nil
}
