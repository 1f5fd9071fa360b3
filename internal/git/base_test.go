package git

import "testing"

func baseBranchOf(t *testing.T, dir string) string {
	t.Helper()
	base, err := BaseBranch(t.Context(), dir)
	equal(t, err, nil)
	return base
}

func TestTheBaseIsTheBranchThatWorkForkedFrom(t *testing.T) {
	repo := repository(t)
	equal(t, baseBranchOf(t, repo), "")
	sh(t, repo, "git switch -qc release")
	equal(t, baseBranchOf(t, repo), "main")

	w := worktree(t, repo, "fix")
	theirs := sh(t, repo, "git switch -qc other; git worktree add -q ../theirs; cd ../theirs; pwd -P")
	equal(t, baseBranchOf(t, w.Path), "release")
	equal(t, baseBranchOf(t, theirs), "other")

	sh(t, repo, "git branch -m release stable; git branch -m stable final")
	equal(t, baseBranchOf(t, w.Path), "final")
	sh(t, repo, "git branch -qD final")
	equal(t, baseBranchOf(t, w.Path), "other")
	sh(t, theirs, "git switch -q main")
	equal(t, baseBranchOf(t, theirs), "")
}

func TestTheDefaultBranchHasNoBaseInAWorktreeEither(t *testing.T) {
	repo := repository(t)
	sh(t, repo, "git switch -qc feature")
	equal(t, baseBranchOf(t, worktree(t, repo, "main").Path), "")
}
