package git

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git/internal/gittest"
	"github.com/hailmux/hailmux/internal/sys/truepath"
)

func TestMain(m *testing.M) { gittest.Main(m) }

var sh = gittest.Sh

var template gittest.Template

func repository(t *testing.T) string {
	t.Parallel()
	repo := template.Copy(t, func(dir string) {
		sh(t, dir, `git init -qb main api; cd api; mkdir src
			seq 10 > src/a; seq 20 40 > moved; echo x > gone; echo same > touched; echo '*.log' > .gitignore
			git add .; git commit -qm first`)
	}) + "/api"
	sh(t, repo, "exec git update-index --refresh")
	return repo
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %+v\nwant %+v", got, want)
	}
}

func worktree(t *testing.T, repo, branch string) Worktree {
	t.Helper()
	w, err := AddWorktree(t.Context(), WorktreeSpec{From: repo, Branch: branch, Parent: t.TempDir()})
	equal(t, err, nil)
	return w.Worktree
}

func TestChangesListEveryKindOfFile(t *testing.T) {
	repo := repository(t)
	sh(t, repo, `(seq 4; echo five; seq 6 10) > src/a; git mv moved 'new name'; rm gone; touch -t 200101010000 touched
		printf 'one\ntwo' > 'né w'; printf '\0' > blob; echo x > ignored.log; mkfifo pipe`)
	got, err := Changed(t.Context(), filepath.Join(repo, "src"), "")
	equal(t, err, nil)
	for i := range got.Files {
		got.Files[i].Before = api.FileVersion{}
		got.Files[i].After = api.FileVersion{}
	}
	equal(t, got, api.Changes{Top: repo, Branch: "main", Since: api.SinceHead, Added: 3, Removed: 2, Files: []api.ChangedFile{
		{Path: "blob", Status: "?", Binary: true},
		{Path: "gone", Status: "D", Removed: 1},
		{Path: "new name", From: "moved", Status: "R"},
		{Path: "né w", Status: "?", Added: 2},
		{Path: "src/a", Status: "M", Added: 1, Removed: 1},
	}})
}

func TestAMainCheckoutCountsFromItsBaseOnlyOnRequest(t *testing.T) {
	repo := repository(t)
	sh(t, repo, "git switch -qc fix; echo 11 >> src/a; git commit -qam second")
	for since, want := range map[api.Since]int{"": 0, api.SinceHead: 0, api.SinceBase: 1} {
		got, err := Changed(t.Context(), repo, since)
		equal(t, err, nil)
		equal(t, got.Added, want)
	}
}

func TestABinaryFileThatWasOnlyWrittenAgainIsNoChange(t *testing.T) {
	repo := repository(t)
	sh(t, repo, `for name in same other; do printf '\0one' > $name; done; git add .; git commit -qm binary
		printf '\0two' > other; touch -t 200101010000 same other`)
	got, err := Changed(t.Context(), repo, "")
	equal(t, err, nil)
	equal(t, len(got.Files), 1)
	equal(t, got.Files[0].Path, "other")
}

func TestChangesListEveryFileHoweverLongTheListIs(t *testing.T) {
	repo := repository(t)
	const count = 2800
	deep := strings.Repeat(strings.Repeat("d", 200)+"/", 4)
	// Files that were committed and are not checked out count as removed.
	sh(t, repo, `blob=$(git rev-parse HEAD:gone)
		seq `+strconv.Itoa(count)+` | while read -r n; do printf '100644 %s\t%s\n' $blob `+deep+`$n; done | git update-index --index-info
		git commit -qm many; git read-tree HEAD^`)
	got, err := Changed(t.Context(), repo, "")
	equal(t, err, nil)
	equal(t, len(got.Files), count)
}

func TestChangesBeforeTheFirstCommitAndOutsideARepository(t *testing.T) {
	dir := t.TempDir()
	_, err := Changed(t.Context(), dir, "")
	equal(t, err, errNoRepository)
	sh(t, dir, "git init -q; seq 3 > a; git add a; seq 2 > b")
	got, err := Changed(t.Context(), dir, "")
	equal(t, err, nil)
	equal(t, got.Added, 5)
}

func TestReadingLeavesTheIndexAloneAndRunsNoConfiguredProgram(t *testing.T) {
	repo := repository(t)
	sh(t, repo, `echo '* filter=f diff=d' > .gitattributes; echo more >> src/a; touch -t 200101010000 touched
		for key in core.fsmonitor filter.f.clean diff.d.textconv diff.external; do git config $key 'touch ../ran; cat'; done
		git config filter.f.required true`)
	index := sh(t, repo, "ls -i .git/index; cksum .git/index")

	changes, err := Changed(t.Context(), repo, "")
	equal(t, err, nil)
	equal(t, changes.Files[1].Added, 1)
	patch, err := TrackedPatch(t.Context(), repo, api.SinceHead)
	equal(t, err, nil)
	equal(t, strings.HasSuffix(patch, "+more\n"), true)
	equal(t, sh(t, repo, "ls -i .git/index; cksum .git/index"), index)
	equal(t, sh(t, repo, "ls .."), "api")
}

func TestAWorktreeIsReusedAndRemovedWithItsBranch(t *testing.T) {
	repo := repository(t)
	spec := WorktreeSpec{From: repo, Branch: "fix/login", Parent: t.TempDir()}
	w, err := AddWorktree(t.Context(), spec)
	equal(t, err, nil)
	again, _ := AddWorktree(t.Context(), spec)
	equal(t, again.Path, w.Path)
	equal(t, Worktrees(repo), []string{w.Path})
	place, _ := Locate(filepath.Join(w.Path, "src"))
	equal(t, []string{place.Project, place.Top, place.Branch(t.Context())}, []string{repo, w.Path, "fix/login"})

	equal(t, w.Remove(t.Context(), false), nil)
	equal(t, sh(t, repo, "git branch; ls "+filepath.Dir(w.Path)), "* main")
	equal(t, Worktrees(repo), []string{w.Path}) // its sessions are still the project's
	equal(t, []string{PastProject(w.Path + "/src"), PastProject(w.Path + "2")}, []string{repo, ""})
}

func TestAFailedCheckoutHookLeavesNothing(t *testing.T) {
	repo := repository(t)
	sh(t, repo, "mkdir -p .git/hooks; printf '#!/bin/sh\nexit 1' > .git/hooks/post-checkout; chmod +x .git/hooks/post-checkout")
	parent := t.TempDir()
	if _, err := AddWorktree(t.Context(), WorktreeSpec{From: repo, Branch: "fix", Parent: parent}); err == nil {
		t.Fatal("the failure was not reported")
	}
	equal(t, sh(t, repo, "git branch; git worktree list | sed 1d; ls "+parent+"/api"), "* main")
}

func TestUndoTakesBackOnlyWhatIsNew(t *testing.T) {
	origin := repository(t)
	repo := sh(t, origin, "git branch theirs; git clone -q . ../clone; cd ../clone; git branch old; pwd -P")
	add := func(branch string) *Added {
		added, err := AddWorktree(t.Context(), WorktreeSpec{From: repo, Branch: branch, Parent: t.TempDir()})
		equal(t, err, nil)
		return added
	}
	for _, branch := range []string{"new", "theirs", "old"} {
		added := add(branch)
		added.Undo(t.Context())
		equal(t, truepath.Exists(added.Path), false)
	}
	equal(t, sh(t, repo, "git branch"), "* main\n  old")

	first := add("shared")
	add("shared").Undo(t.Context())
	first.Undo(t.Context())
	equal(t, sh(t, first.Path, "cat touched"), "same")
}

func TestAFailedStartLeavesAMovedWorktreeWhole(t *testing.T) {
	spec := WorktreeSpec{From: repository(t), Branch: "fix", Parent: t.TempDir()}
	w, err := AddWorktree(t.Context(), spec)
	equal(t, err, nil)
	moved := filepath.Join(t.TempDir(), "moved")
	sh(t, w.Path, "echo work > staged; git add staged")
	equal(t, os.Rename(w.Path, moved), nil)

	_, err = AddWorktree(t.Context(), spec)
	equal(t, err != nil, true) // Git has the branch checked out there.
	equal(t, sh(t, moved, "git branch --show-current; git diff --cached --name-only"), "fix\nstaged")
}

func TestWorkIsLostOnlyWhenConfirmed(t *testing.T) {
	repo := repository(t)
	w := worktree(t, repo, "fix")
	sh(t, w.Path, "echo 11 >> src/a; git commit -qam second; echo draft > notes")
	changes, _ := Changed(t.Context(), w.Path, "")
	equal(t, changes.Added, 2)
	loss, _ := w.Loss(t.Context())
	equal(t, loss, Loss{Uncommitted: []string{"notes"}, Unmerged: 1, KeptOn: "fix"})

	if err := w.Remove(t.Context(), false); err == nil || !strings.Contains(err.Error(), "notes") {
		t.Fatalf("got %v", err)
	}
	equal(t, sh(t, w.Path, "cat notes"), "draft")
	equal(t, w.Remove(t.Context(), true), nil)
	equal(t, sh(t, repo, "git log -1 --format=%s fix"), "second")
}

func TestCommitsOnNoBranchAreALoss(t *testing.T) {
	w := worktree(t, repository(t), "fix")
	sh(t, w.Path, "git checkout -q --detach; git commit -qm adrift --allow-empty")
	if err := w.Remove(t.Context(), false); err == nil || !strings.Contains(err.Error(), "1 unmerged commit on no branch") {
		t.Fatalf("got %v", err)
	}
}

func TestOnlyWhatHailmuxCreatedIsRemoved(t *testing.T) {
	repo := repository(t)
	theirs := sh(t, repo, "git branch old; git worktree add -q ../theirs; cd ../theirs; pwd -P")
	locked := worktree(t, repo, "locked")
	sh(t, repo, "git worktree lock "+locked.Path)
	sh(t, repo, `echo '{"version":1,"path":"'$PWD'"}' > .git/hailmux.json`)
	for _, w := range []Worktree{{Path: repo}, {Path: theirs}, locked} {
		if w.Remove(t.Context(), true) == nil {
			t.Errorf("removed %s", w.Path)
		}
		equal(t, sh(t, w.Path, "cat touched"), "same")
	}
	equal(t, worktree(t, repo, "old").Remove(t.Context(), false), nil)
	equal(t, sh(t, repo, "git branch --list old"), "old")
}

func TestAWorktreeThatCannotBeMadeLeavesNothing(t *testing.T) {
	repo, parent := repository(t), t.TempDir()
	for want, spec := range map[string]WorktreeSpec{
		"cannot name a branch": {Branch: "--force"},
		"already":              {Branch: "main"},
	} {
		spec.From, spec.Parent = repo, parent
		if _, err := AddWorktree(t.Context(), spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	equal(t, sh(t, repo, "git branch; ls "+filepath.Join(parent, "api")), "* main")
	_, err := AddWorktree(t.Context(), WorktreeSpec{From: parent, Branch: "fix"})
	equal(t, errors.Is(err, errNoRepository), true)
}
