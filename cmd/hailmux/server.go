package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/server"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/version"
	"github.com/hailmux/hailmux/internal/text/plain"
)

func init() {
	addCommand(groupUpkeep, serverCommand)
	addCommand(groupHidden, role(keeper.KeeperCommand, keeper.Main))
	addCommand(groupHidden, role(keeper.ServerCommand, func() error {
		code, err := server.Main(agents)
		return exitError{code, err}
	}))
}

func role(name string, run func() error) func() *cobra.Command {
	return func() *cobra.Command {
		return &cobra.Command{Use: name, RunE: func(*cobra.Command, []string) error { return run() }}
	}
}

func serverCommand() *cobra.Command {
	action := func(use, short string, run func(context.Context, home.Dirs) error) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
			dirs, err := home.Find()
			if err != nil {
				return err
			}
			ctx, stop := interruptible(cmd)
			defer stop()
			return run(ctx, dirs)
		}}
	}
	var asJSON *bool
	var params api.StopParams
	status := action("status", "Say whether the server runs", func(ctx context.Context, dirs home.Dirs) error {
		return printServerStatus(ctx, dirs, *asJSON)
	})
	asJSON = jsonFlag(status)
	stop := action("stop", "End the server and its panes; the next start brings them back", func(ctx context.Context, dirs home.Dirs) error {
		return stopServer(ctx, dirs, params)
	})
	stop.Flags().BoolVar(&params.Force, "force", false, "even while an agent works")
	return parentCommand("server", "Start, inspect, upgrade or stop the server",
		action("start", "Start the server, if none runs", startServer), status,
		action("logs", "Print the server's log", printServerLog),
		action("restart", "Replace the server with this binary, keeping every pane", restartServer), stop)
}

func serverStatus(ctx context.Context, dirs home.Dirs) (api.ServerStatus, error) {
	for {
		conn, err := rpc.Dial(dirs.Socket(), nil)
		if api.CodeOf(err) == api.CodeNoServer {
			return api.ServerStatus{Socket: dirs.Socket(), Warnings: []string{}}, nil
		} else if err != nil {
			return api.ServerStatus{}, err
		}
		status, err := api.Status.Call(ctx, conn, api.Nothing{})
		_ = conn.Close()
		if api.CodeOf(err) != api.CodeDisconnected {
			return status, err
		}
	}
}

func startServer(ctx context.Context, dirs home.Dirs) error {
	conn, err := keeper.Connect(ctx, dirs)
	if err != nil {
		return err
	}
	defer conn.Close()
	status, err := api.Status.Call(ctx, conn, api.Nothing{})
	for _, warning := range status.Warnings {
		warn("%s", warning)
	}
	return err
}

func printServerStatus(ctx context.Context, dirs home.Dirs, asJSON bool) error {
	status, err := serverStatus(ctx, dirs)
	switch {
	case err != nil:
		return err
	case asJSON:
		return printJSON(status)
	case !status.Running:
		_, err = fmt.Println("not running")
		return err
	}
	for _, warning := range status.Warnings {
		warn("%s", warning)
	}
	if string(status.Version) != version.String() {
		warn("this binary is %s; `hailmux server restart` hands the panes to it", version.String())
	}
	_, err = fmt.Printf("running: %s, pid %d, keeper %d, %d panes, socket %s\n",
		status.Version, *status.PID, *status.KeeperPID, status.Panes, plain.Line(status.Socket))
	return err
}

func printServerLog(_ context.Context, dirs home.Dirs) error {
	for _, path := range []string{keeper.OlderLog(dirs), dirs.Log()} {
		log, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if _, err := fmt.Print(plain.Text(string(log))); err != nil {
			return err
		}
	}
	return nil
}

func restartServer(ctx context.Context, dirs home.Dirs) error {
	conn, err := rpc.Dial(dirs.Socket(), nil)
	if api.CodeOf(err) == api.CodeNoServer {
		return startServer(ctx, dirs)
	} else if err != nil {
		return err
	}
	defer conn.Close()
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if _, err = conn.Hello(ctx); err == nil {
		_, err = api.Upgrade.Call(ctx, conn, api.UpgradeParams{Binary: self})
	} else if api.CodeOf(err) == keeper.CodeCrashing {
		err = keeper.Propose(dirs, self)
	}
	if err != nil {
		return err
	}
	status, err := serverStatus(ctx, dirs)
	for _, warning := range status.Warnings {
		if strings.HasPrefix(warning, keeper.UpgradeFailed) {
			return errors.New(warning)
		}
	}
	return err
}

func stopServer(ctx context.Context, dirs home.Dirs, params api.StopParams) error {
	conn, err := rpc.Dial(dirs.Socket(), nil)
	if api.CodeOf(err) == api.CodeNoServer {
		return nil
	} else if err != nil {
		return err
	}
	defer conn.Close()
	if _, err := api.Stop.Call(ctx, conn, params); err != nil {
		return err
	}
	return keeper.AwaitEnd(ctx, dirs)
}
