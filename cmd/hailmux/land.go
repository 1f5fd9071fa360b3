package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// landFlags are those that commit, sync, merge and pr share.
type landFlags struct {
	ask     bool
	asJSON  *bool
	timeout *time.Duration
}

// landCommand returns a command that runs with those flags.
func landCommand(use, short string, run func(ctx context.Context, pane string, flags *landFlags) error) *cobra.Command {
	cmd := paneCommand(use, short, cobra.ExactArgs(1))
	flags := &landFlags{asJSON: jsonFlag(cmd), timeout: timeoutFlag(cmd)}
	cmd.Flags().BoolVar(&flags.ask, "ask", false, "give a conflict, or a hook or check that fails, to the agent")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop := interruptibleWithin(cmd.Context(), *flags.timeout)
		defer stop()
		return run(ctx, args[0], flags)
	}
	return cmd
}

// askAgent gives a failure to the agent if that was asked for. Otherwise the turn is empty.
func (f *landFlags) askAgent(ctx context.Context, pane string, failure error) (api.Turn, error) {
	code := api.CodeOf(failure)
	if !f.ask || !api.AgentCanClear(code) {
		return api.Turn{}, nil
	}
	return api.AskAgent.Call(ctx, runningServer, api.AskParams{Pane: pane, Code: code})
}

// fail returns the error for a landing that has failed, after it was given to the agent if that was asked for.
func (f *landFlags) fail(ctx context.Context, pane string, failure error) error {
	turn, err := f.askAgent(ctx, pane, failure)
	return f.describe(failure, turn, err)
}

// describe prints what git or a hook said as the lines that they are. Its error has the rest.
func (f *landFlags) describe(failure error, asked api.Turn, askErr error) error {
	code := api.CodeOf(failure)
	cause, said, hasOutput := strings.Cut(failure.Error(), "\n")
	cause = strings.TrimSuffix(cause, ":")
	switch {
	case askErr != nil:
		cause += "; the agent could not be asked: " + askErr.Error()
	case asked.ID != "":
		cause += "; the agent has it as turn " + asked.ID
	case api.AgentCanClear(code):
		cause += "; --ask gives that to the agent"
	case code == api.CodeUncommitted:
		cause += "; see `hailmux commit --help`"
	case !hasOutput:
		return failure
	}
	if hasOutput && *f.asJSON {
		cause += ":\n" + said
	} else if hasOutput {
		fmt.Fprintln(os.Stderr, plain.Text(said))
	}
	return api.Errorf(code, "%s", cause)
}

func messageFlag(cmd *cobra.Command, message *string, usage string) {
	cmd.Flags().StringVarP(message, "message", "m", "", usage+"; - reads it from standard input")
}

func commitCommand() *cobra.Command {
	var message string
	cmd := landCommand("commit PANE -m MESSAGE", "Commit all changes in a pane's checkout", func(ctx context.Context, pane string, flags *landFlags) error {
		message, err := textArg(message)
		if err != nil {
			return err
		}
		if strings.TrimSpace(message) == "" {
			return usageError("a commit needs a message; give one with -m")
		}
		committed, err := api.Commit.Call(ctx, runningServer, api.CommitParams{Pane: pane, Message: message})
		switch {
		case err != nil:
			return flags.fail(ctx, pane, err)
		case *flags.asJSON:
			return output.JSON(committed)
		case committed.Commit == "":
			output.Warn("there is nothing to commit")
			return nil
		}
		return output.Line(committed.Commit)
	})
	messageFlag(cmd, &message, "the commit's `message`")
	return cmd
}

func syncCommand() *cobra.Command {
	var params api.SyncParams
	cmd := landCommand("sync PANE", "Merge the base branch's new commits into a pane's branch", func(ctx context.Context, pane string, flags *landFlags) error {
		params.Pane = pane
		synced, failure := api.Sync.Call(ctx, runningServer, params)
		if failure == nil {
			return printSynced(synced, *flags.asJSON)
		}
		turn, err := flags.askAgent(ctx, pane, failure)
		if err != nil || turn.ID == "" {
			return flags.describe(failure, turn, err)
		}
		// The agent does the sync now, as was asked.
		if !*flags.asJSON {
			output.Warn(flags.describe(failure, turn, nil).Error())
		}
		return printTurn(turn, *flags.asJSON)
	})
	cmd.Flags().BoolVar(&params.KeepConflicts, "keep-conflicts", false, "leave a merge that conflicts unfinished, for you to resolve")
	cmd.MarkFlagsMutuallyExclusive("ask", "keep-conflicts")
	return cmd
}

func printSynced(synced api.Synced, asJSON bool) error {
	switch {
	case asJSON:
		return output.JSON(synced)
	case len(synced.Conflicts) > 0:
		return output.Line("Resolve and `git add`", plain.List(synced.Conflicts)+", then commit.")
	case synced.Commits == 0:
		return output.Line("Already up to date with", plain.Line(synced.Base)+".")
	}
	return output.Line("Updated from", plain.Line(synced.Base)+".")
}

func mergeCommand() *cobra.Command {
	var params api.MergeParams
	cmd := landCommand("merge PANE", "Check a pane's branch, and merge it into the one it forked from", func(ctx context.Context, pane string, flags *landFlags) (err error) {
		params.Pane = pane
		if params.Message, err = textArg(params.Message); err != nil {
			return err
		}
		merged, err := api.Merge.Call(ctx, runningServer, params)
		if err != nil {
			return flags.fail(ctx, pane, err)
		}
		return exitAfterReport(merged.Kept != "", printMerged(merged, *flags.asJSON))
	})
	cmd.Long = "Merge a pane's branch into the one it forked from, if the project's check passes on the\n" +
		"merged files. A conflict or a git hook that fails changes nothing."
	cmd.Flags().BoolVar(&params.Squash, "squash", false, "make one commit of all the branch's work")
	messageFlag(cmd, &params.Message, "the `message` for uncommitted changes, and for a squash")
	cmd.Flags().BoolVar(&params.NoCheck, "no-check", false, "merge without the project's check")
	cmd.Flags().BoolVar(&params.Close, "close", false, "afterwards, close the worktree's panes and remove it")
	return cmd
}

func printMerged(merged api.Merged, asJSON bool) error {
	if asJSON {
		return output.JSON(merged)
	}
	text := fmt.Sprintf("Merged %s into %s.", merged.Branch, merged.Base)
	if merged.Commit == "" {
		text = fmt.Sprintf("%s already has all of %s.", merged.Base, merged.Branch)
	}
	err := output.Line(plain.Line(text))
	if merged.Kept != "" {
		output.Warnf("the worktree stays: %s", merged.Kept)
	}
	return err
}
