package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/history"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
)

func init() { addCommand(groupHistory, resumeCommand) }

func resumeCommand() *cobra.Command {
	var spec api.Spec
	var last, show bool
	cmd := &cobra.Command{
		Use: "resume ID|--last", Short: "Continue a past session in a pane", Args: cobra.MaximumNArgs(1), ValidArgsFunction: completeSession,
		RunE: func(cmd *cobra.Command, args []string) error {
			if last == (len(args) == 1) {
				return usageError("give a session's id or --last; `hailmux history list` shows the ids")
			}
			if show {
				if _, err := attachable(); err != nil {
					return err
				}
			}
			var opened api.Opened
			err := withHistory(cmd, func(ctx context.Context, service *history.Service) (err error) {
				if last {
					args = []string{""}
					if args[0], err = lastSession(ctx, service); err != nil {
						return err
					}
				}
				opened, err = resumeSession(ctx, service, args[0], spec)
				return err
			})
			if err != nil {
				return err
			}
			for _, warning := range opened.Warnings {
				warn("%s", warning)
			}
			if show {
				return openInterface(cmd, api.Start{Focus: opened.Pane.ID})
			}
			_, err = fmt.Println(opened.Pane.ID)
			return err
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&last, "last", false, "this project's newest session")
	flags.BoolVar(&spec.Fork, "fork", false, "continue in a new session, and leave this one as it is")
	flags.StringVar(&spec.Cwd, "cwd", "", "a `folder` to use instead of the session's own")
	flags.BoolVar(&show, "attach", false, "open the interface on the pane")
	flags.StringVar(&spec.Name, "name", "", "the pane's name")
	flags.BoolVar(&spec.Trust, "trust", false, "accept the folder-trust dialog")
	_ = cmd.MarkFlagDirname("cwd") // the flag exists
	return cmd
}

// resumeSession opens a pane on a session, and starts the server only once it has found one.
func resumeSession(ctx context.Context, service *history.Service, id string, spec api.Spec) (opened api.Opened, err error) {
	here := func(ref api.SessionRef) (err error) {
		p := api.ResumeParams{SessionRef: ref, Spec: spec}
		if spec.Cwd != "" {
			if p.Spec.Cwd, err = trueFolder(spec.Cwd); err != nil {
				return err
			}
		}
		if service.Server == nil {
			if _, _, err := service.Prepare(ctx, p); err != nil {
				return err
			}
			conn, err := connect(ctx)
			if err != nil {
				return err
			}
			defer conn.Close()
			service.Server = conn
		}
		opened, err = service.Resume(ctx, p)
		return err
	}
	there := func(ref api.SessionRef) (err error) {
		opened, err = api.HistoryResume.Call(ctx, service.Server, api.ResumeParams{SessionRef: ref, Spec: spec})
		return err
	}
	err = withSession(ctx, service, id, here, there)
	return opened, err
}

// lastSession returns the newest session that a person began in the current project.
func lastSession(ctx context.Context, service *history.Service) (string, error) {
	project, err := trueFolder(".")
	if err != nil {
		return "", err
	}
	project = git.Project(project)
	query := api.Query{Cwd: project, Also: git.Worktrees(project), SkipScripted: true, Limit: 1}
	results, err := service.Search(ctx, api.SearchParams{Query: query, Scope: api.ScopeLocal})
	if err != nil {
		return "", err
	}
	if len(results.Sessions) == 0 {
		return "", api.Errorf(api.CodeNotFound, "no session has run in %s; `hailmux history list` shows the others", project)
	}
	return results.Sessions[0].Agent + "/" + results.Sessions[0].ID, nil
}
