package project

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/internal/sys/proc"
)

// outputCloseTimeout ends the wait for output that a command's daemon keeps open.
const outputCloseTimeout = time.Second

// Command is a shell command to run with no terminal and no input.
type Command struct {
	Script string
	Dir    string
	Env    []string
	// Mark is an entry for its environment that no other command has. It finds
	// what has left the command's session, and what a crash has left behind.
	Mark   string
	Output *Output
}

// Process is a command that has started.
type Process struct {
	ID   proc.ID
	cmd  *exec.Cmd
	mark string
}

// Start starts the command in a session of its own.
func (c Command) Start() (*Process, error) {
	cmd := exec.Command("/bin/sh", "-c", c.Script)
	cmd.Dir = c.Dir
	cmd.Env = append(slices.Clone(c.Env), c.Mark)
	cmd.Stdout = c.Output
	cmd.Stderr = c.Output
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.WaitDelay = outputCloseTimeout
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("it cannot start in %s: %w", c.Dir, err)
	}
	info, _ := proc.Lookup(cmd.Process.Pid) // It may have ended already.
	id := proc.ID{PID: cmd.Process.Pid, Start: info.Start}
	return &Process{ID: id, cmd: cmd, mark: c.Mark}, nil
}

// Wait returns the exit code, or the cause if ctx ends first. Either way the
// command's session has ended. A daemon that has left the session, as a build
// server does, stays only if the command ran to its end.
func (p *Process) Wait(ctx context.Context) (exitCode int, err error) {
	trees := []proc.Tree{{Root: p.ID, Mark: p.mark}}
	if p.ID.Wait(ctx) != nil {
		err = context.Cause(ctx)
		trees = append(trees, markedTrees(p.mark)...)
	}
	proc.End(false, trees...)
	waitErr := p.cmd.Wait()
	if err != nil {
		return 0, err
	}
	if p.cmd.ProcessState == nil {
		return 0, waitErr
	}
	if status, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return p.cmd.ProcessState.ExitCode(), nil
}

// EndMarked ends what is left of a command that an earlier server started.
func EndMarked(mark string) { proc.End(false, markedTrees(mark)...) }

func markedTrees(mark string) (trees []proc.Tree) {
	for _, id := range proc.Marked(mark) {
		trees = append(trees, proc.Tree{Root: id, Mark: mark})
	}
	return trees
}
