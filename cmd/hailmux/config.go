package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/agent/definition"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/sys/home"
)

func configCommand() *cobra.Command {
	return parentCommand("config", "Find, check and explain the config file",
		homeCommand("path", "Print where the config file goes", printConfigPath),
		&cobra.Command{Use: "check [FILE]", Short: "Report the first mistake in the config, or in an agent's file", Args: cobra.MaximumNArgs(1), RunE: checkConfig},
		&cobra.Command{Use: "defaults", Short: "Print every option with its help and default", Args: cobra.NoArgs, RunE: printConfigDefaults})
}

func printConfigPath(_ context.Context, dirs home.Dirs) error { return output.Line(dirs.ConfigFile()) }

func printConfigDefaults(*cobra.Command, []string) error {
	_, err := fmt.Print(config.Defaults(agents))
	return err
}

func checkConfig(_ *cobra.Command, args []string) error {
	dirs, err := home.Find()
	if err != nil {
		return err
	}
	path := dirs.ConfigFile()
	named := len(args) == 1
	if named {
		path = args[0]
	}
	_, statErr := os.Stat(path)
	if statErr != nil && named {
		return usageError("%v", statErr)
	}
	if named && config.IsAgentFile(path) {
		return checkAgentFile(path)
	}
	settings, err := config.Load(path, agents)
	if err != nil {
		return usageError("%v", err)
	}
	if mistakes := config.AgentMistakes(path, agents); len(mistakes) > 0 {
		return usageError("%v", mistakes[0])
	}
	for _, warning := range settings.Warnings() {
		output.Warn(warning)
	}
	if statErr != nil {
		return output.Line(path, "does not exist, so the defaults apply")
	}
	return output.Line(path, "is valid")
}

func checkAgentFile(path string) error {
	known, leftOut := definition.Join(agents, []string{path})
	if len(leftOut) > 0 {
		return usageError("%v", leftOut[0])
	}
	if mistake := known.Named(definition.NameOf(path)).Mistake; mistake != nil {
		return usageError("%v", mistake)
	}
	return output.Line(path, "is valid")
}
