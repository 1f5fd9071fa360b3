package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/hosts"
	"github.com/hailmux/hailmux/cmd/hailmux/internal/run"
	"github.com/hailmux/hailmux/cmd/hailmux/internal/server"
	"github.com/hailmux/hailmux/internal/agent/hookrelay"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sim"
	"github.com/hailmux/hailmux/internal/sim/demo"
)

// hookTimeout is within the three seconds that an agent allows a hook.
const hookTimeout = 2 * time.Second

// roles are the processes that hailmux starts by itself, with no arguments. They
// skip the command tree, which would slow their start and stay in their memory.
// Running keepers, agents and other machines know these names and those of
// [roleCommands], so none may change.
var roles = map[string]func() error{
	keeper.KeeperCommand: keeper.Main,
	keeper.ServerCommand: serve,
	hosts.StdioCommand:   relayStdio,
	run.WatchdogCommand:  run.Watchdog,
}

// roleCommands are those that take arguments.
func roleCommands() []*cobra.Command {
	return []*cobra.Command{setupCommand(), shimCommand(), simulateCommand()}
}

// relayHook runs inside an agent's turn, so it goes around the command tree. It
// prints nothing but a decision, and exits 0 whatever happens, since exit 2 would block the agent.
func relayHook(args []string) {
	defer func() { _ = recover() }()
	timeout := time.AfterFunc(hookTimeout, func() { os.Exit(0) })
	name := ""
	if len(args) > 0 {
		name = args[0]
	}
	request := hookrelay.Send(agentsForHook(name), name, slices.Contains(args, hookrelay.InstalledFlag), os.Stdin, os.Stdout)
	if request != nil && timeout.Stop() {
		fmt.Print(request.AwaitDecision())
	}
}

func serve() error {
	code, err := server.Main(agents)
	return exitError{code: code, cause: err}
}

// relayStdio joins the standard streams to this machine's server, until either ends.
func relayStdio() error {
	if err := ensureServer(context.Background()); err != nil {
		return err
	}
	socket, err := rpc.DefaultSocket()
	if err != nil {
		return err
	}
	link, err := rpc.DialRaw(socket, os.Environ())
	if err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(link, os.Stdin)
		_ = link.CloseWrite()
	}()
	_, err = io.Copy(os.Stdout, link)
	return err
}

func simulateCommand() *cobra.Command {
	return &cobra.Command{
		Use:                "simulate AGENT [ARGS...]",
		Short:              "Imitate an agent, with scripted answers",
		Args:               cobra.MinimumNArgs(1),
		DisableFlagParsing: true,
		RunE:               simulate,
	}
}

func simulate(_ *cobra.Command, args []string) error {
	imitated := agents.Named(args[0])
	if imitated == nil {
		return usageError("cannot simulate %q; name one of %s", args[0], agentNames())
	}
	playbook := sim.Directives
	if sim.Has(sim.Demo) {
		playbook = demo.Playbook(slices.Index(sim.Simulated(agents), imitated))
	}
	code, err := sim.Run(imitated, args[1:], playbook)
	if err != nil {
		return err
	}
	return exitError{code: code}
}
