package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/internal/text/when"
)

// turnFlags are the flags that send and result share.
type turnFlags struct {
	wait          bool
	asJSON        bool
	timeout       *time.Duration
	onQuestion    string
	pastQuestions bool // what onQuestion says
}

func (f *turnFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.wait, "wait", false, "wait for the turn to end")
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print the turn as JSON")
	cmd.Flags().StringVar(&f.onQuestion, "on-question", "fail", "the `action` at a question: fail with exit code 3, or wait")
	f.timeout = timeoutFlag(cmd)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		var err error
		f.pastQuestions, err = waitsAtQuestions(f.onQuestion)
		return err
	}
}

func sendCommand() *cobra.Command {
	cmd := paneCommand("send PANE TEXT", "Queue a prompt and print its turn's id", cobra.ExactArgs(2))
	cmd.Long = "Queue a prompt and print its turn's id. If TEXT is -, it is read from standard input.\n" +
		"Put -- before text that starts with a dash.\n" +
		"A pane with no agent gets the text and Enter at once."
	var flags turnFlags
	flags.addTo(cmd)
	var prompt sendFlags
	prompt.addTo(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		params, err := prompt.params(cmd, args[0], args[1])
		if err != nil {
			return err
		}
		ctx, stop := interruptibleWithin(cmd.Context(), *flags.timeout)
		defer stop()
		turn, err := api.SendPrompt(ctx, runningServer, params)
		switch {
		case err != nil:
			return err
		case flags.wait:
			return printResult(ctx, params.Pane, turn.ID, flags)
		case turn.Steer && turn.SendAt == nil:
			return printSteered(ctx, params.Pane, turn.ID, flags)
		}
		return printTurn(turn, flags.asJSON)
	}
	return cmd
}

// sendFlags are the flags that say what kind of prompt it is.
type sendFlags struct {
	command bool
	steer   bool
	stdin   bool
	at      string
	images  imageFlag
}

func (f *sendFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.command, "command", false, "let the agent take a leading / or ! as a command")
	cmd.Flags().BoolVar(&f.steer, "steer", false, "give the text to the running turn, and return once that has taken it")
	cmd.Flags().StringVar(&f.at, "at", "", "send it at this `time`, such as "+when.Examples)
	stdinFlag(cmd, &f.stdin)
	f.images.addTo(cmd)
}

func (f *sendFlags) params(cmd *cobra.Command, pane, text string) (api.SendParams, error) {
	var err error
	p := api.SendParams{Pane: pane, Command: f.command, Steer: f.steer, Key: rand.Text()}
	if cmd.Flags().Changed("at") { // An empty variable must not mean now.
		if p.At, err = when.Parse(f.at, time.Now()); err != nil {
			return p, usageError("--at: %v", err)
		}
	}
	if p.Images, err = f.images.read(); err != nil {
		return p, err
	}
	p.Text, err = promptArg(text, f.stdin)
	return p, err
}

// printTurn prints a turn's id, or the whole turn as JSON.
func printTurn(turn api.Turn, asJSON bool) error {
	if asJSON {
		return output.JSON(turn)
	}
	return output.Line(turn.ID)
}

// printSteered prints the turn that has taken a steer, and fails if none has.
func printSteered(ctx context.Context, pane, id string, flags turnFlags) error {
	params := api.ResultParams{Pane: pane, Turn: id, Wait: true, UntilTaken: true, PastQuestions: flags.pastQuestions}
	turn, err := api.Result.Call(ctx, runningServer, params)
	if err != nil {
		return err
	}
	if err := printTurn(turn, flags.asJSON); err != nil {
		return err
	}
	if turn.StartedAt != nil {
		return nil
	}
	exit := turnExit(pane, turn)
	if flags.asJSON {
		exit.cause = nil // The turn is the one document, and says why itself.
	}
	return exit
}

func resultCommand() *cobra.Command {
	cmd := paneCommand("result PANE", "Print the answer of a turn", cobra.ExactArgs(1))
	var flags turnFlags
	flags.addTo(cmd)
	turn := cmd.Flags().String("turn", "", "the turn's `id` (default: the latest)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop := interruptibleWithin(cmd.Context(), *flags.timeout)
		defer stop()
		return printResult(ctx, args[0], *turn, flags)
	}
	return cmd
}

// printResult prints what a turn has answered, and fails unless it is done.
func printResult(ctx context.Context, pane, id string, flags turnFlags) error {
	// The first call pins "the latest", so that a repeat after a restart means the same turn.
	turn, err := api.Result.Call(ctx, runningServer, api.ResultParams{Pane: pane, Turn: id})
	if err != nil {
		return err
	}
	if flags.wait && !turn.State.Ended() {
		turn, err = api.Result.Call(ctx, runningServer, api.ResultParams{Pane: pane, Turn: turn.ID, Wait: true, PastQuestions: flags.pastQuestions})
		if err != nil {
			return err
		}
	}
	exit := turnExit(pane, turn)
	if flags.asJSON {
		exit.cause = nil // The turn is the one document, and says why itself.
		err = output.JSON(turn)
	} else if turn.Response != "" {
		err = output.Answer(string(turn.Response))
	}
	if err != nil {
		return err
	}
	return exit
}

// turnExit returns the exit code for a turn, with the cause unless it is done.
func turnExit(pane string, turn api.Turn) exitError {
	var why string
	switch {
	case turn.State == api.TurnDone:
		return exitError{code: 0}
	case turn.Question != nil:
		return questionExit(pane, turn.Question)
	case turn.Error != nil:
		why = "failed: " + turn.Error.Text
	case turn.CutOff:
		why = fmt.Sprintf("was cut off when the agent was stopped; go on with `hailmux continue %s`", pane)
	case turn.State == api.TurnInterrupted:
		why = "was interrupted"
	case turn.State == api.TurnCancelled:
		why = "was taken out of the queue"
	case turn.State == api.TurnExited, turn.HeldBy == api.HeldByExit:
		why = fmt.Sprintf("did not finish, since the agent exited; see `hailmux read %s`", pane)
	case turn.HeldBy == api.HeldByTime && turn.SendAt != nil:
		why = fmt.Sprintf("waits until %s; add --wait", when.Format(*turn.SendAt, time.Now()))
	case turn.HeldBy != "":
		why = "is held: " + heldAdvice(pane, turn.HeldBy)
	default:
		why = fmt.Sprintf("is still %s; add --wait", turn.State)
	}
	return exitError{code: output.ExitFailure, cause: fmt.Errorf("turn %s %s", turn.ID, why)}
}

func questionExit(pane string, question *api.Question) exitError {
	cause := fmt.Errorf("%s waits at a question (%s: %s); see `hailmux answer --help`", pane, question.Kind, plain.Fit(question.Text, 80))
	return exitError{code: output.ExitQuestion, cause: cause}
}

func heldAdvice(pane string, heldBy api.NullString) string {
	switch heldBy {
	case api.HeldByDraft:
		return "there is a draft in the input box; send or clear it"
	case api.HeldByMode:
		return fmt.Sprintf("the agent skips permission checks that it was to keep; choose another mode in %s, or see waitsFor in `hailmux ls --json`", pane)
	case api.HeldByMaxWorking:
		return "as many agents work as max_working allows; it goes when its turn comes"
	case api.HeldByDisk:
		return "it cannot be saved, and goes once it can; see `hailmux server status`"
	case api.HeldByScreen:
		return fmt.Sprintf("the agent does not show its input box; see `hailmux read %s`", pane)
	case api.HeldByLanding:
		return "a commit, a sync, a merge or a push is under way in its checkout; it goes when that has ended"
	case api.HeldByError, api.HeldByInterrupt:
		return fmt.Sprintf("an %s came after it was queued; run `hailmux queue %s resume` or `clear`", heldBy, pane)
	}
	return fmt.Sprintf("`hailmux queue %s` shows it as held by %s", pane, heldBy)
}
