// Hailmux is a terminal multiplexer for people who run several coding agents.
//
// This package is flags and printing. [rootCommand] lists every command.
//
//	new.go, panes.go, list.go        starting panes, acting on one, and listing them
//	model.go, suspend.go             switching an agent's model; suspending an agent
//	layout.go, tab.go                arranging panes and tabs
//	worktree.go, setup.go            the worktrees that hailmux made, and their set-up
//	up.go                            the panes of a project's file
//	attach.go                        the commands that take over the terminal
//	turns.go, queue.go, continue.go  sending prompts, and what comes of them
//	answer.go, wait.go, events.go    questions, waiting and events, for scripts
//	run.go                           one turn for a script
//	skill.go                         the guide that teaches an agent those commands
//	inbox.go                         what waits for a person
//	report.go                        the state and the failures of panes with no agent
//	changes.go                       what turns have changed, and undoing that
//	check.go, trust.go               a project's check, and trusting its commands
//	land.go, pr.go                   commit, sync and merge; pull requests
//	history.go, search.go, erase.go  past sessions
//	resume.go, handoff.go            continuing one, in the same agent or in another
//	server.go, hosts.go              the server, and other machines
//	agents.go, hooks.go              the agents that are known, and hooks in their settings
//	config.go, doctor.go, replay.go  checking the config, the machine and a recording
//	roles.go, shim.go, man.go        the hidden commands that hailmux or its packaging starts
//	flags.go, prompt.go              what commands share: arguments, and a prompt's input
//	connect.go, confirm.go           the same for the server, the config, and asking a person
//	exit.go                          how a failure is printed, and its exit code
//	unknown.go                       what to try after a mistyped command, or one of tmux's
package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/api"
)

// agents are those that are built in. The config adds the user's, and so does [knownAgents].
var agents = builtin.Agents()

func main() {
	args := os.Args[1:]
	if len(args) > 0 && args[0] == "hook" {
		relayHook(args[1:])
		return
	}
	os.Exit(execute(args))
}

// execute runs a command line and returns its exit code.
func execute(args []string) int {
	// With a handler, a closed pipe is an error to the writer rather than its death.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	if len(args) == 1 && roles[args[0]] != nil {
		return report(roles[args[0]](), false)
	}

	root := rootCommand()
	root.SetArgs(args)
	parsed := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		parsed = true
		if cmd.Hidden { // These pass another program's arguments on as they are.
			return nil
		}
		return checkEncoding(args)
	}
	cmd, err := root.ExecuteC()
	// Cobra's own errors, about flags and arguments, have no code.
	if !parsed && api.CodeOf(err) == api.CodeFailed && !isExit(err) {
		err = usageError("%v; %s", err, adviceAfter(cmd, args))
	}
	return report(err, wantsJSON(args))
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "hailmux",
		Short: "A terminal multiplexer for several coding agents at once",
		Long: "hailmux shows coding agents side by side, colours each by what it is doing,\n" +
			"and finds and resumes their past sessions. With no command, it opens the interface.",
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE:          attach,
		// Cobra's suggestions take several lines, and an error has one.
		DisableSuggestions: true,
	}
	const upkeep = "Upkeep"
	addGroup(root, "Panes",
		attachCommand(), closeCommand(), explainCommand(), headCommand(), interruptCommand(), keysCommand(),
		lsCommand(), modelCommand(), newCommand(), readCommand(), renameCommand(), reopenCommand(), restartCommand(), suspendCommand(),
		worktreeCommand())
	addGroup(root, "Tabs and layout",
		focusCommand(), layoutCommand(), moveCommand(), resizeCommand(), swapCommand(), tabCommand(), upCommand(), zoomCommand())
	addGroup(root, "Prompts, turns and questions",
		answerCommand(), continueCommand(), eventsCommand(), inboxCommand(), queueCommand(), resultCommand(), runCommand(), sendCommand(),
		skillCommand(), waitCommand())
	addGroup(root, "Shells and other programs",
		failureCommand(), reportCommand(), rerunCommand())
	addGroup(root, "Review and land",
		changesCommand(), checkCommand(), commitCommand(), mergeCommand(), prCommand(), redoCommand(), syncCommand(),
		trustCommand(), undoCommand())
	addGroup(root, "History",
		handoffCommand(), historyCommand(), resumeCommand())
	addGroup(root, upkeep,
		agentsCommand(), configCommand(), demoCommand(), doctorCommand(), hooksCommand(), hostsCommand(), replayCommand(),
		serverCommand(), versionCommand())
	root.SetHelpCommandGroupID(upkeep)
	root.SetCompletionCommandGroupID(upkeep)
	for _, cmd := range append(roleCommands(), packagingCommands()...) {
		cmd.Hidden = true
		root.AddCommand(cmd)
	}
	return root
}

// addGroup adds commands under a heading of the help.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// parentCommand returns a command that only holds others.
func parentCommand(use, short string, children ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return usageError("%s needs a subcommand; see `%s --help`", use, cmd.CommandPath())
		},
	}
	cmd.AddCommand(children...)
	return cmd
}
