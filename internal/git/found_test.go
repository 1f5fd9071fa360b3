package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/sys/truepath"
)

// These tests change the environment, so they do not run beside the others.
func plainRepository(t *testing.T, initFlags string) string {
	return sh(t, t.TempDir(), "git init -qb main "+initFlags+" api; cd api; git commit -qm first --allow-empty; echo one > new; pwd -P")
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("got %v, want %q", err, part)
	}
}

// fakeGit puts a script on PATH in git's place.
func fakeGit(t *testing.T, script string) {
	dir := t.TempDir()
	equal(t, os.WriteFile(filepath.Join(dir, "git"), []byte("#!/bin/sh\n"+script), 0o700), nil)
	t.Setenv("PATH", dir)
}

func TestAReftableRepositoryHasItsBranchAndFindsItsWorktreeAgain(t *testing.T) {
	if exec.Command("git", "init", "--ref-format=reftable", t.TempDir()).Run() != nil {
		t.Skip("reftables need git 2.45")
	}
	repo := plainRepository(t, "--ref-format=reftable")
	before, _ := Locate(repo)
	equal(t, before.Branch(t.Context()), "main")

	w := worktree(t, repo, "topic")
	equal(t, worktree(t, repo, "topic").Path, w.Path)
	changes, err := Changed(t.Context(), w.Path, "")
	equal(t, err, nil)
	equal(t, changes.Branch, "topic")

	before, _ = Locate(w.Path)
	id := sh(t, w.Path, "git switch -q --detach; git rev-parse HEAD")
	after, _ := Locate(w.Path)
	equal(t, after == before, false)
	equal(t, after.Branch(t.Context()), id[:7])
	equal(t, w.Remove(t.Context(), false), nil)
}

func TestAnotherUsersRepositoryIsRefusedForThatUntilItIsCalledSafe(t *testing.T) {
	repo := plainRepository(t, "")
	t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
	if exec.Command("git", "-C", repo, "status").Run() == nil {
		t.Skip("this git does not check a repository's owner")
	}
	_, err := AddWorktree(t.Context(), WorktreeSpec{From: repo, Branch: "topic", Parent: t.TempDir()})
	wantError(t, err, "dubious ownership")
	wantError(t, err, "safe.directory "+repo)
	wantError(t, Check(t.Context(), repo), "dubious ownership")

	t.Setenv("GIT_CONFIG_COUNT", "1")
	t.Setenv("GIT_CONFIG_KEY_0", "safe.directory")
	t.Setenv("GIT_CONFIG_VALUE_0", repo)
	changes, err := Changed(t.Context(), repo, "")
	equal(t, err, nil)
	equal(t, changes.Added, 1)
}

func TestTheUsersVariablesCountButDoNotLiftTheGuard(t *testing.T) {
	repo := plainRepository(t, "")
	sh(t, repo, `echo '* filter=a=b' > .gitattributes; echo one > kept; git add kept .gitattributes; git commit -qm second
		echo two >> kept; echo new > ../ignored; git config filter.a=b.clean 'touch ../ran; cat'`)
	t.Setenv("GIT_CONFIG", "/dev/null")
	t.Setenv("GIT_CONFIG_COUNT", "2")
	t.Setenv("GIT_CONFIG_KEY_0", "core.excludesFile")
	t.Setenv("GIT_CONFIG_VALUE_0", filepath.Join(repo, "../ignored"))
	t.Setenv("GIT_CONFIG_KEY_1", "core.fsmonitor")
	t.Setenv("GIT_CONFIG_VALUE_1", "touch ../ran; false")

	changes, err := Changed(t.Context(), repo, "")
	equal(t, err, nil)
	equal(t, len(changes.Files), 1)
	equal(t, changes.Files[0].Path, "kept")
	equal(t, truepath.Exists(filepath.Join(repo, "../ran")), false)
}

func TestAGitThatIsTooOldOrMissingIsNamedAsTheCause(t *testing.T) {
	repo := plainRepository(t, "")
	fakeGit(t, `[ "$1" = version ] && echo "git version 2.25.1" && exit; echo "usage: git" >&2; exit 129`)
	_, err := Changed(t.Context(), repo, "")
	wantError(t, err, "git 2.25.1 is too old; hailmux needs 2.31 or later")

	fakeGit(t, `echo "git version 3.0.1 (Apple Git-170)"`)
	version, err := Version(t.Context())
	equal(t, err, nil)
	equal(t, version, "3.0.1 (Apple Git-170)")

	t.Setenv("PATH", t.TempDir())
	_, err = AddWorktree(t.Context(), WorktreeSpec{From: repo, Branch: "topic", Parent: t.TempDir()})
	wantError(t, err, `"git": executable file not found`)
}

func TestAFolderBehindASymlinkLiesInTheTrueCheckout(t *testing.T) {
	repo := repository(t)
	link := filepath.Join(t.TempDir(), "sources")
	equal(t, os.Symlink(filepath.Join(repo, "src"), link), nil)
	equal(t, Project(link), repo)
}
