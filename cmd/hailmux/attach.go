package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/terminal"
)

func init() { addCommand(groupPanes, attachCommand) }

func attachCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "attach [PANE]",
		Short:             "Open the interface",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completePane,
		RunE: func(cmd *cobra.Command, args []string) error {
			var start api.Start
			if len(args) > 0 {
				start.Focus = args[0]
			}
			return openInterface(cmd, start)
		},
	}
}

// attachable returns the terminal to show the interface on, or why there is
// none. A command that opens a pane and then attaches asks this first.
func attachable() (*terminal.Terminal, error) {
	dirs, err := home.Find()
	if err != nil {
		return nil, err
	}
	if dirs.InOwnPane() {
		return nil, api.Errorf(api.CodeRefused, "this is already inside hailmux; open a pane with `hailmux new`, or set %s for a separate server", home.EnvHome)
	}
	tty, err := terminal.Open(os.Stdin)
	if err != nil {
		return nil, usageError("the interface needs a terminal on standard input; scripts can use `hailmux new`, `send` and `read`")
	}
	return tty, nil
}

// openInterface starts the server if need be, and runs the interface until the
// person detaches. Start.Focus may be a pane's name.
func openInterface(cmd *cobra.Command, start api.Start) error {
	return openInterfaceSaying(cmd, start, "detached; the panes keep running")
}

// openInterfaceSaying is openInterface with other words for the person who detaches.
func openInterfaceSaying(cmd *cobra.Command, start api.Start, farewell string) error {
	tty, err := attachable()
	if err != nil {
		return err
	}
	ctx, stop := interruptible(cmd)
	defer stop()
	conn, err := connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if start.Focus != "" {
		pane, err := api.Get.Call(ctx, conn, api.PaneRef{Pane: start.Focus})
		if err != nil {
			return err
		}
		start.Focus = pane.ID
	}
	err = terminal.Run(ctx, tty, conn, dial, start)
	switch {
	case err == nil:
		warn("%s", farewell)
	case errors.Is(err, terminal.ErrServerStopped):
		warn("%v", err)
	default:
		return err
	}
	return nil
}
