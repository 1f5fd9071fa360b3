package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/api"
)

// The groups of commands in the help.
const (
	groupPanes   = "Panes"
	groupTurns   = "Prompts, turns and questions"
	groupHistory = "History"
	groupUpkeep  = "Upkeep"
	groupHidden  = "" // roles that hailmux starts by itself
)

type listed struct {
	group string
	build func() *cobra.Command
}

var commands []listed

func addCommand(group string, build func() *cobra.Command) {
	commands = append(commands, listed{group, build})
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "hailmux",
		Short:         "A terminal multiplexer for several coding agents at once",
		Long:          "hailmux shows coding agents side by side, colours each by what it is doing,\nand finds and resumes their past sessions. With no command, it opens the interface.",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	for _, group := range []string{groupPanes, groupTurns, groupHistory, groupUpkeep} {
		root.AddGroup(&cobra.Group{ID: group, Title: group + ":"})
	}
	root.SetHelpCommandGroupID(groupUpkeep)
	root.SetCompletionCommandGroupID(groupUpkeep)
	for _, c := range commands {
		cmd := c.build()
		cmd.GroupID, cmd.Hidden = c.group, c.group == groupHidden
		root.AddCommand(cmd)
		if cmd.Name() == "attach" {
			root.RunE = cmd.RunE
		}
	}
	return root
}

// execute runs a command line and returns its exit code.
func execute(args []string) int {
	// With a handler, a closed pipe is an error to the writer rather than its death.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	root, began := rootCommand(), false
	root.SetArgs(args)
	root.PersistentPreRun = func(*cobra.Command, []string) { began = true }
	cmd, err := root.ExecuteC()
	if err != nil && !began && api.CodeOf(err) == api.CodeFailed && !isExit(err) {
		err = usageError("%v; see `%s --help`", err, cmd.CommandPath())
	}
	return report(err, wantsJSON(args))
}

// interruptible returns a context that Ctrl-C, a hang-up or SIGTERM ends.
func interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// parentCommand returns a command that only holds others.
func parentCommand(use, short string, children ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return usageError("%s needs a subcommand; see `%s --help`", use, cmd.CommandPath())
		},
	}
	cmd.AddCommand(children...)
	return cmd
}
