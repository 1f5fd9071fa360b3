package main

import (
	"context"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/history"
	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/truepath"
)

func handoffCommand() *cobra.Command {
	cmd := paneCommand("handoff PANE|ID --to AGENT|PROFILE", "Continue a conversation in another agent or account", cobra.ExactArgs(1))
	cmd.Long = "Continue a pane's conversation, or a past session, in a new pane in the same folder, and print\n" +
		"that pane's id. The new agent gets the goal, the recent turns, the state of the files and the\n" +
		"transcript's path. The old agent is ended, and its queued prompts move. It is safe to repeat."
	var params api.HandoffParams
	flags := cmd.Flags()
	flags.StringVar(&params.Target, "to", "", "the agent or profile that takes over, by its `name`")
	flags.StringVar(&params.Prompt, "prompt", "", "give the new agent this `text` as its task, in place of going on")
	flags.StringVar(&params.Name, "name", "", "the new pane's `name`")
	flags.StringVar(&params.Cwd, "cwd", "", "a `folder` to use instead of the conversation's own")
	flags.BoolVar(&params.Trust, "trust", false, "accept the folder-trust dialog")
	flags.BoolVar(&params.SafeTools, "safe-tools", false, "keep the new agent's permission checks on")
	asJSON := flags.Bool("json", false, "print the new pane, its first turn and any warnings as JSON")
	_ = cmd.MarkFlagDirname("cwd")
	_ = cmd.RegisterFlagCompletionFunc("to", completeTarget)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if params.Target == "" {
			return usageError("say who takes over with --to: a profile, or one of %s", agentNames())
		}
		opened, err := handOff(cmd, args[0], params)
		if api.CodeOf(err) == api.CodeFolderGone && params.Cwd == "" {
			return api.Errorf(api.CodeFolderGone, "%v; choose a folder with --cwd", err)
		}
		if err != nil {
			return err
		}
		if *asJSON {
			return output.JSON(opened)
		}
		output.Warn(opened.Warnings...)
		return output.Line(opened.Pane.ID)
	}
	return cmd
}

// handOff takes its argument for a pane if there is such a pane, and otherwise for a session.
func handOff(cmd *cobra.Command, source string, params api.HandoffParams) (opened api.Opened, err error) {
	pane, noPane := callStarting(cmd, api.Get, api.PaneRef{Pane: source})
	if noPane == nil {
		params.Pane = pane.ID
		return call(cmd, api.Handoff, withFolderOn(string(pane.Host), params))
	}
	if api.CodeOf(noPane) != api.CodeNotFound {
		return opened, noPane
	}
	err = withSession(cmd, source, func(ctx context.Context, _ *history.Service, ref api.SessionRef) (err error) {
		params.SessionRef = ref
		opened, err = api.Handoff.Call(ctx, runningServer, withFolderOn(ref.Host, params))
		return err
	})
	if api.CodeOf(err) == api.CodeNotFound {
		return opened, api.Errorf(api.CodeNotFound, "%v; and %v", noPane, err)
	}
	return opened, err
}

// withFolderOn makes a folder of this machine absolute. Another host reads its own.
func withFolderOn(host string, params api.HandoffParams) api.HandoffParams {
	if host == "" {
		params.Cwd = truepath.Of(params.Cwd)
	}
	return params
}

func completeTarget(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	names := offeredAgents()
	if _, settings, err := loadConfig(); err == nil {
		names = append(names, slices.Sorted(maps.Keys(settings.Profiles))...)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
