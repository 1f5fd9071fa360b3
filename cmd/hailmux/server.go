package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/version"
	"github.com/hailmux/hailmux/internal/text/plain"
)

func serverCommand() *cobra.Command {
	return parentCommand("server", "Start, inspect, upgrade or stop the server",
		homeCommand("start", "Start the server, if none runs", startServer),
		serverStatusCommand(),
		homeCommand("logs", "Print the server's log", printServerLog),
		homeCommand("restart", "Replace the server with this binary, keeping every pane", restartServer),
		serverStopCommand())
}

// homeCommand returns a command that takes no argument, and acts on hailmux's folders.
func homeCommand(use, short string, act func(context.Context, home.Dirs) error) *cobra.Command {
	return &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dirs, err := home.Find()
			if err != nil {
				return err
			}
			ctx, stop := interruptible(cmd.Context())
			defer stop()
			return act(ctx, dirs)
		},
	}
}

func startServer(ctx context.Context, dirs home.Dirs) error {
	if err := ensureServer(ctx); err != nil {
		return err
	}
	status, err := serverStatus(ctx, dirs)
	output.Warn(status.Warnings...)
	return err
}

// serverStatus also describes a server that does not run.
func serverStatus(ctx context.Context, dirs home.Dirs) (api.ServerStatus, error) {
	status, err := api.Status.Call(ctx, runningServer, api.Nothing{})
	if api.CodeOf(err) == api.CodeNoServer {
		return api.ServerStatus{Socket: dirs.Socket(), Warnings: []string{}}, nil
	}
	return status, err
}

func serverStatusCommand() *cobra.Command {
	var asJSON *bool
	cmd := homeCommand("status", "Say whether the server runs", func(ctx context.Context, dirs home.Dirs) error {
		status, err := serverStatus(ctx, dirs)
		if err != nil {
			return err
		}
		if *asJSON {
			return output.JSON(status)
		}
		return printServerStatus(status)
	})
	asJSON = jsonFlag(cmd)
	return cmd
}

func printServerStatus(status api.ServerStatus) error {
	if !status.Running {
		return output.Line("not running")
	}
	output.Warn(status.Warnings...)
	if string(status.Version) != version.String() {
		output.Warnf("this binary is %s; `hailmux server restart` hands the panes to it", version.String())
	}
	_, err := fmt.Printf("running: %s, pid %d, keeper %d, %d panes, socket %s\n",
		status.Version, *status.PID, *status.KeeperPID, status.Panes, plain.Line(status.Socket))
	return err
}

func printServerLog(_ context.Context, dirs home.Dirs) error {
	for _, path := range []string{keeper.OlderLog(dirs), dirs.Log()} {
		log, err := keeper.ReadLog(path)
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
	conn, err := keeper.Dial()
	if api.CodeOf(err) == api.CodeNoServer {
		return startServer(ctx, dirs)
	}
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := offerThisBinary(ctx, dirs, conn); err != nil {
		return err
	}
	status, err := serverStatus(ctx, dirs)
	if err != nil {
		return err
	}
	for _, warning := range status.Warnings {
		if strings.HasPrefix(warning, keeper.UpgradeFailed) {
			return errors.New(warning)
		}
	}
	return nil
}

func offerThisBinary(ctx context.Context, dirs home.Dirs, conn *rpc.Conn) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	_, err = conn.Hello(ctx)
	if api.CodeOf(err) == keeper.CodeCrashing {
		// No server stays up to be asked, so the binary goes straight to the keeper.
		return keeper.Propose(dirs, self)
	}
	if err != nil {
		return err
	}
	_, err = api.Upgrade.Call(ctx, conn, api.UpgradeParams{Binary: self})
	return err
}

func serverStopCommand() *cobra.Command {
	var params api.StopParams
	cmd := homeCommand("stop", "End the server and its panes; the next start brings them back", func(ctx context.Context, dirs home.Dirs) error {
		return stopServer(ctx, dirs, params)
	})
	cmd.Flags().BoolVar(&params.Force, "force", false, "stop even while an agent works, or a pane cannot be saved")
	return cmd
}

func stopServer(ctx context.Context, dirs home.Dirs, params api.StopParams) error {
	_, err := api.Stop.Call(ctx, runningServer, params)
	if api.CodeOf(err) == api.CodeNoServer {
		return nil
	}
	if err != nil {
		return err
	}
	return keeper.AwaitEnd(ctx, dirs)
}
