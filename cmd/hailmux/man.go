//go:build man

package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"github.com/hailmux/hailmux/internal/sys/version"
)

// packagingCommands are built only by `task dist`, which keeps a Markdown converter out of the binary.
func packagingCommands() []*cobra.Command {
	return []*cobra.Command{{Use: "man DIR", Args: cobra.ExactArgs(1), RunE: writeManPages}}
}

func writeManPages(cmd *cobra.Command, args []string) error {
	root := cmd.Root()
	root.DisableAutoGenTag = true
	header := &doc.GenManHeader{Source: "hailmux " + version.String(), Manual: "hailmux manual"}
	return doc.GenManTree(root, header, args[0])
}
