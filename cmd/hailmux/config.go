package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/sys/home"
)

func init() { addCommand(groupUpkeep, configCommand) }

func configCommand() *cobra.Command {
	return parentCommand("config", "Find, check and explain the config file",
		&cobra.Command{Use: "path", Short: "Print where the config file goes", Args: cobra.NoArgs, RunE: printConfigPath},
		&cobra.Command{Use: "check [FILE]", Short: "Report the first mistake in the config file", Args: cobra.MaximumNArgs(1), RunE: checkConfig},
		&cobra.Command{
			Use: "defaults", Short: "Print every option with its help and default", Args: cobra.NoArgs,
			RunE: func(*cobra.Command, []string) error {
				_, err := fmt.Print(config.Defaults(agents))
				return err
			},
		})
}

func printConfigPath(*cobra.Command, []string) error {
	dirs, err := home.Find()
	if err == nil {
		_, err = fmt.Println(dirs.ConfigFile())
	}
	return err
}

func checkConfig(_ *cobra.Command, args []string) error {
	dirs, err := home.Find()
	if err != nil {
		return err
	}
	path, verdict := dirs.ConfigFile(), "is valid"
	if len(args) == 1 {
		path = args[0]
	}
	if _, err := os.Stat(path); err != nil && len(args) == 1 {
		return usageError("%v", err)
	} else if err != nil {
		verdict = "does not exist, so the defaults apply"
	}
	if _, err := config.Load(path, agents); err != nil {
		return usageError("%v", err)
	}
	_, err = fmt.Println(path, verdict)
	return err
}
