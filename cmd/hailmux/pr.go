package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

func prCommand() *cobra.Command {
	var params api.PRParams
	var status, fix bool
	cmd := landCommand("pr PANE", "Push a pane's branch, and open a pull request with gh", func(ctx context.Context, pane string, flags *landFlags) (err error) {
		if fix {
			return sendPRCheck(ctx, pane, *flags.asJSON)
		}
		params.Pane = pane
		if params.Message, err = textArg(params.Message); err != nil {
			return err
		}
		var pr api.PullRequest
		if status {
			pr, err = api.RefreshPR.Call(ctx, runningServer, api.PaneRef{Pane: pane})
		} else {
			pr, err = api.OpenPR.Call(ctx, runningServer, params)
		}
		switch {
		case err != nil:
			return flags.fail(ctx, pane, err)
		case *flags.asJSON:
			return output.JSON(pr)
		case status:
			return output.Table([][]string{{pr.URL, string(pr.State), "checks: " + string(cmp.Or(pr.Checks, "none")), strings.Join(pr.Failed, ", ")}})
		}
		return output.Line(plain.Line(pr.URL))
	})
	cmd.Long = "Push a pane's branch, open a pull request with gh unless one is open, and print its URL."
	cmd.Flags().BoolVar(&params.Draft, "draft", false, "open the request as a draft")
	messageFlag(cmd, &params.Message, "the `message` for uncommitted changes, and the request's title and text")
	cmd.Flags().BoolVar(&status, "status", false, "only print how the request and its checks stand now")
	cmd.Flags().BoolVar(&fix, "fix", false, "only give the request's failed checks, with their logs, to the agent")
	cmd.MarkFlagsMutuallyExclusive("status", "fix", "draft")
	cmd.MarkFlagsMutuallyExclusive("status", "fix", "message")
	return cmd
}

func sendPRCheck(ctx context.Context, pane string, asJSON bool) error {
	turn, err := api.SendPRCheck.Call(ctx, runningServer, api.PaneRef{Pane: pane})
	if err != nil {
		return err
	}
	return printTurn(turn, asJSON)
}
