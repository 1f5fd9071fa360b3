package run

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// openPipeGrace is how long a pipe is waited for after the agent has exited. A
// daemon that it started may keep the pipe open for good.
const openPipeGrace = time.Second

// EnvMark is the variable that an agent in print mode is marked with.
const EnvMark = "HAILMUX_RUN"

// processMark is in the environment of the agent and of all that it starts, so that they can be found.
func (p *printRun) processMark() string { return EnvMark + "=" + p.dir }

// execute returns when the agent and all that it started are gone.
func (p *printRun) execute(ctx context.Context, cmd *exec.Cmd) error {
	saved, err := p.createFile(outputFile)
	if err != nil {
		return err
	}
	defer saved.Close()
	pipe, err := p.start(cmd)
	if err != nil {
		return err
	}
	defer pipe.Close()

	leader, _ := proc.Lookup(cmd.Process.Pid) // Without it, the mark still finds the processes.
	tree := proc.Tree{Root: leader.ID, Mark: p.processMark()}
	target := watchdogTarget{Tree: tree}
	if p.Spec.Ephemeral {
		target.Folder = p.dir
	}
	dismissWatchdog := startWatchdog(target)
	defer dismissWatchdog()
	cancelKill := killAfter(p.graceful, cmd.Process.Pid)
	defer cancelKill()
	p.killAgent = func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cancelEnd := context.AfterFunc(ctx, func() { proc.End(false, tree) })
	defer cancelEnd()

	progressed := func() {}
	if p.IdleTimeout > 0 {
		idle := time.AfterFunc(p.IdleTimeout, p.stalled)
		defer idle.Stop()
		progressed = func() { idle.Reset(p.IdleTimeout) }
	}
	p.report.status(api.StateWorking)

	stdout := &agentOutput{pipe: pipe}
	var ending sync.WaitGroup
	ending.Go(func() {
		_ = cmd.Wait() // The caller weighs the exit code together with the output.
		proc.End(false, proc.Tree{Root: tree.Root, Mark: tree.Mark, Left: proc.LeftBy(tree.Root)})
		stdout.agentExited()
	})
	if err := p.read(io.TeeReader(stdout, saved), progressed); err != nil {
		p.abort(fmt.Errorf("cannot take the agent's output (%w); see %s", err, p.path(outputFile)))
	}
	ending.Wait()
	return nil
}

func (p *printRun) createFile(name string) (*os.File, error) {
	return os.OpenFile(p.path(name), os.O_CREATE|os.O_WRONLY, 0o600)
}

// start starts the agent, and returns its standard output.
func (p *printRun) start(cmd *exec.Cmd) (*os.File, error) {
	stderr, err := p.createFile(stderrFile)
	if err != nil {
		return nil, err
	}
	defer stderr.Close()
	readEnd, writeEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writeEnd.Close()
	cmd.Stdout = writeEnd
	cmd.Stderr = stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.WaitDelay = openPipeGrace
	if err := cmd.Start(); err != nil {
		_ = readEnd.Close()
		return nil, err
	}
	return readEnd, nil
}

// agentOutput gives all that an agent wrote, however late it is read. After
// the agent's exit it ends once the pipe has been empty for openPipeGrace.
type agentOutput struct {
	pipe   *os.File
	exited atomic.Bool
}

func (o *agentOutput) agentExited() {
	o.exited.Store(true)
	o.renewDeadline()
}

func (o *agentOutput) renewDeadline() { _ = o.pipe.SetReadDeadline(time.Now().Add(openPipeGrace)) }

func (o *agentOutput) Read(data []byte) (int, error) {
	if o.exited.Load() {
		o.renewDeadline()
	}
	n, err := o.pipe.Read(data)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return n, io.EOF
	}
	return n, err
}
