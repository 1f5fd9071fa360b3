package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
)

func waitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "wait PANE...",
		Short: "Wait until agents stop, or reach a state",
		Long: "Wait until each agent has stopped, and print its id and state. The exit code is 0\n" +
			"for idle or done, 3 for a question, and 1 for an error, an exit or a held queue.",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completePanes,
	}
	stateNames := cmd.Flags().StringSlice("for", nil, "wait for one of these `states` instead, with commas between them")
	onlyFirst := cmd.Flags().Bool("any", false, "return when the first pane gets there")
	timeout := timeoutFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, refs []string) error {
		states, err := parseStates(*stateNames)
		if err != nil {
			return err
		}
		ctx, stop := interruptibleWithin(cmd.Context(), *timeout)
		defer stop()
		ids, err := paneIDs(ctx, refs)
		if err != nil {
			return err
		}
		return waitForPanes(ctx, ids, states, *onlyFirst)
	}
	return cmd
}

func parseStates(names []string) ([]api.State, error) {
	var states []api.State
	for _, name := range names {
		if !slices.Contains(api.States(), api.State(name)) {
			return nil, usageError("%q is not a state; --for takes any of %v", name, api.States())
		}
		states = append(states, api.State(name))
	}
	return states, nil
}

// paneIDs returns the id of each pane once, however often it is named.
func paneIDs(ctx context.Context, refs []string) ([]string, error) {
	var ids []string
	for _, ref := range refs {
		pane, err := api.Get.Call(ctx, runningServer, api.PaneRef{Pane: ref})
		if err != nil {
			return nil, err
		}
		if !slices.Contains(ids, pane.ID) {
			ids = append(ids, pane.ID)
		}
	}
	return ids, nil
}

// waitResult is how the wait for one pane ended.
type waitResult struct {
	pane   string
	waited api.Waited
	err    error
}

// waitForPanes prints each pane as it gets there. A failure outranks a question in the exit code.
func waitForPanes(ctx context.Context, ids []string, states []api.State, onlyFirst bool) error {
	results := make(chan waitResult, len(ids))
	for _, id := range ids {
		go func() {
			waited, err := api.Wait.Call(ctx, runningServer, api.WaitParams{Pane: id, For: states})
			results <- waitResult{pane: id, waited: waited, err: err}
		}()
	}
	wanted := len(ids)
	if onlyFirst {
		wanted = 1
	}
	var failure, question error
	for range wanted {
		r := <-results
		if r.err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		if r.err != nil {
			failure = cmp.Or(failure, r.err)
			continue
		}
		if err := output.Line(r.pane, r.waited.State); err != nil {
			return err
		}
		switch {
		case slices.Contains(states, r.waited.State):
		case r.waited.Question != nil:
			question = cmp.Or[error](question, questionExit(r.pane, r.waited.Question))
		default:
			failure = cmp.Or(failure, stopError(r.pane, r.waited))
		}
	}
	return cmp.Or(failure, question)
}

// stopError says what is wrong with a pane that has stopped, or returns nil.
func stopError(pane string, waited api.Waited) error {
	switch {
	case waited.State == api.StateExited:
		return fmt.Errorf("%[1]s has exited; see `hailmux read %[1]s`", pane)
	case waited.State == api.StateSuspended:
		return fmt.Errorf("%s is suspended; show it or send it a prompt", pane)
	case waited.Error != nil:
		return fmt.Errorf("%s failed: %s", pane, waited.Error.Text)
	case waited.HeldBy != "":
		return fmt.Errorf("a prompt for %s is held: %s", pane, heldAdvice(pane, waited.HeldBy))
	}
	return nil
}
