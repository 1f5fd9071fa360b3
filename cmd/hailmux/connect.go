package main

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// dial connects to the running server, or fails with [api.CodeNoServer].
func dial() (*rpc.Conn, error) {
	dirs, err := home.Find()
	if err != nil {
		return nil, err
	}
	return rpc.Dial(dirs.Socket(), os.Environ())
}

// connect is dial, but starts the server if none runs.
func connect(ctx context.Context) (*rpc.Conn, error) {
	dirs, err := home.Find()
	if err != nil {
		return nil, err
	}
	return keeper.Connect(ctx, dirs)
}

// call makes one call to the running server.
func call[P, R any](cmd *cobra.Command, method api.Method[P, R], params P) (R, error) {
	conn, err := dial()
	if err != nil {
		return *new(R), err
	}
	defer conn.Close()
	ctx, stop := interruptible(cmd)
	defer stop()
	return method.Call(ctx, conn, params)
}

// completePane completes a first argument that is a pane.
func completePane(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var names []string
	if len(args) == 0 {
		panes, _ := call(cmd, api.List, api.Nothing{})
		for _, p := range panes {
			name := p.Name
			if p.Host != "" {
				name = string(p.Host) + ":" + name
			}
			for _, candidate := range []string{name, p.ID} {
				if strings.HasPrefix(candidate, typed) {
					names = append(names, cobra.CompletionWithDesc(candidate, string(p.State)))
				}
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
