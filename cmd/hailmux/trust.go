package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/cmd/hailmux/internal/run"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/text/plain"
)

func trustCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trust [DIR|FILE]",
		Short: "Let the commands of a project's hailmux.toml run, until they change",
		Long: "Print the commands of a project's hailmux.toml, and let them run until one of them\n" +
			"changes. At a terminal it asks first. With none, it works only from outside hailmux.\n" +
			"An agent in a pane cannot give this trust.",
		Args: cobra.MaximumNArgs(1),
	}
	host := cmd.Flags().String("host", "", "the project is on this `host` from the config")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ref, err := projectFileArg(*host, args, false)
		if err != nil {
			return err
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

// offerTrust is `trust` within another command, whose output is its own. It needs a terminal to ask at.
func offerTrust(ctx context.Context, ref api.ProjectRef) error {
	project, err := api.GetProject.Call(ctx, runningServer, ref)
	if err != nil || project.Trusted {
		return err
	}
	fmt.Fprint(os.Stderr, describeCommands(project))
	if err := askForTrust(ctx); err != nil {
		return err
	}
	_, err = api.TrustProject.Call(ctx, runningServer, api.TrustParams{ProjectRef: ref, Commands: project.Commands})
	return err
}

func askForTrust(ctx context.Context) error {
	ctx, stop := interruptible(ctx)
	defer stop()
	return confirm(ctx, "Let this run as you, on the code that agents write?", "nothing was trusted")
}

// confirmTrust asks at a terminal. With none, only the user's own script may go on.
func confirmTrust(ctx context.Context) error {
	if canAsk(os.Stdout) {
		return askForTrust(ctx)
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
