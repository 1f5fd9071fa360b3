package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/project"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// closeTimeout is how long a pane whose set-up has failed may take to close.
const closeTimeout = 15 * time.Second

// setupCommand is the process that a pane has while its worktree is set up.
func setupCommand() *cobra.Command {
	cmd := &cobra.Command{Use: project.SetupCommand, Args: cobra.NoArgs}
	var setup git.Setup
	cmd.Flags().StringArrayVar(&setup.Copy, "copy", nil, "")
	cmd.Flags().StringArrayVar(&setup.Scripts, "run", nil, "")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx, stop := interruptible(cmd.Context())
		defer stop()
		dir, _ := os.Getwd()
		worktree, isOurs := git.Owned(dir)
		if !isOurs {
			return errors.New("this is no worktree that hailmux made")
		}
		err := worktree.SetUp(ctx, setup, os.Environ(), os.Stdout)
		if exit, failed := errors.AsType[*exec.ExitError](err); failed && exit.Exited() {
			return exitError{code: exit.ExitCode()}
		}
		if ctx.Err() != nil {
			return exitError{code: output.ExitInterrupted}
		}
		return err
	}
	return cmd
}

// followSetup waits for the set-up of a pane's worktree, and shows it if stderr is a terminal.
// Otherwise it returns the last lines.
func followSetup(ctx context.Context, pane string) (unshown project.LastLines, err error) {
	show := unshown.Add
	if output.IsTerminal(os.Stderr) {
		show = func(text string) error {
			_, err := fmt.Fprint(os.Stderr, plain.Text(text)) // It may be from another machine.
			return err
		}
	}
	err = api.FollowSetup.Each(ctx, runningServer, api.PaneRef{Pane: pane}, show)
	return unshown, err
}

// awaitProgram returns a new pane once its own program runs. If the set-up before
// that fails or is given up, it closes the pane, as if that had never opened.
func awaitProgram(ctx context.Context, pane api.Pane) (api.Pane, error) {
	if pane.Setup == nil {
		return pane, nil
	}
	last, err := followSetup(ctx, pane.ID)
	if err == nil {
		if now, err := api.Get.Call(ctx, runningServer, api.PaneRef{Pane: pane.ID}); err == nil {
			return now, nil
		}
		pane.Setup = nil // A shell that has exited is gone already.
		return pane, nil
	}
	if api.CodeOf(err) == api.CodeNoServer {
		return pane, api.Errorf(api.CodeSetupFailed, "the server stopped during the set-up; %s keeps its prompt, and tries again when it is next started", pane.ID)
	}
	if ctx.Err() != nil {
		output.Warnf("the set-up is given up; the worktree %s stays", pane.Worktree)
	}
	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
	defer cancel()
	_, _ = api.Close.Call(closing, runningServer, api.CloseParams{Pane: pane.ID}) // Somebody else may have closed it.
	return pane, last.Explain(err, string(pane.Worktree))
}
