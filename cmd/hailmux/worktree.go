package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/truepath"
)

func worktreeCommand() *cobra.Command {
	return parentCommand("worktree", "List and remove the worktrees that hailmux made", worktreeListCommand(), worktreeRemoveCommand())
}

func worktreeListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the worktrees of every project, also those with no pane", Args: cobra.NoArgs}
	asJSON := jsonFlag(cmd)
	host := cmd.Flags().String("host", "", "list the worktrees of this `host`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		worktrees, err := callStarting(cmd, api.WorktreeList, api.WorktreeListParams{Cwd: cwdUnlessOn(*host), Host: *host})
		if err != nil {
			return err
		}
		if *asJSON {
			return output.JSONArray(worktrees)
		}
		return printWorktrees(worktrees)
	}
	return cmd
}

// cwdUnlessOn returns our folder, which means nothing to another host.
func cwdUnlessOn(host string) string {
	if host != "" {
		return ""
	}
	return truepath.Of(".")
}

func printWorktrees(worktrees []api.WorktreeEntry) error {
	if len(worktrees) == 0 {
		return nil
	}
	rows := [][]string{{"PROJECT", "BRANCH", "AHEAD", "STATE", "PANES", "PATH"}}
	for _, w := range worktrees {
		ahead := "-"
		if w.Ahead != nil {
			ahead = fmt.Sprint(*w.Ahead)
		}
		rows = append(rows, []string{w.Project, cmp.Or(string(w.Branch), "-"), ahead, worktreeState(w), cmp.Or(strings.Join(w.Panes, ","), "-"), w.Path})
	}
	return output.Table(rows)
}

func worktreeState(w api.WorktreeEntry) string {
	switch {
	case w.Dirty == nil || !*w.Dirty:
		return string(w.State)
	case w.State == api.WorktreeOK:
		return "dirty"
	}
	return string(w.State) + ", dirty"
}

func worktreeRemoveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "remove BRANCH",
		Short: "Remove a worktree that has no pane, unless work would be lost; BRANCH may be its full path",
		Args:  cobra.ExactArgs(1),
	}
	var params api.WorktreeRemoveParams
	cmd.Flags().BoolVar(&params.Force, "force", false, "remove it even if work is lost")
	cmd.Flags().StringVar(&params.Host, "host", "", "remove a worktree on this `host`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		params.Branch = args[0]
		params.Cwd = cwdUnlessOn(params.Host)
		_, err := callStarting(cmd, api.WorktreeRemove, params)
		return err
	}
	return cmd
}
