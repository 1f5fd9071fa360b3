package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
)

func continueCommand() *cobra.Command {
	cmd := paneCommand("continue PANE|--all", "Go on with a turn that an error, a limit or a restart ended", cobra.MaximumNArgs(1))
	cmd.Long = "Have an agent go on with a turn that an error, a usage limit or a restart ended, and print\n" +
		"the new turn's id. Prompts that were held behind that turn follow it. It is safe to repeat."
	var flags turnFlags
	flags.addTo(cmd)
	var params api.ContinueParams
	all := cmd.Flags().Bool("all", false, "continue in every pane that has such a turn")
	cmd.Flags().BoolVar(&params.AfterLimit, "after-limit", false, "go on when the usage limit ends, and not now")
	cmd.Flags().BoolVar(&params.Cancel, "cancel", false, "call off a continuation that has not begun")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case *all == (len(args) == 1):
			return usageError("continue needs either a pane or --all")
		case params.AfterLimit && params.Cancel:
			return usageError("continue takes either --after-limit or --cancel")
		case flags.wait && (*all || params.AfterLimit || params.Cancel):
			return usageError("--wait is for one pane that goes on now")
		}
		ctx, stop := interruptibleWithin(cmd.Context(), *flags.timeout)
		defer stop()
		if err := ensureServer(ctx); err != nil { // After a reboot, this may be the first command.
			return err
		}
		if *all {
			return continueAll(ctx, params, flags.asJSON)
		}
		params.Pane = args[0]
		turn, err := api.Continue.Call(ctx, runningServer, params)
		switch {
		case err != nil:
			return err
		case flags.wait:
			return printResult(ctx, params.Pane, turn.ID, flags)
		case (params.AfterLimit || params.Cancel) && !flags.asJSON:
			return nil // No new turn has begun, so there is no id to print.
		}
		return printTurn(turn, flags.asJSON)
	}
	return cmd
}

// continued is what `continue --all` did in one pane.
type continued struct {
	Pane  string     `json:"pane"`
	Turn  *api.Turn  `json:"turn"`
	Error *api.Error `json:"error"`
}

// continueAll goes on past a pane that fails, and then fails itself.
func continueAll(ctx context.Context, params api.ContinueParams, asJSON bool) error {
	panes, err := api.List.Call(ctx, runningServer, api.Nothing{})
	if err != nil {
		return err
	}
	panes = slices.DeleteFunc(panes, func(p api.Pane) bool { return !concerns(params, p) })
	var results []continued
	var rows [][]string
	var failures []error
	for _, pane := range panes {
		params.Pane = pane.ID
		turn, err := api.Continue.Call(ctx, runningServer, params)
		if ctx.Err() != nil && err != nil {
			return err
		}
		if err != nil {
			results = append(results, continued{Pane: pane.ID, Error: new(describeFailure(err))})
			failures = append(failures, fmt.Errorf("%s: %w", pane.ID, err))
			continue
		}
		results = append(results, continued{Pane: pane.ID, Turn: &turn})
		rows = append(rows, []string{pane.ID, turn.ID})
	}
	if asJSON {
		return exitAfterReport(len(failures) > 0, output.JSONArray(results))
	}
	if len(panes) == 0 {
		output.Warn("no pane has such a turn, so nothing was done")
	}
	err = output.Table(rows)
	if len(failures) > 0 {
		return exitError{code: output.ExitFailure, cause: errors.Join(failures...)}
	}
	return err
}

// concerns reports whether a pane is one of all that a call is meant for.
func concerns(params api.ContinueParams, p api.Pane) bool {
	switch {
	case params.Cancel:
		return p.ContinuesAt != nil
	case params.AfterLimit:
		return p.Unfinished && p.LimitedUntil != nil
	}
	return p.Unfinished
}
