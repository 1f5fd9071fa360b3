package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/history"
	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/truepath"
)

func resumeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "resume ID|--last",
		Short:             "Continue a past session in a pane",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeSession,
	}
	var spec api.Spec
	flags := cmd.Flags()
	last := flags.Bool("last", false, "continue this project's newest session")
	show := flags.Bool("attach", false, "open the interface on the pane")
	flags.BoolVar(&spec.Fork, "fork", false, "continue in a new session, and leave this one as it is")
	before := flags.Int("before", 0, "fork the conversation as it was before its `N`th prompt; history show numbers them")
	flags.StringVar(&spec.Worktree, "worktree", "", "with --before, work in a worktree on this new `branch`, with the files as they were then")
	flags.StringVar(&spec.Cwd, "cwd", "", "a `folder` to use instead of the session's own")
	flags.StringVar(&spec.Name, "name", "", "the pane's `name`")
	flags.BoolVar(&spec.Trust, "trust", false, "accept the folder-trust dialog")
	flags.BoolVar(&spec.CurrentEnv, "current-env", false, "use this shell's environment in place of the session's own")
	_ = cmd.MarkFlagDirname("cwd")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if hasID := len(args) == 1; hasID == *last {
			return usageError("give a session's id or --last; `hailmux history list` shows the ids")
		}
		goesBack := flags.Changed("before")
		if goesBack && !spec.Fork {
			return usageError("--before needs --fork, since the session itself stays as it is")
		}
		if !goesBack && flags.Changed("worktree") {
			return usageError("--worktree needs --fork and --before, which say whose files it gets")
		}
		if *show {
			if _, err := attachableTerminal(); err != nil {
				return err
			}
		}
		var opened api.Opened
		open := func(ctx context.Context, service *history.Service, ref api.SessionRef) (err error) {
			if goesBack {
				prompt := api.PromptRef{SessionRef: ref, Before: *before}
				opened, err = forkSession(ctx, service, api.ForkParams{PromptRef: prompt, Offer: *show, Spec: spec})
			} else {
				opened, err = openSession(ctx, service, api.ResumeParams{SessionRef: ref, Spec: spec})
			}
			return err
		}
		var err error
		if *last {
			err = withLastSession(cmd, open)
		} else {
			err = withSession(cmd, args[0], open)
		}
		if err != nil {
			return err
		}
		output.Warn(opened.Warnings...)
		if *show {
			return openInterface(cmd.Context(), api.Start{Focus: opened.Pane.ID}, detachedMessage)
		}
		return output.Line(opened.Pane.ID)
	}
	return cmd
}

func openSession(ctx context.Context, service *history.Service, params api.ResumeParams) (api.Opened, error) {
	if params.Host != "" {
		return api.HistoryResume.Call(ctx, service.Server, params)
	}
	params.Spec.Cwd = truepath.Of(params.Spec.Cwd)
	if service.Server == nil {
		// The server is started only for a session that can be resumed.
		if _, _, err := service.Prepare(ctx, params); err != nil {
			return api.Opened{}, err
		}
		if err := ensureServer(ctx); err != nil {
			return api.Opened{}, err
		}
		service.Server = runningServer
	}
	return service.Resume(ctx, params)
}

func forkSession(ctx context.Context, service *history.Service, params api.ForkParams) (api.Opened, error) {
	if params.Host != "" {
		return api.HistoryFork.Call(ctx, service.Server, params)
	}
	params.Spec.Cwd = truepath.Of(params.Spec.Cwd)
	fork, err := service.PrepareFork(ctx, params)
	if err != nil {
		return api.Opened{}, err
	}
	if err := ensureServer(ctx); err != nil {
		return api.Opened{}, err
	}
	return api.OpenFork.Call(ctx, runningServer, fork)
}

// withLastSession acts on the newest session that a person began in the current project.
func withLastSession(cmd *cobra.Command, act sessionAction) error {
	return withHistory(cmd, func(ctx context.Context, service *history.Service) error {
		project := git.Project(truepath.Of("."))
		query := api.Query{Cwd: project, Also: git.Worktrees(project), SkipScripted: true, Limit: 1}
		results, err := service.Search(ctx, api.SearchParams{Query: query, Scope: api.ScopeLocal})
		if err != nil {
			return err
		}
		if len(results.Sessions) == 0 {
			return api.Errorf(api.CodeNotFound, "no session has run in %s; `hailmux history list` shows the others", project)
		}
		return act(ctx, service, results.Sessions[0].Ref())
	})
}
