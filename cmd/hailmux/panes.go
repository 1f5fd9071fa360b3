package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
)

// paneCommand returns a command whose first argument is a pane.
func paneCommand(use, short string, args cobra.PositionalArgs) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: args, ValidArgsFunction: completePane}
}

func readCommand() *cobra.Command {
	cmd := paneCommand("read PANE", "Print a pane's screen", cobra.ExactArgs(1))
	var params api.ReadParams
	cmd.Flags().BoolVar(&params.Scrollback, "scrollback", false, "add the lines that have scrolled off")
	cmd.Flags().BoolVar(&params.ANSI, "ansi", false, "keep the colours and styles")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		params.Pane = args[0]
		text, err := call(cmd, api.Read, params)
		if err != nil {
			return err
		}
		_, err = fmt.Print(text)
		return err
	}
	return cmd
}

func keysCommand() *cobra.Command {
	cmd := paneCommand("keys PANE KEY...", "Press keys by tmux's names (Enter, Escape, C-c, Down), or type text", cobra.MinimumNArgs(2))
	literal := cmd.Flags().BoolP("literal", "l", false, "type every KEY as text; a lone - reads standard input")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		keys := args[1:]
		if *literal && len(keys) == 1 {
			text, err := textArg(keys[0])
			if err != nil {
				return err
			}
			keys = []string{text}
		}
		_, err := call(cmd, api.Keys, api.KeysParams{Pane: args[0], Keys: keys, Literal: *literal})
		return err
	}
	return cmd
}

func interruptCommand() *cobra.Command {
	cmd := paneCommand("interrupt PANE", "Stop an agent's turn, or send Ctrl-C to any other program", cobra.ExactArgs(1))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		_, err := call(cmd, api.Interrupt, api.PaneRef{Pane: args[0]})
		return err
	}
	return cmd
}

func renameCommand() *cobra.Command {
	cmd := paneCommand("rename PANE NAME", "Give a pane a name", cobra.ExactArgs(2))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		_, err := call(cmd, api.Rename, api.RenameParams{Pane: args[0], Name: args[1]})
		return err
	}
	return cmd
}

func restartCommand() *cobra.Command {
	cmd := paneCommand("restart PANE", "Continue a pane's session in a new process", cobra.ExactArgs(1))
	var params api.RestartParams
	cmd.Flags().StringVar(&params.Model, "model", "", "restart with this `model`")
	cmd.Flags().StringVar(&params.Effort, "effort", "", "restart with this reasoning `effort`")
	cmd.Flags().BoolVar(&params.CurrentEnv, "current-env", false, "use this shell's environment in place of the pane's own")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		params.Pane = args[0]
		_, err := call(cmd, api.Restart, params)
		return err
	}
	return cmd
}

func closeCommand() *cobra.Command {
	cmd := paneCommand("close PANE", "End a pane and its processes", cobra.ExactArgs(1))
	var params api.CloseParams
	cmd.Flags().BoolVar(&params.RemoveWorktree, "remove-worktree", false, "remove the worktree that hailmux made for it, unless work would be lost")
	cmd.Flags().BoolVar(&params.Force, "force", false, "with --remove-worktree, remove it even if work is lost")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		params.Pane = args[0]
		_, err := call(cmd, api.Close, params)
		return err
	}
	return cmd
}

func reopenCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "reopen",
		Short: "Bring back the pane that was closed last, and print its id",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			pane, err := callStarting(cmd, api.Reopen, api.Nothing{})
			if err != nil {
				return err
			}
			output.Warn(pane.Warnings...)
			return output.Line(pane.ID)
		},
	}
}

func explainCommand() *cobra.Command {
	cmd := paneCommand("explain PANE", "List the signals behind a pane's state, newest last", cobra.ExactArgs(1))
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		reasons, err := call(cmd, api.Explain, api.PaneRef{Pane: args[0]})
		if err != nil {
			return err
		}
		if *asJSON {
			return output.JSONArray(reasons)
		}
		if len(reasons) == 0 {
			output.Warnf("%s has no signals: no agent runs there, or it has said nothing yet", args[0])
		}
		var rows [][]string
		for _, r := range reasons {
			rows = append(rows, []string{r.Time.Local().Format("15:04:05.000"), string(r.State), r.Source, r.Text})
		}
		return output.Table(rows)
	}
	return cmd
}
