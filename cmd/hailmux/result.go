package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/text/plain"
)

func init() { addCommand(groupTurns, resultCommand) }

func resultCommand() *cobra.Command {
	var (
		flags turnFlags
		turn  string
	)
	cmd := &cobra.Command{
		Use:               "result PANE",
		Short:             "Print the answer of a turn",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completePane,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := flags.check(); err != nil {
				return err
			}
			ctx, stop := waiting(cmd, flags.timeout)
			defer stop()
			return flags.printResult(ctx, args[0], turn)
		},
	}
	flags.add(cmd)
	cmd.Flags().StringVar(&turn, "turn", "", "the turn's `id` (default: the latest)")
	return cmd
}

// turnFlags are the flags that send and result share.
type turnFlags struct {
	wait, json bool
	onQuestion string
	timeout    durationFlag
}

func (f *turnFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.wait, "wait", false, "wait for the turn to end")
	cmd.Flags().BoolVar(&f.json, "json", false, "print the turn as JSON")
	cmd.Flags().StringVar(&f.onQuestion, "on-question", "fail", "at a question, `fail` with exit code 3, or wait")
	cmd.Flags().Var(&f.timeout, "timeout", "stop waiting after this long, with exit code 124")
}

func (f *turnFlags) check() error {
	if f.onQuestion != "fail" && f.onQuestion != "wait" {
		return usageError("--on-question takes fail or wait, not %q", f.onQuestion)
	}
	return nil
}

// printResult prints what a turn has answered, and fails unless it is done.
func (f *turnFlags) printResult(ctx context.Context, pane, id string) error {
	// The first call pins "the latest", so that a repeat after a restart means the same turn.
	turn, err := api.Result.Call(ctx, rpc.Dialer(dial), api.ResultParams{Pane: pane, Turn: id})
	if err == nil && f.wait && !turn.State.Ended() {
		turn, err = api.Result.Call(ctx, rpc.Dialer(dial), api.ResultParams{Pane: pane, Turn: turn.ID, Wait: true, PastQuestions: f.onQuestion == "wait"})
	}
	if err != nil {
		return err
	}
	verdict := judgeTurn(pane, turn)
	if f.json {
		verdict.cause, err = nil, printJSON(turn)
	} else if turn.Response != "" {
		err = printAnswer(string(turn.Response))
	}
	if err != nil || verdict.code == 0 {
		return err
	}
	return verdict
}

// printAnswer gives a pipe the exact text, and a terminal no control codes.
func printAnswer(text string) error {
	if term.IsTerminal(int(os.Stdout.Fd())) {
		text = plain.Text(text)
	}
	_, err := fmt.Println(text)
	return err
}

func judgeTurn(pane string, turn api.Turn) exitError {
	var why string
	switch {
	case turn.State == api.TurnDone:
		return exitError{}
	case turn.Question != nil:
		return askedError(pane, turn.Question)
	case turn.Error != nil:
		why = "failed: " + turn.Error.Text
	case turn.CutOff:
		why = "was cut off when the agent was stopped; send the prompt again"
	case turn.State == api.TurnInterrupted:
		why = "was interrupted"
	case turn.State == api.TurnCancelled:
		why = "was taken out of the queue"
	case turn.State == api.TurnExited, turn.HeldBy == api.HeldByExit:
		why = fmt.Sprintf("did not finish, since the agent exited; see `hailmux read %s`", pane)
	case turn.HeldBy != "":
		why = "is held: " + heldAdvice(pane, turn.HeldBy)
	default:
		why = fmt.Sprintf("is still %s; add --wait", turn.State)
	}
	return exitError{exitFailure, fmt.Errorf("turn %s %s", turn.ID, why)}
}

func askedError(pane string, q *api.Question) exitError {
	return exitError{exitQuestion, fmt.Errorf("%s waits at a question (%s: %s); see `hailmux answer --help`", pane, q.Kind, plain.Fit(q.Text, 80))}
}

func heldAdvice(pane string, heldBy api.NullString) string {
	switch heldBy {
	case api.HeldByDraft:
		return "there is a draft in the input box; send or clear it"
	case api.HeldByScreen:
		return fmt.Sprintf("the agent does not show its input box; see `hailmux read %s`", pane)
	}
	return fmt.Sprintf("an %s came after it was queued; run `hailmux queue %s resume` or `clear`", heldBy, pane)
}
