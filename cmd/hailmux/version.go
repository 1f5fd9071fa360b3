package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/version"
	"github.com/hailmux/hailmux/internal/wire"
)

func init() { addCommand(groupUpkeep, versionCommand) }

func versionCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "version", Short: "Print the version", Args: cobra.NoArgs}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		if *asJSON {
			return printJSON(wire.Hello{Protocol: wire.Protocol, Version: version.String()})
		}
		_, err := fmt.Println("hailmux", version.String())
		return err
	}
	return cmd
}
