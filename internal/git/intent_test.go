package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/sys/truepath"
)

func TestAWorktreeThatACrashCutShortCanBeAskedForAgain(t *testing.T) {
	const (
		admin      = "../../api/.git/worktrees/fix"
		registered = "git -C ../../api worktree add -q --no-checkout --lock -b fix $PWD; "
	)
	stages := map[string]struct{ script, status string }{
		"before git":        {"", ""},
		"with the branch":   {"git -C ../../api branch fix", ""},
		"half registered":   {registered + "printf %040d 0 > " + admin + "/HEAD; : > " + admin + "/commondir", ""},
		"half checked out":  {registered + "touch " + admin + "/index.lock; echo sa > touched", ""},
		"whole, but locked": {registered + "git reset -q --hard", ""},
		"worked in since":   {"git -C ../../api worktree add -q -b fix $PWD; echo work > gone", "M gone"},
	}
	for name, stage := range stages {
		t.Run(name, func(t *testing.T) {
			repo := repository(t)
			place, _ := Locate(repo)
			parent := filepath.Dir(repo)
			path := sh(t, parent, "mkdir -p trees/fix; cd trees/fix; pwd")
			equal(t, intentFile(place, "fix").Write(Worktree{Path: path, Branch: "fix", Base: "refs/heads/main"}), nil)
			sh(t, path, stage.script)

			w, err := AddWorktree(t.Context(), WorktreeSpec{From: repo, Branch: "fix", Parent: t.TempDir()})
			equal(t, err, nil)
			equal(t, sh(t, w.Path, "cat touched; git branch --show-current"), "same\nfix")
			equal(t, sh(t, w.Path, "git status --short"), stage.status)
			equal(t, w.Remove(t.Context(), true), nil)
			equal(t, sh(t, repo, "ls ../trees; git worktree list | sed 1d; find .git -name 'hailmux*'"), "")
		})
	}
}

func TestAWorktreeThatGitIsStillMakingIsLeftToIt(t *testing.T) {
	repo := repository(t)
	sh(t, repo, "mkdir -p .git/hooks; printf '#!/bin/sh\ntouch ../began; sleep 60' > .git/hooks/post-checkout; chmod +x .git/hooks/post-checkout")
	spec := WorktreeSpec{From: repo, Branch: "fix", Parent: t.TempDir()}
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for !truepath.Exists(spec.Parent+"/api/began") && ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		if _, err := AddWorktree(ctx, spec); err == nil || !strings.Contains(err.Error(), "still at work") {
			t.Errorf("a second try ends with %v", err)
		}
	}()
	_, _ = AddWorktree(ctx, spec)
	place, _ := Locate(repo)
	_, err := os.Stat(intentFile(place, "fix").Path)
	equal(t, os.IsNotExist(err), true)
}
