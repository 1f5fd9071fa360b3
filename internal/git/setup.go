package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/filelock"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// Setup is what makes a new worktree fit for work.
type Setup struct {
	Copy    []string // patterns of the main checkout's ignored files
	Scripts []string // for sh -c, one after the other
}

// IsEmpty reports whether there is nothing to do.
func (s Setup) IsEmpty() bool { return len(s.Copy)+len(s.Scripts) == 0 }

// HasReadyWorktree reports whether hailmux has made and set up a worktree for a branch of the repository around dir.
func HasReadyWorktree(ctx context.Context, dir, branch string) bool {
	place, ok := Locate(dir)
	return ok && slices.ContainsFunc(place.made(), func(w Worktree) bool { return w.Ready && w.hasFolder() && w.CheckedOut(ctx) == branch })
}

// SetUp copies the files and runs the scripts, unless that has succeeded before.
// One that is under way in another process is waited for. After a failure all that
// was done stays. A script's failure is an [exec.ExitError].
func (w Worktree) SetUp(ctx context.Context, setup Setup, env []string, output io.Writer) error {
	lockPath := filepath.Join(w.gitDir, "hailmux-setup.lock")
	lock, err := filelock.Try(lockPath)
	if errors.Is(err, filelock.ErrHeld) {
		fmt.Fprintln(output, "Waiting for the set-up that is under way in this worktree")
		lock, err = filelock.Wait(ctx, lockPath)
	}
	if err != nil {
		return err
	}
	defer lock.Close()
	if now, _ := recorded(w.gitDir); now.Ready {
		return nil
	}
	if err := w.copyIgnored(ctx, setup.Copy, output); err != nil {
		return fmt.Errorf("cannot copy the ignored files: %w", err)
	}
	for _, script := range setup.Scripts {
		if err := w.runScript(ctx, script, env, output); err != nil {
			return err
		}
	}
	return w.MarkReady()
}

// MarkReady notes that the worktree needs no more set-up.
func (w Worktree) MarkReady() error {
	now, ours := recorded(w.gitDir)
	if !ours {
		return fmt.Errorf("the worktree %s is gone", w.Path)
	}
	now.Ready = true
	return now.save()
}

// runScript gives the script no terminal. So it cannot wait at a question that nobody
// sees, and a daemon that it leaves is not hung up on when the set-up ends.
func (w Worktree) runScript(ctx context.Context, script string, env []string, output io.Writer) error {
	fmt.Fprintln(output, "$", strings.ReplaceAll(plain.Command(script), "\n", "\n  "))
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", script)
	cmd.Dir = w.Path
	cmd.Env = agent.SetEnv(Environ(env), "PWD="+w.Path, "HAILMUX_PROJECT="+w.Project(), "HAILMUX_BRANCH="+w.Branch)
	cmd.Stdout = struct{ io.Writer }{output} // A file would be handed to the script itself.
	cmd.Stderr = cmd.Stdout
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.WaitDelay = outputCloseTimeout
	cmd.Cancel = func() error {
		if shell, err := proc.Lookup(cmd.Process.Pid); err == nil {
			proc.End(false, proc.Tree{Root: shell.ID})
		}
		return nil
	}
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, exec.ErrWaitDelay): // It has left a daemon running.
		return nil
	}
	return err
}
