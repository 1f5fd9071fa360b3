package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/sim"
	"github.com/hailmux/hailmux/internal/sim/demo"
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
			playbook := sim.Directives
			if sim.Has(sim.Demo) {
				playbook = demo.Playbook
			}
			code, err := sim.Run(adapter, args[1:], playbook)
			if err != nil {
				return err
			}
			return exitError{code: code}
		},
	}
}
