package git

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
)

// start is where a new branch begins.
type start struct {
	commit string
	// base is the full name of the local branch that its work goes back into, or else the commit.
	base string
	// isRemote is set if the commit is from a remote's copy of that branch, which may be ahead.
	isRemote bool
}

// findStart resolves what a person has named, or else HEAD.
func findStart(ctx context.Context, git runner, name string) (start, error) {
	if name == "" {
		return startAtHead(ctx, git)
	}
	commit, err := git.run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	if err != nil || !commitID().MatchString(commit) {
		return start{}, api.Errorf(api.CodeNotFound, "%s has no branch, tag or commit %q to start from", git.dir, name)
	}
	ref, _ := git.run(ctx, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", name) // A commit has no name.
	if strings.HasPrefix(ref, branchPrefix) {
		return start{commit: commit, base: ref}, nil
	}
	if remoteAndBranch, isRemote := strings.CutPrefix(ref, "refs/remotes/"); isRemote {
		_, branch, _ := strings.Cut(remoteAndBranch, "/")
		if git.hasBranch(ctx, branch) {
			return start{commit: commit, base: branchPrefix + branch, isRemote: true}, nil
		}
	}
	return start{commit: commit, base: commit}, nil
}

func startAtHead(ctx context.Context, git runner) (start, error) {
	commit, err := git.headCommit(ctx)
	if errors.Is(err, errNo) {
		return start{}, fmt.Errorf("%s has no commit yet; a worktree needs one", git.dir)
	}
	if err != nil {
		return start{}, err
	}
	if ref, err := git.run(ctx, "symbolic-ref", "--quiet", "HEAD"); err == nil {
		return start{commit: commit, base: ref}, nil
	}
	return start{commit: commit, base: commit}, nil
}

func errHasBegun(spec WorktreeSpec) error {
	return api.Errorf(api.CodeRefused, "the branch %s exists already, so it cannot start from %s; name a new branch, or no base", spec.Branch, spec.Base)
}
