package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/version"
)

func init() { addCommand(groupUpkeep, versionCommand) }

func versionCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "version", Short: "Print the version", Args: cobra.NoArgs}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		if *asJSON {
			return printJSON(rpc.Hello{Protocol: rpc.Protocol, Version: version.String()})
		}
		_, err := fmt.Println("hailmux", version.String())
		return err
	}
	return cmd
}
