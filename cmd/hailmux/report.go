package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/text/plain"
)

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report working|question|done|error|idle",
		Short: "Set the state of the pane that this runs in",
		Long: "Set the state of a pane that has no agent. It lasts until the next report, or\n" +
			"until the pane's shell starts another command.",
		Args: cobra.ExactArgs(1),
	}
	for _, state := range api.ReportedStates() {
		cmd.ValidArgs = append(cmd.ValidArgs, string(state))
	}
	var params api.ReportParams
	cmd.Flags().StringVar(&params.Text, "text", "", "a line of `text` to show with the state")
	cmd.Flags().StringVar(&params.Pane, "pane", "", "the `pane` whose state to set (default: this one)")
	_ = cmd.RegisterFlagCompletionFunc("pane", completePanes)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		params.State = api.State(args[0])
		params.Pane = cmp.Or(params.Pane, os.Getenv(home.EnvPane))
		if params.Pane == "" {
			return usageError("this does not run in a pane; name one with --pane")
		}
		_, err := call(cmd, api.Report, params)
		return err
	}
	return cmd
}

func rerunCommand() *cobra.Command {
	cmd := paneCommand("rerun PANE", "Run the command that a reboot or a stop has interrupted", cobra.ExactArgs(1))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		pane, err := call(cmd, api.Get, api.PaneRef{Pane: args[0]})
		if err != nil {
			return err
		}
		if _, err := call(cmd, api.Rerun, api.PaneRef{Pane: pane.ID}); err != nil {
			return err
		}
		if pane.Activity != nil && !pane.Activity.Exact {
			output.Warnf("the command is not known exactly, so it is only typed; finish it in %s", pane.ID)
		}
		return nil
	}
	return cmd
}

func failureCommand() *cobra.Command {
	cmd := paneCommand("failure PANE", "Print the output of a pane's failed command, or give it to an agent", cobra.ExactArgs(1))
	send := cmd.Flags().Bool("send", false, "give the output to the agent that works in the same checkout, and print the turn's id")
	to := cmd.Flags().String("to", "", "give the output to the agent in this `pane`")
	_ = cmd.RegisterFlagCompletionFunc("to", completePanes)
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !*send && *to == "" {
			return printFailure(cmd, args[0], *asJSON)
		}
		turn, err := call(cmd, api.SendFailure, api.SendFailureParams{Pane: args[0], To: *to})
		if err != nil {
			return err
		}
		return printTurn(turn, *asJSON)
	}
	return cmd
}

func printFailure(cmd *cobra.Command, pane string, asJSON bool) error {
	failure, err := call(cmd, api.GetFailure, api.PaneRef{Pane: pane})
	switch {
	case err != nil:
		return err
	case asJSON:
		return output.JSON(failure)
	case failure == nil:
		output.Warnf("no command has failed in %s", pane)
		return nil
	}
	output.Warn(failure.Summary)
	_, err = os.Stdout.WriteString(plain.Text(failure.Output) + "\n")
	return err
}
