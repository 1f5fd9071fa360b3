package git

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/truepath"
)

// foundAgain returns the worktree that was made at a path, looking from a folder too.
func foundAgain(t *testing.T, path, from string) Worktree {
	t.Helper()
	all := Made(from)
	at := slices.IndexFunc(all, func(w Worktree) bool { return w.IsOrWasAt(path) })
	if at < 0 {
		t.Fatalf("%s is not listed", path)
	}
	return all[at]
}

func TestAWorktreeIsRemovedWhateverWasDoneToIt(t *testing.T) {
	const commit = "git commit -qm work --allow-empty; "
	for name, c := range map[string]struct {
		script   string
		state    api.WorktreeState
		refusal  string // without force
		branches string // that are left beside main
	}{
		"committed to":           {commit, api.WorktreeOK, "", "fix"},
		"pushed":                 {commit + `git init -q --bare ../far; git remote add origin ../far; git push -qu origin fix`, api.WorktreeOK, "", "fix"},
		"deleted":                {`rm -r "$PWD"`, api.WorktreeMissing, "", ""},
		"deleted with its place": {commit + `rm -r "$(dirname "$PWD")"`, api.WorktreeMissing, "", "fix"},
		"deleted when staged":    {`echo 1 > new; git add new; rm -r "$PWD"`, api.WorktreeMissing, "uncommitted changes: new", ""},
		"deleted when detached":  {"git switch -q --detach; " + commit + `rm -r "$PWD"`, api.WorktreeMissing, "on no branch", ""},
		"moved":                  {`git worktree move . "$PWD-moved"`, api.WorktreeOK, "", ""},
		"moved with work":        {`echo 1 > new; git worktree move . "$PWD-moved"`, api.WorktreeOK, "uncommitted changes: new", ""},
		"its branch renamed":     {commit + "git branch -m better", api.WorktreeOK, "", "better"},
		"its branch deleted":     {"git update-ref -d refs/heads/fix", api.WorktreeOK, "uncommitted changes", ""},
		"switched":               {commit + "git switch -qc other main", api.WorktreeOK, "", "fix\nother"},
		"its base renamed":       {"git branch -m main trunk", api.WorktreeOK, "", "trunk"},
		"in a rebase":            {commit + "! git rebase -q --force-rebase --exec 'git commit -qm more --allow-empty; false' main", api.WorktreeOK, "on no branch", "fix"},
		"with changes set aside": {commit + "echo mine > touched; ! git rebase -q --autostash --exec false main", api.WorktreeOK, "an unfinished rebase", "fix"},
		"its branch taken over":  {"git switch -q --detach; git -C $(git rev-parse --git-common-dir)/.. switch -q fix", api.WorktreeOK, "", "fix"},
		"half removed":           {`echo 1 > new; git add new; mv "$PWD" ../.removing-fix; rm -r src .git`, api.WorktreeRemoving, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			repo := repository(t)
			path := worktree(t, repo, "fix").Path
			sh(t, path, c.script)
			w := foundAgain(t, path, "")
			equal(t, w.Describe(t.Context()).State, c.state)
			if c.refusal != "" {
				wantError(t, w.Remove(t.Context(), false), c.refusal)
			}
			equal(t, w.Remove(t.Context(), c.refusal != ""), nil)
			equal(t, truepath.Exists(w.Path) || truepath.Exists(w.trash()), false)
			equal(t, sh(t, repo, "git worktree list | sed 1d; git branch --format='%(refname:short)' | sed /main/d"), c.branches)
		})
	}
}

func TestAskingForABranchAgainFindsItsWorktreeOrSaysWhyNot(t *testing.T) {
	repo := repository(t)
	spec := WorktreeSpec{From: repo, Branch: "fix", Parent: t.TempDir()}
	again := func() string {
		t.Helper()
		w, err := AddWorktree(t.Context(), spec)
		equal(t, err, nil)
		equal(t, sh(t, w.Path, "git status --porcelain --branch"), "## fix")
		return w.Path
	}
	first := again()
	sh(t, first, `mv "$PWD" ../.removing-fix; rm -r src`)
	equal(t, again(), first)
	equal(t, sh(t, first, "ls -A .."), "fix")

	moved := first + "-moved"
	sh(t, repo, "git worktree move "+first+" "+moved)
	equal(t, again(), moved)

	spec.From = repo + "-moved"
	equal(t, os.Rename(repo, spec.From), nil)
	equal(t, again(), moved)

	equal(t, os.RemoveAll(moved), nil)
	_, err := AddWorktree(t.Context(), spec)
	wantError(t, err, "`hailmux worktree remove fix`")
	sh(t, spec.From, "git worktree prune")
	again()
}

func TestAWorktreeWhoseRepositoryMovedIsKeptUntilThatIsFound(t *testing.T) {
	repo := repository(t)
	path := worktree(t, repo, "fix").Path
	equal(t, os.Rename(repo, repo+"-moved"), nil)

	lost := foundAgain(t, path, "")
	equal(t, lost.Describe(t.Context()), api.WorktreeEntry{Project: repo, Path: path, State: api.WorktreeUnlinked})
	wantError(t, lost.Remove(t.Context(), true), "git worktree repair")

	equal(t, foundAgain(t, path, repo+"-moved").Remove(t.Context(), false), nil)
	equal(t, truepath.Exists(path), false)
}

func TestWhatTookAWorktreesPlaceIsLeftAlone(t *testing.T) {
	repo := repository(t)
	w := worktree(t, repo, "fix")
	sh(t, repo, "cp -R . ../copy")
	inCopy, _ := Locate(filepath.Join(repo, "../copy"))
	equal(t, inCopy.made()[0].Remove(t.Context(), true), nil)
	equal(t, sh(t, w.Path, "git branch --show-current"), "fix")

	sh(t, repo, "rm -r "+w.Path+"; mkdir "+w.Path+"; echo mine > "+w.Path+"/notes")
	equal(t, w.Remove(t.Context(), true), nil)
	equal(t, sh(t, w.Path, "cat notes"), "mine")
}

func TestABrokenWorktreeIsNoPartOfTheRepositoryAroundIt(t *testing.T) {
	repo := repository(t)
	sh(t, repo, "git worktree add -q inner; rm -r .git/worktrees")
	_, found := Locate(filepath.Join(repo, "inner/src"))
	equal(t, found, false)
}
