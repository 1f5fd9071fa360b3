package git

import (
	"testing"

	"github.com/hailmux/hailmux/internal/api"
)

func TestABranchStartsFromItsBase(t *testing.T) {
	repo := repository(t)
	sh(t, repo, `git switch -qc develop; echo d > d; git add d; git commit -qm develop; git tag v1
		git switch -q --detach; echo e > e; git add e; git commit -qm pushed; git update-ref refs/remotes/origin/develop HEAD; git switch -q main`)
	add := func(branch, base string) (*Added, error) {
		return AddWorktree(t.Context(), WorktreeSpec{From: repo, Branch: branch, Base: base, Parent: t.TempDir()})
	}
	for _, c := range []struct{ branch, base, head, into string }{
		{"a", "develop", "develop", "develop"},
		{"a", "develop", "develop", "develop"}, // The same request finds the same worktree.
		{"b", "origin/develop", "pushed", "develop"},
		{"c", "v1", "develop", "main"},
	} {
		w, err := add(c.branch, c.base)
		equal(t, err, nil)
		equal(t, sh(t, w.Path, "git log -1 --format=%s"), c.head)
		equal(t, w.base(t.Context()), c.into)
		changes, err := Changed(t.Context(), w.Path, api.SinceBase)
		equal(t, err, nil)
		equal(t, len(changes.Files), 0)
	}
	for _, c := range []struct{ branch, base, code string }{
		{"new", "missing", api.CodeNotFound},
		{"new", "--all", api.CodeNotFound},
		{"new", "^main", api.CodeNotFound},
		{"a", "main", api.CodeRefused},
		{"develop", "main", api.CodeRefused},
	} {
		_, err := add(c.branch, c.base)
		equal(t, api.CodeOf(err), c.code)
	}
	equal(t, sh(t, repo, "git branch --list new"), "")
}
