package git

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func standingOf(t *testing.T, dir string) Standing {
	t.Helper()
	place, _ := Locate(dir)
	s, err := place.Standing(t.Context(), Standing{})
	equal(t, err, nil)
	return s
}

// gitIsAtLeast compares the minor version of git 2.
func gitIsAtLeast(t *testing.T, minor int) bool {
	version, err := Version(t.Context())
	equal(t, err, nil)
	var hasMajor, hasMinor int
	_, _ = fmt.Sscanf(version, "%d.%d", &hasMajor, &hasMinor)
	return hasMajor > 2 || hasMinor >= minor
}

// steps defines words for a script that runs in a worktree. `edit FILE LINE TEXT` commits a change.
func steps(repo string) string {
	return `MAIN=` + repo + `
		edit() { sed "$2s/.*/$3/" $1 > new; mv new $1; git commit -qam "$1 $2"; }
		in_main() { (cd "$MAIN"; "$@"); }
		squash() { in_main git merge -q --squash fix; in_main git commit -qm squashed; }
		`
}

func TestHowABranchStandsToItsBase(t *testing.T) {
	// Each result is ahead, behind, merged and conflicts. Old is for a git before 2.38, where that differs.
	for name, c := range map[string]struct{ script, want, old string }{
		"new":             {script: ":", want: `[0,0,false,[]]`},
		"left behind":     {script: "in_main edit moved 1 x", want: `[0,1,false,[]]`},
		"only caught up":  {script: "in_main edit moved 1 x; git merge -q main; in_main edit moved 2 x; git rebase -q main", want: `[0,0,false,[]]`},
		"thrown away":     {script: "edit src/a 1 x; git reset -q --hard main", want: `[0,0,false,[]]`},
		"ahead":           {script: "edit src/a 1 x", want: `[1,0,false,[]]`},
		"an empty commit": {script: "git commit -qm nothing --allow-empty; in_main edit moved 1 x", want: `[1,1,false,[]]`},
		"apart":           {"edit src/a 1 x; in_main edit moved 1 y", `[1,1,false,[]]`, `[1,1,false,null]`},
		"in conflict":     {"edit src/a 1 x; edit moved 1 x; in_main edit src/a 1 y", `[2,1,false,["src/a"]]`, `[2,1,false,null]`},
		"renamed on main": {"edit moved 1 x; in_main git mv moved there; in_main edit there 1 y", `[1,1,false,["there"]]`, `[1,1,null,null]`},
		"a union":         {"echo 'a merge=union' > .gitattributes; edit src/a 1 x; in_main edit src/a 1 y", `[1,1,false,[]]`, `[1,1,null,null]`},
		"fast-forwarded":  {script: "edit src/a 1 x; in_main git merge -q fix", want: `[0,0,true,[]]`},
		"merged":          {script: "edit src/a 1 x; in_main git merge -q --no-ff fix", want: `[0,1,true,[]]`},
		"rebased, merged": {script: "edit src/a 1 x; in_main edit moved 1 y; git rebase -q main; in_main git merge -q fix", want: `[0,0,true,[]]`},
		"squashed":        {script: "edit src/a 1 x; edit moved 1 x; squash", want: `[2,1,true,[]]`},
		"squashed beside other lines": {
			"edit src/a 1 x; in_main edit src/a 3 y; squash", `[1,2,true,[]]`, `[1,2,null,null]`},
		"squashed and changed again": {
			script: "edit src/a 1 x; edit moved 1 x; squash; in_main edit src/a 1 y", want: `[2,2,true,[]]`},
		"picked and changed again": {
			script: "edit src/a 1 x; edit moved 1 x; in_main edit gone 1 y; in_main git cherry-pick ..fix; in_main edit src/a 1 y", want: `[2,4,true,[]]`},
		"indented after a squash": {
			"edit src/a 1 x; squash; edit src/a 1 '  x'", `[2,1,false,["src/a"]]`, `[2,1,null,null]`},
		"going on after a merge": {script: "edit src/a 1 x; in_main git merge -q fix; edit moved 1 x", want: `[1,0,false,[]]`},
		"unrelated":              {script: "git checkout -q --orphan new; git commit -qm anew", want: `[1,1,null,null]`},
		"its branch deleted":     {script: "git update-ref -d refs/heads/fix", want: `[null,null,null,null]`},
	} {
		t.Run(name, func(t *testing.T) {
			repo := repository(t)
			w := worktree(t, repo, "fix")
			sh(t, w.Path, steps(repo)+c.script)
			if c.old != "" && !gitIsAtLeast(t, 38) {
				c.want = c.old
			}
			work := standingOf(t, w.Path).Work
			got, _ := json.Marshal([]any{work.Ahead, work.Behind, work.Merged, work.Conflicts})
			equal(t, string(got), c.want)
		})
	}
}

func TestWhatGitLeftHalfDoneIsNamedInEveryKindOfRepository(t *testing.T) {
	kinds := []string{"--object-format=sha256"}
	if gitIsAtLeast(t, 45) {
		kinds = append(kinds, "--ref-format=reftable")
	}
	for _, kind := range kinds {
		for script, want := range map[string]string{
			"git rebase main":                               "rebase",
			"git rebase --apply main":                       "rebase",
			"git merge main":                                "merge",
			"git cherry-pick main":                          "cherry-pick",
			"git revert main":                               "revert",
			"git merge --squash main":                       "",
			"git format-patch -1 --stdout main | git am -3": "am",
		} {
			t.Run(kind+" "+script, func(t *testing.T) {
				t.Parallel()
				repo := sh(t, t.TempDir(), "git init -qb main "+kind+"; seq 3 > a; git add a; git commit -qm first; pwd -P")
				w := worktree(t, repo, "fix")
				sh(t, w.Path, steps(repo)+"edit a 1 x; in_main edit a 1 y; ! "+script)
				s := standingOf(t, w.Path)
				equal(t, string(s.Work.InProgress), want)
				equal(t, s.Work.Unresolved, []string{"a"})
				equal(t, s.place.Branch(t.Context()), "fix")
				equal(t, *s.Work.Ahead, 1)
				if gitIsAtLeast(t, 38) {
					equal(t, s.Work.Conflicts, []string{"a"})
				}
			})
		}
	}
}

func TestFindingConflictsWritesNothingAndRunsNoConfiguredProgram(t *testing.T) {
	repo := repository(t)
	w := worktree(t, repo, "fix")
	sh(t, w.Path, steps(repo)+`edit src/a 1 x; edit moved 1 x; in_main edit src/a 1 y; in_main edit moved 9 y
		echo '* merge=m filter=f diff=d' > "$MAIN/.git/info/attributes"
		for key in merge.m.driver filter.f.clean filter.f.smudge diff.d.textconv core.fsmonitor gpg.program core.pager; do
			git config $key "touch $MAIN/ran; false"
		done
		for key in merge.renormalize commit.gpgSign log.showSignature; do git config $key true; done`)
	listing := "find . " + w.Path + " -type f -exec cksum {} + | sort"
	before := sh(t, repo, listing)

	s := standingOf(t, w.Path)
	_, err := s.Tally(t.Context())
	equal(t, err, nil)
	equal(t, sh(t, repo, listing), before)
	if gitIsAtLeast(t, 38) {
		equal(t, s.Work.Conflicts, []string{"src/a"})
	}
}

func TestTheTallyIsWhatTheBaseLacks(t *testing.T) {
	repo := repository(t)
	w := worktree(t, repo, "fix")
	after := func(script string) string {
		t.Helper()
		sh(t, w.Path, steps(repo)+script)
		tally, err := standingOf(t, w.Path).Tally(t.Context())
		equal(t, err, nil)
		return fmt.Sprintf("+%d -%d %s", tally.Added, tally.Removed, strings.Join(tally.Paths, " "))
	}
	equal(t, after("edit src/a 1 x; echo 1 > notes"), "+2 -1 notes src/a")
	equal(t, after("in_main edit moved 1 y; git merge -q --no-commit main"), "+2 -1 notes src/a")
	equal(t, after("git merge --abort; in_main git branch -m trunk"), "+2 -1 notes src/a")
	equal(t, after("squash"), "+1 -0 notes")
}

func TestAFileBehindAContentFilterIsNoChange(t *testing.T) {
	repo := repository(t)
	sh(t, repo, `for step in clean smudge; do git config filter.hide.$step 'tr a-z n-za-m'; done
		echo 'secret filter=hide' > .gitattributes; echo one > secret; git add .; git commit -qm secret`)
	w := worktree(t, repo, "fix")
	sh(t, w.Path, "touch -t 200101010000 $(git rev-parse --git-path index)") // So git reads every file again.
	changes, err := Changed(t.Context(), w.Path, "")
	equal(t, err, nil)
	equal(t, len(changes.Files), 0)

	sh(t, w.Path, "touch -t 200101010000 secret")
	tally, err := standingOf(t, w.Path).Tally(t.Context())
	equal(t, err, nil)
	equal(t, tally, Tally{})
	equal(t, *w.Describe(t.Context()).Dirty, false)

	sh(t, w.Path, "echo two > secret")
	changes, _ = Changed(t.Context(), w.Path, "")
	equal(t, len(changes.Files), 1)
	wantError(t, w.Remove(t.Context(), false), "uncommitted changes: secret")
	sh(t, w.Path, "echo one > secret")
	equal(t, w.Remove(t.Context(), false), nil)
}
