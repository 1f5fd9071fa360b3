package git

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

// Loss is the work that exists only in a worktree. Files that git ignores are
// not counted, and go with the worktree.
type Loss struct {
	Uncommitted []string `json:"uncommitted"` // changed and untracked paths
	Unmerged    int      `json:"unmerged"`    // commits that no other branch, tag or remote has
	KeptOn      string   `json:"keptOn"`      // the branch that keeps those commits; empty if none does
}

// None reports whether removing the worktree loses nothing.
func (l Loss) None() bool {
	commitsAreSafe := l.Unmerged == 0 || l.KeptOn != ""
	return commitsAreSafe && len(l.Uncommitted) == 0
}

// Lines names the work, a line for each kind.
func (l Loss) Lines() (parts []string) {
	const maxNamed = 5
	if n := len(l.Uncommitted); n > 0 {
		files := strings.Join(l.Uncommitted[:min(n, maxNamed)], ", ")
		if n > maxNamed {
			files += fmt.Sprintf(" and %d more", n-maxNamed)
		}
		parts = append(parts, "uncommitted changes to "+files+" would be lost")
	}
	commits := fmt.Sprintf("%d unmerged commits", l.Unmerged)
	if l.Unmerged == 1 {
		commits = "1 unmerged commit"
	}
	if l.Unmerged > 0 && l.KeptOn != "" {
		parts = append(parts, commits+" would stay on branch "+l.KeptOn)
	} else if l.Unmerged > 0 {
		parts = append(parts, commits+" on no branch would be lost")
	}
	return parts
}

// Loss says what removing the worktree would lose.
func (w Worktree) Loss(ctx context.Context) (loss Loss, err error) {
	git := reader(ctx, w.Path)
	entries, err := git.fields(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignore-submodules=none")
	if err != nil {
		return loss, err
	}
	for _, entry := range entries {
		loss.Uncommitted = append(loss.Uncommitted, entry[len("XY "):])
	}
	loss.KeptOn, _ = git.run(ctx, "branch", "--show-current")
	count, err := git.run(ctx, "rev-list", "--count", "HEAD", "--not", "--exclude="+loss.KeptOn, "--branches", "--tags", "--remotes")
	if err != nil {
		return loss, err
	}
	loss.Unmerged, err = strconv.Atoi(count)
	return loss, err
}

// Remove removes the worktree, and its branch if hailmux made that and it is
// merged. Unless a person has confirmed the Loss, it refuses to lose anything.
// Whatever git refuses stays as it is.
func (w Worktree) Remove(ctx context.Context, confirmed bool) error {
	place, _ := Locate(w.Path)
	if owned, ok := Owned(w.Path); !ok || owned != w {
		return fmt.Errorf("hailmux did not create %s, so it is left alone", w.Path)
	}
	args := []string{"worktree", "remove", "--force", w.Path}
	if !confirmed {
		loss, err := w.Loss(ctx)
		if err != nil {
			return err
		}
		if !loss.None() {
			return fmt.Errorf("worktree %s is kept: %s; commit or discard that first", w.Path, strings.Join(loss.Lines(), "; "))
		}
		args = []string{"worktree", "remove", w.Path}
	}
	git := reader(ctx, place.Project)
	if _, err := git.run(ctx, args...); err != nil {
		return err
	}
	if w.NewBranch {
		_, _ = git.run(ctx, "branch", "--delete", w.Branch) // Git refuses while it is unmerged.
	}
	return nil
}
