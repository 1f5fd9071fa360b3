package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/history"
	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

func historyForgetCommand() *cobra.Command {
	return sessionCommand("forget ID", "Erase a session from hailmux, and leave the agent's files", func(ctx context.Context, service *history.Service, ref api.SessionRef) error {
		done, err := forgetSession(ctx, service, ref)
		output.Warn(done.Warnings...)
		return err
	})
}

func forgetSession(ctx context.Context, service *history.Service, ref api.SessionRef) (api.Forgotten, error) {
	if ref.Host == "" {
		return service.Forget(ctx, ref)
	}
	return api.HistoryForget.Call(ctx, service.Server, ref)
}

func historyDeleteCommand() *cobra.Command {
	var yes bool
	cmd := sessionCommand("delete ID", "Erase a session from hailmux and from the agent's files", func(ctx context.Context, service *history.Service, ref api.SessionRef) error {
		plan, err := deleteSession(ctx, service, api.DeleteParams{SessionRef: ref})
		if err != nil {
			return err
		}
		// The whole id is used from here on, so that the answer cannot apply to another session.
		ref.Agent = plan.Session.Agent
		ref.ID = plan.Session.ID
		if !yes {
			if err := confirmDeletion(ctx, ref, plan); err != nil {
				return err
			}
		}
		done, err := deleteSession(ctx, service, api.DeleteParams{SessionRef: ref, Confirmed: true})
		output.Warn(done.Warnings...)
		return err
	})
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask for confirmation")
	return cmd
}

func deleteSession(ctx context.Context, service *history.Service, params api.DeleteParams) (api.Deletion, error) {
	if params.Host == "" {
		return service.Delete(ctx, params)
	}
	return api.HistoryDelete.Call(ctx, service.Server, params)
}

// confirmDeletion returns nil only if a person at a terminal says yes.
func confirmDeletion(ctx context.Context, ref api.SessionRef, plan api.Deletion) error {
	if !output.IsTerminal(os.Stdin) {
		return usageError("deleting session %s cannot be undone, and there is no terminal to ask at; add --yes", plain.Line(ref.ID))
	}
	heading := fmt.Sprintf("%s session %s", ref.Agent, ref.ID)
	if ref.Host != "" {
		heading += " on " + ref.Host
	}
	if plan.Session.Title != "" {
		heading += ": " + string(plan.Session.Title)
	}
	fmt.Fprintln(os.Stderr, plain.Line(heading))
	for _, file := range plan.Files {
		fmt.Fprintln(os.Stderr, " ", plain.Line(file))
	}
	return confirm(ctx, "Delete it for good, from the agent's files and from hailmux?", "nothing was deleted")
}
