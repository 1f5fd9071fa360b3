package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sim/demo"
	"github.com/hailmux/hailmux/internal/sys/home"
)

func init() { addCommand(groupUpkeep, demoCommand) }

func demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Try hailmux with three simulated agents",
		Long: "Opens the interface with three simulated agents and a few past sessions.\n" +
			"It needs no agent and no account. It runs in a throwaway home, which goes when you detach.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runDemo(cmd) },
	}
}

func runDemo(cmd *cobra.Command) (err error) {
	cols, rows, err := term.GetSize(0)
	if err != nil {
		return usageError("the demo needs a terminal on standard input; run it in one")
	}
	ctx, stop := interruptible(cmd) // to the very end, so that no signal cuts the clean-up short
	defer stop()
	dir, err := os.MkdirTemp("", "hailmux-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return err
	}
	if err := demo.Enter(agents, dir); err != nil {
		return err
	}
	dirs, err := home.Find()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stopServer(context.Background(), dirs, api.StopParams{Force: true})) }()
	conn, err := connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	specs := demo.Panes(agents, dir, cols, rows)
	for _, spec := range specs {
		if _, err := api.Open.Call(ctx, conn, spec); err != nil {
			return err
		}
	}
	cmd.SetContext(ctx)
	return openInterfaceSaying(cmd, api.Start{Focus: specs[0].Name}, "the demo is over; run `hailmux` to start with your own agents")
}
