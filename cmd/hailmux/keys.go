package main

import (
	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/api"
)

func init() { addCommand(groupPanes, keysCommand) }

func keysCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "keys PANE KEY...", Short: "Press keys by tmux's names (Enter, Escape, C-c, Down), or type text",
		Args: cobra.MinimumNArgs(2), ValidArgsFunction: completePane,
	}
	literal := cmd.Flags().BoolP("literal", "l", false, "type every KEY as text")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		keys := args[1:]
		if *literal && len(keys) == 1 {
			if keys[0], err = textArg(keys[0]); err != nil {
				return err
			}
		}
		_, err = call(cmd, api.Keys, api.KeysParams{Pane: args[0], Keys: keys, Literal: *literal})
		return err
	}
	return cmd
}
