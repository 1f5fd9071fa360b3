//go:build man

package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"github.com/hailmux/hailmux/internal/sys/version"
)

// Only `task dist` builds this command, which keeps a Markdown converter out of the binary.
func init() { addCommand(groupHidden, manCommand) }

func manCommand() *cobra.Command {
	return &cobra.Command{
		Use:  "man DIR",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			cmd.Root().DisableAutoGenTag = true
			return doc.GenManTree(cmd.Root(), &doc.GenManHeader{Source: "hailmux " + version.String(), Manual: "hailmux manual"}, args[0])
		},
	}
}
