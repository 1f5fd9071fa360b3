package git

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/hailmux/hailmux/internal/sys/proc"
)

func TestASetUpGoesOnAfterAFailureAndSucceedsOnce(t *testing.T) {
	repo := repository(t)
	w := worktree(t, repo, "fix")
	err := w.SetUp(t.Context(), Setup{Scripts: []string{"echo first > steps.log; exit 7", "echo never >> steps.log"}}, nil, io.Discard)
	exit, _ := errors.AsType[*exec.ExitError](err)
	equal(t, exit.ExitCode(), 7)
	equal(t, HasReadyWorktree(t.Context(), repo, "fix"), false)

	var both sync.WaitGroup
	for range 2 {
		both.Go(func() {
			if err := w.SetUp(t.Context(), Setup{Scripts: []string{`echo "$HAILMUX_PROJECT $HAILMUX_BRANCH" >> steps.log`}}, nil, io.Discard); err != nil {
				t.Error(err)
			}
		})
	}
	both.Wait()
	equal(t, sh(t, w.Path, "cat steps.log"), "first\n"+repo+" fix")
	equal(t, HasReadyWorktree(t.Context(), repo, "fix"), true)
}

// onLine calls itself with a line of output that is a number.
type onLine func(n int)

func (f onLine) Write(p []byte) (int, error) {
	if n, err := strconv.Atoi(strings.TrimSpace(string(p))); err == nil {
		f(n)
	}
	return len(p), nil
}

func TestOnlyAnInterruptEndsWhatASetUpStarted(t *testing.T) {
	w := worktree(t, repository(t), "fix")
	var job proc.Info
	ctx, cancel := context.WithCancel(t.Context())
	err := w.SetUp(ctx, Setup{Scripts: []string{"sleep 60 & echo $!; wait"}}, nil, onLine(func(pid int) {
		job, _ = proc.Lookup(pid)
		cancel()
	}))
	equal(t, []any{err, job.PID != 0, job.Alive()}, []any{context.Canceled, true, false})

	err = w.SetUp(t.Context(), Setup{Scripts: []string{"sleep 60 >/dev/null 2>&1 & echo $!"}}, nil, onLine(func(pid int) { job, _ = proc.Lookup(pid) }))
	defer job.Signal(syscall.SIGKILL)
	equal(t, []any{err, job.Alive()}, []any{nil, true})
}

func TestAWorktreeGetsOnlyIgnoredFilesOfTheProject(t *testing.T) {
	repo := repository(t)
	sh(t, repo, `mkdir ../outside; echo private > ../outside/a.log
		git switch -qc fix; echo tracked > tracked.log; ln -s ../../outside away; git add -f .; git commit -qm fix; git switch -q main
		echo late >> .gitignore; mkdir -p deep/er away
		for f in a.log tracked.log deep/er/b.log ':odd*.log' away/c.log late untracked unlisted.txt; do echo main > "$f"; done
		chmod 600 a.log; ln -s a.log in.log; ln -s ../outside/a.log out.log; ln -s ../outside linked`)
	added, err := AddWorktree(t.Context(), WorktreeSpec{From: repo, Branch: "fix", Parent: repo + "/.."})
	equal(t, err, nil)
	w, _ := Owned(added.Path)
	var output strings.Builder
	equal(t, w.SetUp(t.Context(), Setup{Copy: []string{"*.log", "deep", "away", "late", "untracked", "linked/a.log", "touched"}}, nil, &output), nil)
	equal(t, sh(t, w.Path, "git status --short --ignored -uall"), "!! :odd*.log\n!! a.log\n!! deep/er/b.log\n!! in.log")
	equal(t, sh(t, w.Path, "cat tracked.log in.log; ls -l a.log | cut -c-10; ls "+repo+"/../outside"), "tracked\nmain\n-rw-------\na.log")
	for _, path := range []string{"tracked.log", "out.log", "away/c.log", "late", "untracked", "linked/a.log", "touched"} {
		if !strings.Contains(output.String(), "Not copied: "+path+",") {
			t.Errorf("%s is not named in:\n%s", path, &output)
		}
	}

	sh(t, repo, "echo newer > a.log; rm deep/er/b.log")
	equal(t, w.CheckRemovable(t.Context(), false), nil)
	sh(t, w.Path, "echo work >> a.log")
	loss, _ := w.Loss(t.Context())
	equal(t, loss.Ignored, []string{"a.log"})
}

func TestACopiedFolderStaysPrivateAndKeepsItsChainsOfLinks(t *testing.T) {
	repo := repository(t)
	sh(t, repo, `mkdir -p keys/old; chmod 700 keys; cd keys; echo secret > old/z.log
		ln -s old/z.log c.log; ln -s c.log b.log; ln -s b.log a.log; ln -s loop.log loop.log`)
	w := worktree(t, repo, "fix")
	equal(t, w.SetUp(t.Context(), Setup{Copy: []string{"keys"}}, nil, io.Discard), nil)
	equal(t, sh(t, w.Path, "ls -ld keys | cut -c-10; cat keys/a.log; ls keys"), "drwx------\nsecret\na.log\nb.log\nc.log\nold")
}
