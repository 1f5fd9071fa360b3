package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/agents"
	"github.com/hailmux/hailmux/internal/sim"
)

func init() { addCommand(groupHidden, simulateCommand) }

func simulateCommand() *cobra.Command {
	return &cobra.Command{
		Use:                "simulate AGENT [ARGS...]",
		Short:              "Imitate an agent, with scripted answers",
		Args:               cobra.MinimumNArgs(1),
		DisableFlagParsing: true,
		RunE: func(_ *cobra.Command, args []string) error {
			adapter := agents.Named(args[0])
			if adapter == nil {
				return usageError("cannot simulate %q; name one of %s", args[0], strings.Join(agents.Names(), ", "))
			}
			code, err := sim.Run(adapter, args[1:], sim.Directives)
			if err != nil {
				return err
			}
			return exitError{code: code}
		},
	}
}
