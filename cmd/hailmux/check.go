package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/cmd/hailmux/internal/run"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/text/plain"
)

func checkCommand() *cobra.Command {
	cmd := paneCommand("check PANE", "Run the project's check in a pane's checkout", cobra.ExactArgs(1))
	cmd.Long = "Run the check of the project's hailmux.toml in a pane's checkout, and print its\n" +
		"output. The exit code is 0 if it passes, and 1 if not."
	fixes := cmd.Flags().Uint("fix", 0, "give a failure to the agent and check again, up to `N` times")
	onQuestion := cmd.Flags().String("on-question", "fail", "if the agent asks while it fixes, `fail` with exit code 3, or wait")
	asJSON := jsonFlag(cmd)
	var timeout time.Duration
	timeoutFlag(cmd, &timeout)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		pastQuestions, err := waitsAtQuestions(*onQuestion)
		if err != nil {
			return err
		}
		ctx, stop := interruptibleWithin(cmd.Context(), timeout)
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
				return printCheck(result, *asJSON)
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
	if err != nil || turn.State == api.TurnDone {
		return err
	}
	return turnExit(pane, turn)
}

func printCheck(result api.CheckResult, asJSON bool) error {
	var exit exitError
	if result.State != api.CheckPassed {
		exit.code = output.ExitFailure
	}
	if asJSON {
		return cmp.Or[error](output.JSON(result), exit)
	}
	if result.Output != "" {
		// A reader that has closed the pipe must not turn a failure into a success.
		if err := output.Answer(result.Output); err != nil && !errors.Is(err, syscall.EPIPE) {
			return err
		}
	}
	output.Warn(result.Summary())
	if result.Stale {
		output.Warn("files changed while it ran, so that is out of date; if the check writes them itself, have git ignore them")
	}
	return exit
}

func trustCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trust [DIR]",
		Short: "Let the commands of a project's hailmux.toml run, until they change",
		Long: "Print the commands of a project's hailmux.toml, and let them run until one of them\n" +
			"changes. At a terminal it asks first. With none, it works only from outside hailmux.\n" +
			"An agent in a pane cannot give this trust.",
		Args: cobra.MaximumNArgs(1),
	}
	var ref api.ProjectRef
	cmd.Flags().StringVar(&ref.Host, "host", "", "the project is on this host from the config")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if len(args) > 0 {
			ref.Cwd = args[0]
		}
		if ref.Host == "" {
			if ref.Cwd, err = filepath.Abs(ref.Cwd); err != nil {
				return err
			}
		}
		project, err := callStarting(cmd, api.GetProject, ref)
		if err != nil {
			return err
		}
		if len(project.Commands) == 0 {
			return api.Errorf(api.CodeNotFound, `there is no command to trust; put a line like check = "make test" in %s`, project.File)
		}
		fmt.Print(describeCommands(project))
		if !project.Trusted {
			if err := confirmTrust(cmd.Context()); err != nil {
				return err
			}
		}
		if _, err := call(cmd, api.TrustProject, api.TrustParams{ProjectRef: ref, Commands: project.Commands}); err != nil {
			return err
		}
		return output.Line("Trusted, until a command changes.")
	}
	return cmd
}

// describeCommands marks each line of a command, so that none can pass for hailmux's own words.
func describeCommands(project api.Project) string {
	var text strings.Builder
	fmt.Fprintln(&text, plain.Line(project.File))
	for _, command := range project.Commands {
		fmt.Fprintf(&text, "%s:\n", plain.Line(command.Name))
		for line := range strings.SplitSeq(plain.Command(command.Run), "\n") {
			fmt.Fprintln(&text, "  |", line)
		}
	}
	return text.String()
}

// confirmTrust asks at a terminal. With none, only the user's own script may go on.
func confirmTrust(ctx context.Context) error {
	if output.IsTerminal(os.Stdin) && output.IsTerminal(os.Stdout) {
		ctx, stop := interruptible(ctx)
		defer stop()
		return confirm(ctx, "Let this run as you, on the code that agents write?", "nothing was trusted")
	}
	if isStartedByHailmux() {
		return api.Errorf(api.CodeRefused, "nothing was trusted: an agent cannot trust a project's commands, and nor can "+
			"anything else that hailmux has started, unless it has a terminal to ask at; ask the user to run `hailmux trust`")
	}
	return nil
}

// isStartedByHailmux goes by the environment, which a process keeps when it leaves its parents.
func isStartedByHailmux() bool {
	marks := []string{home.EnvPane, run.EnvMark, git.EnvMark}
	return slices.ContainsFunc(marks, func(name string) bool { return os.Getenv(name) != "" })
}
