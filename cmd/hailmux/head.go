package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/terminal"
	"github.com/hailmux/hailmux/themes"
	"github.com/hailmux/hailmux/ui"
)

func init() { addCommand(groupPanes, headCommand) }

func headCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "head PANE",
		Short:             "Watch a pane without being able to touch it",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completePane,
		RunE:              runHead,
	}
}

func runHead(cmd *cobra.Command, args []string) error {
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
	terminal, err := terminal.Open(os.Stdout)
	if err != nil {
		return usageError("head needs a terminal on standard output; `hailmux read %s` prints the screen", pane.ID)
	}
	cfg, err := config.Load(dirs.ConfigFile(), agents)
	if err != nil {
		warn("%v", err)
		cfg = config.Default(agents)
	}
	ctx, stop := interruptible(cmd)
	defer stop()
	err = ui.Head{Pane: pane, Dial: dial, Theme: func(look themes.Terminal) *themes.Theme {
		look.ASCII = cfg.ASCII
		theme, _ := themes.Load(cfg.Theme, config.ThemeDir(dirs.ConfigFile()), look) // the default one, then
		return theme
	}}.Run(ctx, terminal)
	if errors.Is(err, context.Canceled) {
		return exitError{code: exitInterrupted}
	}
	return err
}
