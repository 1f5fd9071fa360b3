package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/sim/demo"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/internal/terminal"
	"github.com/hailmux/hailmux/themes"
	"github.com/hailmux/hailmux/ui"
)

const detachedMessage = "detached; the panes keep running"

func attachCommand() *cobra.Command {
	cmd := paneCommand("attach [PANE]", "Open the interface", cobra.MaximumNArgs(1))
	cmd.Aliases = []string{"a"} // as in tmux
	cmd.RunE = attach
	return cmd
}

func attach(cmd *cobra.Command, args []string) error {
	var start api.Start
	if len(args) > 0 {
		start.Focus = args[0]
	}
	return openInterface(cmd.Context(), start, detachedMessage)
}

// attachableTerminal returns the terminal to show the interface on, or why
// there is none. A command that opens a pane and then attaches asks this first.
func attachableTerminal() (*terminal.Terminal, error) {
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
// person detaches, who is then told farewell. Start.Focus may be a pane's name.
func openInterface(ctx context.Context, start api.Start, farewell string) error {
	tty, err := attachableTerminal()
	if err != nil {
		return err
	}
	ctx, stop := interruptible(ctx)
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
	err = terminal.Run(ctx, tty, conn, keeper.Dial, start)
	if errors.Is(err, terminal.ErrServerStopped) {
		output.Warn(err.Error())
		return nil
	}
	if err != nil {
		return err
	}
	output.Warn(farewell)
	return nil
}

func headCommand() *cobra.Command {
	cmd := paneCommand("head PANE", "Watch a pane without being able to touch it", cobra.ExactArgs(1))
	cmd.RunE = watchPane
	return cmd
}

func watchPane(cmd *cobra.Command, args []string) error {
	dirs, err := home.Find()
	if err != nil {
		return err
	}
	pane, err := call(cmd, api.Get, api.PaneRef{Pane: args[0]})
	if err != nil {
		return err
	}
	if dirs.InOwnPane() && os.Getenv(home.EnvPane) == pane.ID {
		return api.Errorf(api.CodeRefused, "a pane cannot mirror itself; run this in another pane or terminal")
	}
	tty, err := terminal.Open(os.Stdout)
	if err != nil {
		return usageError("head needs a terminal on standard output; `hailmux read %s` prints the screen", pane.ID)
	}
	settings, err := config.Load(dirs.ConfigFile(), agents)
	if err != nil {
		output.Warn(err.Error())
		settings = config.Default(agents)
	}
	loadTheme := func(look themes.Terminal) *themes.Theme {
		look.ASCII = settings.ASCII
		// With an error comes the default theme, which will do.
		theme, _ := config.LoadTheme(settings.Theme, config.ThemeDir(dirs.ConfigFile()), look)
		return theme
	}
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	err = ui.Head{Pane: pane, Dial: keeper.Dial, Theme: loadTheme}.Run(ctx, tty)
	if errors.Is(err, context.Canceled) {
		return exitError{code: output.ExitInterrupted}
	}
	return err
}

func demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Try hailmux with three simulated agents",
		Long: "Open the interface with three simulated agents and a few past sessions.\n" +
			"Its tab named tour takes three more from one prompt to a merged main.\n" +
			"It needs no agent and no account. It runs in a throwaway home, which goes when you detach.",
		Args: cobra.NoArgs,
		RunE: runDemo,
	}
}

func runDemo(cmd *cobra.Command, _ []string) error {
	cols, rows, err := term.GetSize(int(os.Stdin.Fd()))
	if err != nil {
		return usageError("the demo needs a terminal on standard input; run it in one")
	}
	// Signals are caught to the very end, so that none cuts the clean-up short.
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	dir, err := os.MkdirTemp("", "hailmux-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	dir = truepath.Of(dir)
	if err := demo.Enter(agents, dir); err != nil {
		return err
	}
	dirs, err := home.Find()
	if err != nil {
		return err
	}
	err = showDemo(ctx, demo.Panes(agents, dir, cols, rows))
	stopErr := stopServer(context.Background(), dirs, api.StopParams{Force: true})
	return errors.Join(err, stopErr)
}

func showDemo(ctx context.Context, specs []api.Spec) error {
	if err := ensureServer(ctx); err != nil {
		return err
	}
	for _, spec := range specs {
		if _, err := api.Open.Call(ctx, runningServer, spec); err != nil {
			return err
		}
	}
	return openInterface(ctx, api.Start{Focus: specs[0].Name}, "the demo is over; run `hailmux` to start with your own agents")
}
