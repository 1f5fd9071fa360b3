package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// runningServer takes calls for the server. If none runs, they fail with [api.CodeNoServer].
var runningServer = rpc.Dialer(keeper.Dial)

// connect is [keeper.Dial], but starts the server if none runs.
func connect(ctx context.Context) (*rpc.Conn, error) {
	dirs, err := home.Find()
	if err != nil {
		return nil, err
	}
	return keeper.Connect(ctx, dirs)
}

// ensureServer starts the server if none runs.
func ensureServer(ctx context.Context) error {
	conn, err := connect(ctx)
	if err != nil {
		return err
	}
	_ = conn.Close()
	return nil
}

// call makes one call to the running server, which a signal interrupts.
func call[P, R any](cmd *cobra.Command, method api.Method[P, R], params P) (R, error) {
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	return method.Call(ctx, runningServer, params)
}

// callStarting is call, but starts the server if none runs.
func callStarting[P, R any](cmd *cobra.Command, method api.Method[P, R], params P) (R, error) {
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	if err := ensureServer(ctx); err != nil {
		var none R
		return none, err
	}
	return method.Call(ctx, runningServer, params)
}

// interruptible returns a context that Ctrl-C, a hang-up or SIGTERM ends.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// interruptibleWithin is interruptible with a timeout, unless that is 0.
func interruptibleWithin(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	ctx, stop := interruptible(ctx)
	if timeout == 0 {
		return ctx, stop
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	return ctx, func() {
		cancel()
		stop()
	}
}

// loadConfig finds hailmux's folders and reads the config. A mistake in it is a usage error.
func loadConfig() (home.Dirs, *config.Config, error) {
	dirs, err := home.Find()
	if err != nil {
		return dirs, nil, err
	}
	settings, err := config.Load(dirs.ConfigFile(), agents)
	if err != nil {
		return dirs, nil, usageError("%v", err)
	}
	return dirs, settings, nil
}
