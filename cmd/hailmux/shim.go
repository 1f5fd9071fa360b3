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

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/sys/home"
)

const (
	// exitNotFound is what a shell returns for a command that is not installed.
	exitNotFound = 127
	// enterTimeout bounds how long a stalled server can delay an agent's start.
	enterTimeout = 2 * time.Second
	// rehearsalTimeout bounds the trial that finds out which wiring the agent takes.
	rehearsalTimeout = 6 * time.Second
)

func shimCommand() *cobra.Command {
	return &cobra.Command{
		Use:                "shim COMMAND [ARGS...]",
		Short:              "Become an agent that was typed into a shell pane, with its hooks wired",
		Args:               cobra.MinimumNArgs(1),
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			command := args[0]
			if a := knownAgents().WithCommand(command); a != nil {
				return becomeAgent(cmd.Context(), a, command, args[1:])
			}
			// The shim has outlasted its agent's file, or that has a mistake now.
			env := envWithoutShims()
			if path := agent.Locate(command, env); path != "" {
				return become(path, args[1:], env)
			}
			return usageError("%q is not an agent's command", command)
		},
	}
}

// becomeAgent replaces this process with the real agent: wired if it can be, and otherwise untouched.
func becomeAgent(ctx context.Context, a *agent.Agent, command string, args []string) error {
	env := envWithoutShims()
	path := agent.Locate(command, env)
	if path == "" {
		found, err := agent.Find(a, env)
		if err != nil {
			return exitError{code: exitNotFound, cause: err}
		}
		path = found
	}
	if a.Program.Interactive(args) && output.IsTerminal(os.Stdin) && output.IsTerminal(os.Stdout) {
		plan, err := enterPane(ctx, a, agent.Launch{Command: []string{path}, Args: args, Env: env})
		if err == nil {
			_ = syscall.Exec(path, plan.Argv, plan.Environ(env)) // It returns only if it failed.
		}
	}
	return become(path, args, env)
}

// become returns only if the program cannot replace this process.
func become(path string, args, env []string) error {
	err := syscall.Exec(path, append([]string{path}, args...), env)
	return &os.PathError{Op: "cannot run", Path: path, Err: err}
}

// envWithoutShims takes the shims off PATH, so that a wrapper that looks the agent up by name does not reach them again.
func envWithoutShims() []string {
	folders := filepath.SplitList(os.Getenv("PATH"))
	folders = slices.DeleteFunc(folders, func(dir string) bool { return dir == os.Getenv(home.EnvShims) })
	return agent.SetEnv(os.Environ(), "PATH="+strings.Join(folders, ":"))
}

// enterPane plans the wiring, and tells the server that the pane is about to hold an agent.
func enterPane(ctx context.Context, a *agent.Agent, launch agent.Launch) (agent.Plan, error) {
	dirs, err := home.Find()
	if err != nil {
		return agent.Plan{}, err
	}
	launch.Binary = dirs.Binary()
	launch.Dir = dirs.Wiring()
	launch.Cwd, _ = os.Getwd()
	if settings, err := config.Load(dirs.ConfigFile(), agents); err == nil {
		launch.AgentView = settings.AgentView
		launch.Meter = settings.AgentCost
	}
	rehearsal, cancelRehearsal := context.WithTimeout(ctx, rehearsalTimeout)
	defer cancelRehearsal()
	launch.Without = agent.Rehearse(rehearsal, a, launch)
	plan, err := agent.Prepare(a, launch)
	if err != nil {
		return plan, err
	}
	ctx, cancel := context.WithTimeout(ctx, enterTimeout)
	defer cancel()
	_, err = api.Enter.Call(ctx, runningServer, api.EnterParams{Pane: os.Getenv(home.EnvPane), Agent: a.Name, Args: launch.Args, Cwd: launch.Cwd})
	return plan, err
}
