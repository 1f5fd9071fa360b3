// Package launch turns a request for an agent into how to start it, in a pane or in print mode.
//
//	launch.go      joining a request to its profile
//	folder.go      its folder, and its worktree
//	environ.go     its environment
//	logins.go      the display and the session that the person is at
//	kept.go        what is kept of the environment for a later start
//	remembered.go  how a session ran last
//	resume.go      how it runs next
//	successor.go   the limits that pass to an agent which takes over a session's work
//	shell.go       starting a shell, into which an agent may be typed
package launch

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
)

// Describe joins a spec to its profile. What the spec says wins.
func Describe(settings *config.Config, spec api.Spec) (*agent.Agent, agent.Launch, error) {
	profile, err := profileOf(settings, spec)
	if err != nil {
		return nil, agent.Launch{}, err
	}
	if profile.IsCommand() {
		return nil, agent.Launch{}, api.Errorf(api.CodeUsage, "the profile %s has fail_on or ok_on, so it runs a command and no agent", spec.Profile)
	}
	a, err := agentOf(settings.Agents, spec, profile)
	if err != nil {
		return nil, agent.Launch{}, err
	}
	l := agent.Launch{
		Command:      profile.Command,
		Env:          spec.Env,
		Cwd:          spec.Cwd,
		Args:         slices.Concat(profile.Args, spec.Args),
		Model:        cmp.Or(spec.Model, profile.Model),
		Effort:       cmp.Or(spec.Effort, profile.Effort),
		Resume:       spec.Resume,
		Fork:         spec.Fork,
		Instructions: profile.Instructions,
		MCP:          map[string]agent.MCPServer{},
		OnlyMCP:      profile.MCPOnly,
		Bypass:       profile.BypassPermissions,
		SafeTools:    spec.SafeTools,
		AgentView:    settings.AgentView,
		Meter:        settings.AgentCost,
	}
	for name, value := range profile.Env {
		l.Env = agent.SetEnv(l.Env, name+"="+value)
	}
	for name, server := range profile.MCP {
		l.MCP[name] = agent.MCPServer(server)
	}
	return a, l, nil
}

func profileOf(settings *config.Config, spec api.Spec) (config.Profile, error) {
	if spec.Profile == "" {
		return config.Profile{}, nil
	}
	profile, err := settings.Profile(spec.Profile)
	if err != nil {
		return config.Profile{}, api.Errorf(api.CodeUsage, "%v", err)
	}
	return profile, nil
}

func agentOf(agents agent.Registry, spec api.Spec, profile config.Profile) (*agent.Agent, error) {
	a := agents.Named(cmp.Or(spec.Agent, profile.Agent))
	if a == nil {
		return nil, api.Errorf(api.CodeUsage, "%q is not an agent; use %s", spec.Agent, strings.Join(agents.Offered(spec.Env).Names(), ", "))
	}
	if profile.Agent != "" && profile.Agent != a.Name {
		return nil, api.Errorf(api.CodeUsage, "the profile %s is for %s, not %s", spec.Profile, profile.Agent, spec.Agent)
	}
	return a, nil
}

// Prepare is [agent.Prepare] with errors that have codes.
func Prepare(a *agent.Agent, l agent.Launch) (agent.Plan, error) {
	plan, err := agent.Prepare(a, l)
	return plan, withCode(err)
}

// MakeFork is [agent.MakeFork] with errors that have codes.
func MakeFork(a *agent.Agent, l agent.Launch) (string, error) {
	session, err := agent.MakeFork(a, l)
	return session, withCode(err)
}

func withCode(err error) error {
	if _, missing := errors.AsType[*agent.NotInstalledError](err); missing {
		return api.Errorf(api.CodeNoAgent, "%v", err)
	}
	return err
}
