package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
)

func init() { addCommand(groupTurns, waitCommand) }

func waitCommand() *cobra.Command {
	var (
		names   []string
		first   bool
		timeout durationFlag
	)
	cmd := &cobra.Command{
		Use:   "wait PANE...",
		Short: "Wait until agents stop, or reach a state",
		Long: "Wait until each agent has stopped, and print its id and state. The exit code is 0\n" +
			"for idle or done, 3 for a question, and 1 for an error, an exit or a held queue.",
		Args: cobra.MinimumNArgs(1),
		ValidArgsFunction: func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return completePane(cmd, nil, typed)
		},
		RunE: func(cmd *cobra.Command, refs []string) error {
			var states []api.State
			for _, name := range names {
				if !slices.Contains(api.States(), api.State(name)) {
					return usageError("%q is not a state; --for takes any of %v", name, api.States())
				}
				states = append(states, api.State(name))
			}
			ctx, stop := waiting(cmd, timeout)
			defer stop()
			return waitForPanes(ctx, refs, states, first)
		},
	}
	cmd.Flags().StringSliceVar(&names, "for", nil, "wait for one of these `states` instead")
	cmd.Flags().BoolVar(&first, "any", false, "return when the first pane gets there")
	cmd.Flags().Var(&timeout, "timeout", "stop waiting after this long, with exit code 124")
	return cmd
}

// waiting returns a context that a signal or the timeout, if there is one, ends.
func waiting(cmd *cobra.Command, timeout durationFlag) (context.Context, context.CancelFunc) {
	ctx, stop := interruptible(cmd)
	if timeout == 0 {
		return ctx, stop
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(timeout))
	return ctx, func() { cancel(); stop() }
}

type arrival struct {
	api.Waited
	pane string
	err  error
}

// waitForPanes prints each pane as it arrives. A failure outranks a question in the exit code.
func waitForPanes(ctx context.Context, refs []string, states []api.State, first bool) error {
	ids, err := paneIDs(ctx, refs)
	if err != nil {
		return err
	}
	arrivals := make(chan arrival, len(ids))
	for _, id := range ids {
		go func() {
			waited, err := api.Wait.Call(ctx, rpc.Dialer(dial), api.WaitParams{Pane: id, For: states})
			arrivals <- arrival{waited, id, err}
		}()
	}
	var failed, asked error
	for range ids {
		a := <-arrivals
		if a.err == nil {
			if _, err := fmt.Println(a.pane, a.State); err != nil {
				return err
			}
			a.err = a.judge(states)
		} else if ctx.Err() != nil {
			return ctx.Err()
		}
		if a.Question != nil {
			asked = cmp.Or(asked, a.err)
		} else {
			failed = cmp.Or(failed, a.err)
		}
		if first {
			break
		}
	}
	return cmp.Or(failed, asked)
}

func paneIDs(ctx context.Context, refs []string) ([]string, error) {
	var ids []string
	for _, ref := range refs {
		pane, err := api.Get.Call(ctx, rpc.Dialer(dial), api.PaneRef{Pane: ref})
		if err != nil {
			return nil, err
		}
		if !slices.Contains(ids, pane.ID) {
			ids = append(ids, pane.ID)
		}
	}
	return ids, nil
}

func (a arrival) judge(wanted []api.State) error {
	switch {
	case slices.Contains(wanted, a.State):
		return nil
	case a.Question != nil:
		return askedError(a.pane, a.Question)
	case a.State == api.StateExited:
		return fmt.Errorf("%[1]s has exited; see `hailmux read %[1]s`", a.pane)
	case a.State == api.StateSuspended:
		return fmt.Errorf("%s is suspended; show it or send it a prompt", a.pane)
	case a.Error != nil:
		return fmt.Errorf("%s failed: %s", a.pane, a.Error.Text)
	case a.HeldBy != "":
		return fmt.Errorf("a prompt for %s is held: %s", a.pane, heldAdvice(a.pane, a.HeldBy))
	}
	return nil
}
