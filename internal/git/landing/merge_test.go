package landing

import (
	"context"
	"os"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
)

func TestAMergeMovesTheBaseOverCommitsThatNeedNoMerge(t *testing.T) {
	r := newRepo(t)
	tip := r.inWork("edit a 1 work; save; git rev-parse HEAD")
	r.must(r.merging(MergeSpec{})())
	r.equal(r.inMain("git rev-parse HEAD; head -1 a; git status --porcelain"), tip+"\nwork")

	again, err := r.Merge(t.Context(), MergeSpec{Guard: r})
	r.must(err)
	r.equal(string(again.Commit), "")

	r.inWork("git config merge.ff false; edit a 2 more; save")
	r.must(r.merging(MergeSpec{})())
	r.equal(r.inMain("git log -1 --merges --format=%s"), "Merge branch 'work' into main")
}

func TestAMergeIsOneCommitOfTheFilesThatWereChecked(t *testing.T) {
	r := newRepo(t)
	r.diverge()
	parents := r.inMain("echo $(git rev-parse main work)")
	r.check = `git rev-parse 'HEAD^{tree}' > "$ROOT/checked"; grep -q main b`
	r.must(r.merging(MergeSpec{})())
	r.equal(r.inMain("git log -1 --format='%P %an'"), parents+" Dev")
	r.equal(r.inMain("git rev-parse 'HEAD^{tree}'"), r.inMain("cat ../checked"))
	r.equal(r.inWork("git rev-parse HEAD; git status --porcelain"), r.inMain("git rev-parse HEAD; git status --porcelain"))
}

func TestASquashSumsUpTheCommitsAndWorkGoesOnFromIt(t *testing.T) {
	r := newRepo(t)
	r.diverge()
	r.inWork("edit a 1 again; save 'Change a again'")
	r.must(r.merging(MergeSpec{Squash: true})())
	r.equal(r.inMain("git rev-list --count HEAD; git log -1 --format=%B"), "3\nChange a\n\n- Change a\n- Change a again")

	r.inWork("edit a 1 third")
	r.refuses(api.CodeUncommitted, `"a"`, r.merging(MergeSpec{Squash: true}))
	r.must(r.merging(MergeSpec{Squash: true, Message: "Third"})())
	r.equal(r.inMain("git rev-list --count HEAD; git log -1 --format=%s; head -1 a"), "4\nThird\nthird")
}

func TestASquashLeavesABranchThatWasPushed(t *testing.T) {
	r := newRepo(t)
	tip := r.inWork("edit a 1 work; save; git update-ref refs/remotes/origin/work HEAD; git rev-parse HEAD")
	r.must(r.merging(MergeSpec{Squash: true, Message: "Squashed"})())
	r.equal(r.inWork("git rev-parse HEAD"), tip)
}

func TestAConflictChangesNothingAndWritesNoObject(t *testing.T) {
	for name, work := range map[string]string{"committed": "edit a 1 work; save", "uncommitted": "edit a 1 work", "deleted": "rm a; save"} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.inWork(work)
			objects := r.inMain("edit a 1 main; save; git count-objects")
			r.refuses(api.CodeConflict, `"a"`, r.syncing)
			r.refuses(api.CodeConflict, `"a"`, r.merging(MergeSpec{Message: "m"}))
			r.refuses(api.CodeConflict, `"a"`, r.merging(MergeSpec{Message: "m", Squash: true}))
			r.equal(r.inMain("git count-objects"), objects)
		})
	}
}

func TestLeftoverConflictMarkersNeverReachTheBase(t *testing.T) {
	for name, finish := range map[string]string{
		"committed":     "save",
		"half resolved": "sed 1d a > new; mv new a; save",
		"uncommitted":   "cp a 'd:1 é'; git merge --abort; git reset -q --hard main",
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.inMain("edit a 1 main; save")
			r.inWork("edit a 1 work; save; git merge -q main || true; " + finish)
			file := r.inWork("grep -l '^>>>>>>>' *")
			r.refuses(api.CodeMarkers, `in "`+file+`";`, r.merging(MergeSpec{Message: "m"}))
		})
	}
}

func TestWhatOnlyLooksLikeAConflictIsMerged(t *testing.T) {
	const sample = `printf '<<<<<<< ours\n=======\n>>>>>>> theirs\n'`
	for name, work := range map[string]string{
		"a heading":          `printf 'Heading\n=======\n' > new`,
		"in the base before": "edit old 1 changed",
		"renamed":            "git mv old new",
		"declared":           sample + " > new; echo 'new conflict-marker-size=32' > .gitattributes",
		"trailing space":     `echo '>>>>>>>>>> quoted ' > new`,
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.inMain("{ seq 3; " + sample + "; } > old; save")
			r.inWork("git merge -q main; " + work)
			r.must(r.merging(MergeSpec{Message: "Merged"})())
			r.equal(r.inMain("git log -1 --format=%s"), "Merged")
		})
	}
}

func TestTheUsersMergeDriverResolvesAConflict(t *testing.T) {
	t.Parallel()
	r := newRepoWith(t, "work", "echo 'a merge=union' > .gitattributes")
	r.inWork("edit a 1 work; save")
	r.inMain("edit a 1 main; save")
	r.must(r.merging(MergeSpec{})())
	r.equal(r.inMain("head -2 a"), "work\nmain")
}

func TestAHookThatFailsChangesNothing(t *testing.T) {
	// Each refuses at another step: the commit, the sync, the base's commit, and the base's move.
	for name, hook := range map[string][2]string{
		"commit": {"pre-commit", "echo no way; exit 1"},
		"sync":   {"pre-merge-commit", "echo spoiled >> b; echo no way; exit 1"},
		"seal":   {"commit-msg", `if grep -q "into main" "$1"; then echo no way; exit 1; fi`},
		"last":   {"pre-merge-commit", `git symbolic-ref -q HEAD || { echo no way; exit 1; }`},
		"move":   {"reference-transaction", `if grep -q refs/heads/main && [ "$1" = prepared ]; then echo no way; exit 1; fi`},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.diverge()
			r.inWork("edit c 1 staged; git add c; edit c 2 unstaged; echo new > new")
			r.inMain("echo mine > mine; hook " + hook[0] + " '" + hook[1] + "'")
			r.refuses(api.CodeHookFailed, "the "+hook[0]+" hook failed:\nno way", r.merging(MergeSpec{Message: "m"}))
		})
	}
}

func TestTheHooksOfTheBasesCheckoutJudgeItsCommit(t *testing.T) {
	r := newRepo(t)
	r.inWork("edit a 1 work; save")
	r.inMain(`hook commit-msg 'echo not here; exit 1'; mv .git/hooks tools.log; git config core.hooksPath tools.log`)
	r.refuses(api.CodeHookFailed, "not here", r.merging(MergeSpec{Squash: true}))
}

func TestWhatAHookChangesAfterTheCheckIsNotMerged(t *testing.T) {
	r := newRepo(t)
	r.inWork("edit a 1 work; save; hook pre-commit 'echo sly >> c; git add c'")
	err := r.merging(MergeSpec{Squash: true})()
	r.equal(api.CodeOf(err), api.CodeHookFailed)
	r.equal(r.inMain("git rev-list --count HEAD"), "1")
}

func TestAFailedCheckMergesNothing(t *testing.T) {
	r := newRepo(t)
	r.inWork("edit a 1 work")
	r.check = "false"
	r.refuses(api.CodeCheckFailed, "failed", r.merging(MergeSpec{Message: "m"}))

	// This fails only with both changes, so the branch must keep both.
	r.check = "! { grep -q work a && grep -q main b; }"
	base := r.inMain("edit b 1 main; save; git rev-parse HEAD")
	r.equal(api.CodeOf(r.merging(MergeSpec{Message: "m"})()), api.CodeCheckFailed)
	r.equal(r.inWork("git rev-parse main; head -1 b; git status --porcelain"), base+"\nmain")
}

func TestWhatChangesDuringTheCheckIsNotMerged(t *testing.T) {
	for code, meanwhile := range map[string]string{api.CodeUncommitted: "edit c 1 late", api.CodeRefused: "edit c 1 late; save"} {
		t.Run(code, func(t *testing.T) {
			r := newRepo(t)
			r.diverge()
			r.check = meanwhile
			r.equal(api.CodeOf(r.merging(MergeSpec{})()), code)
			r.equal(r.inMain(`git rev-list --count HEAD; head -1 "$WORK/c"`), "2\nlate")
		})
	}
}

func TestACommitThatTheUserMakesDuringAMergeIsNeverTakenBack(t *testing.T) {
	// The user commits just before one of the merge's git commands, and the merge fails at its last step.
	for _, before := range []string{"add", "commit", "merge", "rev-parse HEAD"} {
		t.Run(before, func(t *testing.T) {
			r := newRepo(t)
			r.diverge()
			r.inWork(`edit c 1 left; hook commit-msg '! grep -q "into main" "$1"'; mkdir "$ROOT/bin"
				hook git 'PATH=${PATH#*:}
				case "$*" in "` + before + `"*) if test ! -e ` + r.root + `/committed; then
					touch ` + r.root + `/committed; echo mine > mine; git add mine; git commit -qm Mine mine </dev/null
				fi; esac
				exec git "$@"'; mv "$MAIN/.git/hooks/git" "$ROOT/bin"`)
			r.env = append(r.env, "PATH="+r.root+"/bin:"+os.Getenv("PATH"))
			if r.merging(MergeSpec{Message: "m"})() == nil {
				t.Fatal("it merged")
			}
			r.equal(r.inWork("git log --format=%s -- mine; cat mine; head -1 c; git rev-list --count main"), "Mine\nmine\nleft\n2")
		})
	}
}

func TestACommitThatFailsIsNotTakenForTheUsersOwn(t *testing.T) {
	r := newRepo(t)
	r.inWork("edit a 1 work; hook pre-commit 'git commit -qnm Mine; exit 1'")
	r.equal(api.CodeOf(r.merging(MergeSpec{Message: "m"})()), api.CodeHookFailed)
	r.equal(r.inWork("git log -1 --format=%s; git status --porcelain; git rev-list --count main"), "Mine\n1")

	r.inWork("edit a 1 again")
	r.equal(api.CodeOf(r.committing()), api.CodeHookFailed)
}

func TestABaseThatMovesIsMergedAndCheckedAgain(t *testing.T) {
	for name, c := range map[string]struct{ move, want string }{
		"forward": {"edit c 1 moved; save", "work main moved"},
		"back":    {"git reset -q --hard HEAD^", "work 1 1"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.diverge()
			r.check = `echo $(for f in a b c; do head -1 $f; done) > "$ROOT/checked"
				cd "$MAIN"; if [ ! -e ../moved ]; then touch ../moved; ` + c.move + `; fi`
			r.must(r.merging(MergeSpec{})())
			r.equal(r.inMain("echo $(for f in a b c; do head -1 $f; done); cat ../checked"), c.want+"\n"+c.want)
		})
	}
}

func TestABaseThatNeverRestsIsGivenUp(t *testing.T) {
	r := newRepo(t)
	tip := r.inWork("edit a 1 work; save; git rev-parse HEAD")
	r.check = `cd "$MAIN"; echo more >> c; save`
	r.equal(api.CodeOf(r.merging(MergeSpec{})()), api.CodeRefused)
	r.equal(r.inWork(`git rev-parse HEAD; head -1 "$MAIN/a"`), tip+"\n1")
}

func TestUnrelatedWorkInTheBasesCheckoutStaysAsItIs(t *testing.T) {
	r := newRepo(t)
	r.diverge()
	r.inMain(`edit c 1 staged; git add c; edit c 2 unstaged; rm b; echo new > new; echo log > x.log
		git config merge.autoStash true; git config branch.main.mergeOptions --squash`)
	const dirt = "git status --porcelain --ignored; git diff; git diff --cached; cat new x.log; git stash list"
	before := r.inMain(dirt)
	r.must(r.merging(MergeSpec{})())
	r.equal(r.inMain(dirt), before)
	r.equal(r.inMain("head -1 a; git show main:a | head -1"), "work\nwork")
}

func TestWorkInTheBasesCheckoutIsNeverWrittenOver(t *testing.T) {
	for name, c := range map[string]struct{ dirt, named string }{
		"unstaged":           {"edit a 9 mine", `"a"`},
		"staged":             {"edit a 9 mine; git add a", `"a"`},
		"deleted":            {"rm a", `"a"`},
		"edited and removed": {"edit c 9 mine", `"c"`},
		"untracked":          {"mkdir dir; echo mine > dir/new", `"dir/new"`},
		"ignored":            {"echo mine > x.log", `"x.log"`},
		"in a folder":        {"mkdir x.log; echo mine > x.log/deep", `"x.log/deep"`},
		"for a folder":       {"echo mine > dir; echo dir >> .git/info/exclude", `"dir"`},
		"a link":             {"ln -s /nowhere dir", `"dir"`},
		"a merge":            {"git switch -qc side; echo s > s; save; git switch -q main; git merge -q --no-commit --no-ff side", "merge is unfinished"},
		"a rebase":           {"echo s > s; save; git rebase -q --exec false HEAD^ || true", "rebase is unfinished"},
		"a stash":            {"edit b 1 x; git stash -q; edit b 1 y; save; git stash pop || true", "unresolved"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.inWork("edit a 1 work; rm c; mkdir dir; echo new > dir/new; echo new > x.log; git add -f x.log; save")
			r.inMain(c.dirt)
			r.refuses(api.CodeInTheWay, c.named, r.merging(MergeSpec{}))
		})
	}
}

func TestWorkThatAppearsDuringTheCheckIsNotWrittenOverEither(t *testing.T) {
	r := newRepo(t)
	r.inWork("echo new > x.log; git add -f x.log; save")
	r.check = `echo mine > "$MAIN/x.log"`
	r.equal(api.CodeOf(r.merging(MergeSpec{})()), api.CodeInTheWay)
	r.equal(r.inMain("cat x.log"), "mine")
}

func TestAFileAndAFolderCanSwapPlaces(t *testing.T) {
	t.Parallel()
	r := newRepoWith(t, "work", "mkdir dir; echo x > dir/x")
	r.inWork("rm -r a dir; mkdir a; echo one > a/x; echo two > dir; save")
	r.must(r.merging(MergeSpec{})())
	r.equal(r.inMain("cat a/x dir"), "one\ntwo")
}

func TestTheBaseMayBeCheckedOutElsewhereOrNowhere(t *testing.T) {
	r := newRepo(t)
	r.diverge()
	r.inMain("git switch -qc other")
	r.must(r.merging(MergeSpec{})())
	r.equal(r.inMain("git show main:a | head -1; head -1 a; git status --porcelain"), "work\n1")

	r.inMain("git worktree add -q ../third main")
	r.inWork("edit a 1 later; save")
	r.must(r.merging(MergeSpec{})())
	r.equal(r.inMain("cd ../third; head -1 a; git status --porcelain"), "later")

	r.inWork("edit a 1 last; save; mv $ROOT/third $ROOT/unmounted")
	r.refuses(api.CodeRefused, "cannot be found", r.merging(MergeSpec{}))
}

func TestAMergeThatIsStoppedInAHookChangesNothing(t *testing.T) {
	for _, hook := range []string{"pre-commit", "pre-merge-commit"} {
		t.Run(hook, func(t *testing.T) {
			r := newRepo(t)
			r.diverge()
			r.inWork(`echo new > new; hook ` + hook + ` "touch $ROOT/began; sleep 100"`)
			ctx, stop := context.WithCancel(t.Context())
			go func() {
				r.await("began")
				stop()
			}()
			r.refuses(api.CodeFailed, "canceled", func() error {
				_, err := r.Merge(ctx, MergeSpec{Message: "m", Guard: r})
				return err
			})
		})
	}
}

func TestEachCommitIsSignedByTheUsersProgram(t *testing.T) {
	r := newRepo(t)
	r.diverge()
	r.inWork(`hook sign 'cat >/dev/null; printf "\n[GNUPG:] SIG_CREATED \n" >&2; printf "%s\n" "-----BEGIN PGP SIGNATURE-----" x "-----END PGP SIGNATURE-----"'
		hook ask 'read password </dev/tty || read password || { echo no passphrase >&2; exit 1; }'
		git config commit.gpgSign true; git config gpg.program "$MAIN/.git/hooks/ask"; git config core.editor 'sleep 100'; echo new > new`)
	r.refuses(api.CodeFailed, "failed to sign", r.merging(MergeSpec{Message: "m"}))

	r.inWork(`git config gpg.program "$MAIN/.git/hooks/sign"`)
	r.must(r.merging(MergeSpec{Message: "m"})())
	r.equal(r.inMain("for c in HEAD HEAD^2; do git cat-file commit $c | grep -c ^gpgsig; done"), "1\n1")
}

func TestMessagesAndNamesStayText(t *testing.T) {
	t.Parallel()
	const branch = "x/$(touch${IFS}pwned);`id`'\"&"
	const message = "--amend $(touch pwned) `id` %s\n\n#12 stays"
	r := newRepoWith(t, branch, "")
	r.inMain("edit b 1 main; save; git tag main HEAD^")
	r.inWork("echo new > ./-n; echo new > '*'")
	r.must(r.merging(MergeSpec{Message: message})())
	r.equal(r.inMain(`git log -1 --format=%s; git log -1 --format=%B HEAD^2; find "$ROOT" -name pwned`), "Merge branch '"+branch+"' into main\n"+message)
}

func TestOtherKindsOfRepository(t *testing.T) {
	for name, setup := range map[string]string{
		"split index": "git config core.splitIndex true",
		"sha256":      "rm -rf .git; git init -qb main --object-format=sha256",
		// A git that has no reftables ignores the variable.
		"reftables": "rm -rf .git; GIT_DEFAULT_REF_FORMAT=reftable git init -qb main",
		"filter":    "git config filter.up.clean 'tr a-z A-Z'; git config filter.up.smudge 'tr A-Z a-z'; echo '[ab] filter=up' > .gitattributes",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRepoWith(t, "work", setup)
			r.diverge()
			r.inWork("echo new > new")
			r.must(r.merging(MergeSpec{Message: "m"})())
			r.equal(r.inMain("head -1 a; head -1 b; cat new; git status --porcelain; git fsck --no-dangling; git rev-list --count --merges HEAD"), "work\nmain\nnew\n1")
		})
	}
}
