package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/home"
)

const (
	// exitNotFound is what a shell returns for a command that is not installed.
	exitNotFound = 127
	// enterTimeout bounds how long a stalled server can delay an agent's start.
	enterTimeout = 2 * time.Second
)

func init() { addCommand(groupHidden, shimCommand) }

func shimCommand() *cobra.Command {
	return &cobra.Command{
		Use:                "shim COMMAND [ARGS...]",
		Short:              "Become an agent that was typed into a shell pane, with its hooks wired",
		Args:               cobra.MinimumNArgs(1),
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			all := agents
			i := slices.IndexFunc(all, func(a *agent.Agent) bool { return slices.Contains(a.Program.Commands, args[0]) })
			if i < 0 {
				return usageError("%q is not an agent's command", args[0])
			}
			return becomeAgent(cmd.Context(), all[i], args[0], args[1:])
		},
	}
}

// becomeAgent replaces this process with the real agent: wired if it can be, and otherwise untouched.
func becomeAgent(ctx context.Context, a *agent.Agent, command string, args []string) error {
	// Off PATH, the shims cannot be reached again by a wrapper that looks the agent up by name.
	folders := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return dir == os.Getenv(home.EnvShims) })
	env := agent.SetEnv(os.Environ(), "PATH=" + strings.Join(folders, ":"))
	path := agent.Locate(command, env)
	if path == "" {
		var err error
		if path, err = agent.Find(a, env); err != nil {
			return exitError{exitNotFound, err}
		}
	}
	if a.Program.Interactive(args) && term.IsTerminal(0) && term.IsTerminal(1) {
		if plan, err := enterPane(ctx, a, agent.Launch{Command: []string{path}, Args: args, Env: env}); err == nil {
			_ = syscall.Exec(path, plan.Argv, plan.Environ(env))
		}
	}
	return &os.PathError{Op: "cannot run", Path: path, Err: syscall.Exec(path, append([]string{path}, args...), env)}
}

// enterPane plans the wiring, and tells the server that the pane is about to hold an agent.
func enterPane(ctx context.Context, a *agent.Agent, launch agent.Launch) (agent.Plan, error) {
	dirs, err := home.Find()
	if err != nil {
		return agent.Plan{}, err
	}
	launch.Binary, launch.Dir = dirs.Binary(), dirs.Wiring()
	launch.Cwd, _ = os.Getwd()
	rehearsal, cancel := context.WithTimeout(ctx, 3*enterTimeout)
	defer cancel()
	launch.Without = agent.Rehearse(rehearsal, a, launch)
	plan, err := agent.Prepare(a, launch)
	if err != nil {
		return plan, err
	}
	conn, err := dial()
	if err != nil {
		return plan, err
	}
	defer conn.Close()
	ctx, cancel = context.WithTimeout(ctx, enterTimeout)
	defer cancel()
	_, err = api.Enter.Call(ctx, conn, api.EnterParams{Pane: os.Getenv("HAILMUX_PANE"), Agent: a.Name, Args: launch.Args, Cwd: launch.Cwd})
	return plan, err
}
