package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/api"
)

func init() { addCommand(groupPanes, readCommand) }

func readCommand() *cobra.Command {
	var params api.ReadParams
	cmd := &cobra.Command{Use: "read PANE", Short: "Print a pane's screen", Args: cobra.ExactArgs(1), ValidArgsFunction: completePane}
	cmd.Flags().BoolVar(&params.Scrollback, "scrollback", false, "with the lines that have scrolled off")
	cmd.Flags().BoolVar(&params.ANSI, "ansi", false, "with colours and styles")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		params.Pane = args[0]
		text, err := call(cmd, api.Read, params)
		if err == nil {
			_, err = fmt.Print(text)
		}
		return err
	}
	return cmd
}
