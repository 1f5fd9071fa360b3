package keeper

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/memory"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// The calls that the server makes to the keeper.
var (
	readyCall   = api.Method[api.Nothing, api.Nothing]{Name: "keeper.ready"}
	spawnCall   = api.Method[Command, proc.ID]{Name: "keeper.spawn"} // with a PTY's master and slave
	releaseCall = api.Method[proc.ID, api.Nothing]{Name: "keeper.release"}
	holdCall    = api.Method[api.Nothing, api.Nothing]{Name: "keeper.hold"} // with a new lock and listener
	exitsCall   = api.Feed[api.Nothing, Child]{Name: "keeper.exits"}
)

// Command is what to run in a pane.
type Command struct {
	Pane string   `json:"pane"`
	Path string   `json:"path"`
	Argv []string `json:"argv"`
	Env  []string `json:"env"`
	Dir  string   `json:"dir"`
}

// Tree is the child's process with all that it started.
func (c Child) Tree() proc.Tree { return proc.Tree{Root: c.ID, Mark: home.EnvPane + "=" + c.Pane} }

// children starts and reaps the keeper's processes.
type children struct {
	mu    sync.Mutex // held from a fork until its record is made, so that no exit is missed
	panes []Child
	// slaves keeps each PTY open until its child is released. At the last close,
	// macOS drops the output that has not been read.
	slaves      map[proc.ID]int
	exited      chan struct{} // closed and replaced at each exit
	server      int           // its pid, or 0
	serverEnded chan syscall.WaitStatus
}

// newChildren takes over the panes of a keeper that died. They are not this
// process's children, so their exit codes cannot be known.
func newChildren(adopted []Child) *children {
	c := &children{panes: slices.Clone(adopted), slaves: map[proc.ID]int{}, exited: make(chan struct{})}
	ended := make(chan os.Signal, 1)
	signal.Notify(ended, syscall.SIGCHLD)
	go func() {
		for range ended {
			c.reap()
		}
	}()
	for _, orphan := range adopted {
		go func() {
			_ = orphan.ID.Wait(context.Background())
			c.mu.Lock()
			defer c.mu.Unlock()
			c.recordExit(orphan.ID.PID, nil)
		}()
	}
	return c
}

func (c *children) reap() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, syscall.WNOHANG, nil)
		switch {
		case errors.Is(err, syscall.EINTR):
			continue
		case pid <= 0:
			return
		case pid == c.server:
			c.server = 0
			c.serverEnded <- status
		case status.Signaled():
			c.recordExit(pid, new(128+int(status.Signal()))) // A shell reports it so.
		default:
			c.recordExit(pid, new(status.ExitStatus()))
		}
	}
}

// recordExit needs c.mu.
func (c *children) recordExit(pid int, code *int) {
	for i := range c.panes {
		child := &c.panes[i]
		if child.ID.PID == pid && !child.Exited {
			child.Exited = true
			child.Code = code
			close(c.exited)
			c.exited = make(chan struct{})
		}
	}
}

// startServer calls fork with the panes, and returns the server and a channel for its exit.
func (c *children) startServer(fork func([]Child) (pid int, err error)) (proc.ID, <-chan syscall.WaitStatus, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	pid, err := fork(c.panes)
	if err != nil {
		return proc.ID{}, nil, err
	}
	c.server = pid
	c.serverEnded = make(chan syscall.WaitStatus, 1)
	return identify(pid), c.serverEnded, nil
}

// identify names a child that has not been reaped. macOS may not describe one
// that has already ended; its pid is enough to report that.
func identify(pid int) proc.ID {
	info, _ := proc.Lookup(pid)
	return proc.ID{PID: pid, Start: info.Start}
}

func (c *children) calls() *api.Mux {
	mux := &api.Mux{}
	spawnCall.Handle(mux, c.spawn)
	releaseCall.Handle(mux, c.release)
	exitsCall.Handle(mux, c.exits)
	return mux
}

func (c *children) spawn(ctx context.Context, cmd Command) (proc.ID, error) {
	fds := rpc.TakeFDs(ctx)
	if len(fds) != 2 {
		return proc.ID{}, errors.New("the keeper got no PTY; it may be out of descriptors (ulimit -n)")
	}
	master := fds[0]
	slave := uintptr(fds[1])
	c.mu.Lock()
	defer c.mu.Unlock()
	pid, err := syscall.ForkExec(cmd.Path, cmd.Argv, &syscall.ProcAttr{
		Dir: cmd.Dir, Env: cmd.Env, Files: []uintptr{slave, slave, slave},
		Sys: &syscall.SysProcAttr{Setsid: true, Setctty: true},
	})
	if err != nil {
		_ = syscall.Close(master)
		_ = syscall.Close(int(slave))
		return proc.ID{}, api.Errorf(api.CodeFailed, "cannot run %s: %v", cmd.Path, err)
	}
	id := identify(pid)
	c.panes = append(c.panes, Child{Pane: cmd.Pane, ID: id, Master: master})
	c.slaves[id] = int(slave)
	memory.ShedSoon()
	return id, nil
}

func (c *children) release(_ context.Context, id proc.ID) (api.Nothing, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.panes, func(child Child) bool { return child.ID == id }); i >= 0 {
		_ = syscall.Close(c.panes[i].Master)
		c.panes = slices.Delete(c.panes, i, i+1)
	}
	if slave, held := c.slaves[id]; held {
		_ = syscall.Close(slave)
		delete(c.slaves, id)
	}
	return api.Nothing{}, nil
}

// exits sends each exit once, those from before the call too.
func (c *children) exits(ctx context.Context, _ api.Nothing, send func(Child) error) error {
	var sent []Child
	for {
		c.mu.Lock()
		exits := slices.DeleteFunc(slices.Clone(c.panes), func(child Child) bool { return !child.Exited })
		next := c.exited
		c.mu.Unlock()
		for _, child := range exits {
			if slices.Contains(sent, child) {
				continue
			}
			if err := send(child); err != nil {
				return err
			}
		}
		sent = exits
		select {
		case <-next:
		case <-ctx.Done():
			return nil
		}
	}
}

// endAll ends every pane's processes.
func (c *children) endAll() {
	c.mu.Lock()
	var trees []proc.Tree
	for _, child := range c.panes {
		trees = append(trees, child.Tree())
	}
	c.mu.Unlock()
	proc.End(false, trees...)
	c.reap()
}
