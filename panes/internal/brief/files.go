package brief

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const (
	gitTimeout = 10 * time.Second
	maxFiles   = 50
)

// Files describes the checkout around a folder. The new agent can ask git itself, so a failure is only told.
func Files(ctx context.Context, dir string) string {
	place, isRepository := git.Locate(dir)
	if !isRepository {
		return "The folder is in no git repository, so its changes are not known."
	}
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	changes, err := git.Changed(ctx, dir, "")
	if err != nil {
		return "git could not list the changes: " + plain.Line(err.Error())
	}
	lines := []string{"Branch: " + plain.Line(cmp.Or(changes.Branch, "none"))}
	if command := place.InProgress(); command != "" {
		lines = append(lines, "Stopped half way: git "+command)
	}
	// Before the first commit this fails, and there are none to list.
	if commits, _ := git.In(dir).Output(ctx, "log", "-5", "--no-show-signature", "--format=%h %<(72,trunc)%s"); commits != "" {
		lines = append(lines, "The last commits:")
		for commit := range strings.Lines(commits) {
			lines = append(lines, "  "+plain.Line(commit))
		}
	}
	return strings.Join(append(lines, listChanges(changes)...), "\n")
}

func listChanges(changes api.Changes) []string {
	since := "since the last commit"
	if changes.Since == api.SinceBase {
		since = "since the branch forked, committed or not"
	}
	total := len(changes.Files) + changes.Omitted
	if total == 0 {
		return []string{"No file has changed " + since + "."}
	}
	lines := []string{"Changed " + since + " (? is untracked):"}
	listed := changes.Files[:min(len(changes.Files), maxFiles)]
	for _, f := range listed {
		lines = append(lines, fmt.Sprintf("  %s %s +%d -%d", f.Status, plain.Line(f.Path), f.Added, f.Removed))
	}
	if total > len(listed) {
		lines = append(lines, fmt.Sprintf("  and %d more", total-len(listed)))
	}
	return lines
}
