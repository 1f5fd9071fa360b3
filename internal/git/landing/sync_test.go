package landing

import (
	"strings"
	"syscall"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

func TestACommitTakesAllThatIsNotIgnored(t *testing.T) {
	r := newRepo(t)
	r.inWork("edit a 1 work; git add a; rm b; echo new > new; echo log > x.log; hook pre-commit 'echo no way; exit 1'")
	r.refuses(api.CodeHookFailed, "no way", r.committing)
	r.inWork("hook pre-commit true; git init -q inner")
	r.refuses(api.CodeRefused, `"inner/" is a repository`, r.committing)
	r.inWork("rm -rf inner; git config user.useConfigOnly true")
	r.refuses(api.CodeFailed, "email", r.committing)

	r.inWork("git config user.email dev@example.com")
	r.must(r.committing())
	r.equal(r.inWork("git status --porcelain; git show --format= --name-only"), "a\nb\nnew")
}

func TestASyncKeepsWhatIsNotCommitted(t *testing.T) {
	r := newRepo(t)
	r.diverge()
	r.inMain("echo theirs > x.log; git add -f x.log; save; git config merge.ff only")
	r.inWork("echo mine > x.log; edit b 9 mine")
	r.refuses(api.CodeInTheWay, `"b", "x.log"`, r.syncing)
	r.inWork("rm x.log; git checkout -q b; edit c 1 mine; git add c")
	r.refuses(api.CodeUncommitted, `"c"`, r.syncing)
	r.inWork("git reset -q; echo new > new; git add -N new")
	r.refuses(api.CodeUncommitted, `"new"`, r.syncing)
	r.inWork("git reset -q; hook commit-msg 'exit 1'")
	r.refuses(api.CodeHookFailed, "commit-msg", r.syncing)

	r.inWork("hook commit-msg true")
	r.must(r.syncing())
	r.equal(r.inWork("git log -1 --format=%s; head -1 b; head -1 c"), "Merge branch 'main' into work\nmain\nmine")
}

func TestEditsMadeDuringASyncThatFailsCanBeHadBack(t *testing.T) {
	r := newRepo(t)
	r.diverge()
	// The hook stands for a person who works on while it runs.
	r.inWork("hook pre-merge-commit 'echo mine >> b; echo staged > new; git add new; exit 1'")
	r.refuses(api.CodeHookFailed, "SET_ASIDE_HEAD", r.syncing)
	r.equal(r.inWork("git restore --source=SET_ASIDE_HEAD b new; tail -1 b; cat new"), "mine\nstaged")
}

func TestAConflictThatIsKeptCanBeResolvedAndCommitted(t *testing.T) {
	r := newRepo(t)
	r.inWork("echo work > new; save")
	r.inMain("echo main > new; save")
	synced, err := r.Sync(t.Context(), true)
	r.must(err)
	r.equal(strings.Join(synced.Conflicts, " "), "new")
	r.refuses(api.CodeUnfinished, `"new"`, r.committing)
	r.refuses(api.CodeUnfinished, "merge", r.merging(MergeSpec{Message: "m"}))

	r.inWork("echo both > new; git add new")
	r.must(r.committing())
	r.must(r.merging(MergeSpec{})())
	r.equal(r.inMain("cat new; git log --first-parent --format=%s"), "both\nMerge branch 'work' into main\nmore\nfirst")
}

func TestASubmoduleFollowsASync(t *testing.T) {
	t.Parallel()
	const submodule = "git -c protocol.file.allow=always submodule -q "
	r := newRepoWith(t, "work", `git init -q ../lib; for n in 1 2; do git -C ../lib -c user.name=a -c user.email=a@b commit -q --allow-empty -m $n; done
		`+submodule+`add "$ROOT/lib" lib; git -C lib checkout -q HEAD^`)
	r.inWork(submodule + "update --init; edit a 1 work; save")
	r.inMain("git -C lib checkout -q -; save")
	r.must(r.syncing())
	r.equal(r.inWork("git status --porcelain; git -C lib log -1 --format=%s"), "2")
}

func TestASyncThatWasKilledIsTakenBack(t *testing.T) {
	for name, since := range map[string]string{"untouched": "", "edited since": "echo mine >> b"} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.diverge()
			before := r.state()
			r.inWork(`hook pre-merge-commit "touch $ROOT/began; sleep 100"`)
			var note syncNote
			go func() {
				r.await("began")
				_ = r.syncFile().Read(&note) // Without it, nothing is killed and the test fails.
				for _, id := range proc.Family(note.Process.PID) {
					id.Signal(syscall.SIGKILL)
				}
			}()
			if r.syncing() == nil || r.state() == before {
				t.Fatal("the merge was not cut short")
			}
			r.must(r.syncFile().Write(note)) // A server that was killed too has not removed it.
			r.inWork(since)
			r.must(r.Recover(t.Context()))
			if since == "" {
				r.equal(r.state(), before)
			} else {
				r.equal(r.inWork("tail -1 b"), "mine")
			}
		})
	}
}
