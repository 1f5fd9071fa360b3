package main

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

func checkCommand() *cobra.Command {
	cmd := paneCommand("check PANE", "Run the project's check in a pane's checkout", cobra.ExactArgs(1))
	cmd.Long = "Run the check of the project's hailmux.toml in a pane's checkout, and print its\n" +
		"output. The exit code is 0 if it passes, and 1 if not."
	fixes := cmd.Flags().Uint("fix", 0, "give a failure to the agent and check again, up to `N` times")
	onQuestion := cmd.Flags().String("on-question", "fail", "the `action` at a question during a fix: fail with exit code 3, or wait")
	asJSON := jsonFlag(cmd)
	timeout := timeoutFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		pastQuestions, err := waitsAtQuestions(*onQuestion)
		if err != nil {
			return err
		}
		ctx, stop := interruptibleWithin(cmd.Context(), *timeout)
		defer stop()
		pane, err := api.Get.Call(ctx, runningServer, api.PaneRef{Pane: args[0]})
		if err != nil {
			return err
		}
		if *fixes > 0 {
			if err := checkCanFix(pane); err != nil {
				return err
			}
		}
		for round := uint(1); ; round++ {
			result, err := api.RunCheck.Call(ctx, runningServer, api.PaneRef{Pane: pane.ID})
			if err != nil {
				return err
			}
			if result.State != api.CheckFailed || round > *fixes {
				return exitAfterReport(result.State != api.CheckPassed, printCheck(result, *asJSON))
			}
			output.Warnf("%s; giving that to the agent (%d of %d)", result.Summary(), round, *fixes)
			if err := awaitFix(ctx, pane.ID, pastQuestions); err != nil {
				return err
			}
		}
	}
	return cmd
}

func checkCanFix(pane api.Pane) error {
	if pane.Agent == "" {
		return usageError("--fix needs an agent, and %s has none", pane.ID)
	}
	isPane := func(info proc.Info) bool { return pane.Host == "" && pane.PID != nil && info.PID == *pane.PID }
	if slices.ContainsFunc(proc.Ancestors(os.Getpid()), isPane) {
		return usageError("--fix would wait for the agent that runs this command; leave it out")
	}
	return nil
}

// awaitFix gives the failure to the agent, and fails unless that turn is done.
func awaitFix(ctx context.Context, pane string, pastQuestions bool) error {
	turn, err := api.SendCheck.Call(ctx, runningServer, api.PaneRef{Pane: pane})
	if err != nil {
		return err
	}
	turn, err = api.Result.Call(ctx, runningServer, api.ResultParams{Pane: pane, Turn: turn.ID, Wait: true, PastQuestions: pastQuestions})
	if err != nil {
		return err
	}
	if turn.State != api.TurnDone {
		return turnExit(pane, turn)
	}
	return nil
}

func printCheck(result api.CheckResult, asJSON bool) error {
	if asJSON {
		return output.JSON(result)
	}
	var err error
	if result.Output != "" {
		err = output.Answer(result.Output)
	}
	output.Warn(result.Summary())
	if result.Stale {
		output.Warn("files changed while it ran, so that is out of date; if the check writes them itself, have git ignore them")
	}
	return err
}
