package run

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"syscall"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// WatchdogCommand is the hidden command that runs [Watchdog].
const WatchdogCommand = "watchdog"

// watchdogTarget is what a watchdog ends: the processes of an agent in print
// mode, or a pane on another host.
type watchdogTarget struct {
	Tree   proc.Tree `json:"tree"`
	Socket string    `json:"socket"`
	Pane   string    `json:"pane"`
	// Folder is that of an ephemeral run in print mode, and is removed.
	Folder string `json:"folder"`
}

// startWatchdog starts a process that ends the target if this one dies before
// it calls dismiss. If it cannot be started, the run goes on without one.
func startWatchdog(target watchdogTarget) (dismiss func()) {
	self, _ := os.Executable()
	watchdog := exec.Command(self, WatchdogCommand)
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	input, err := watchdog.StdinPipe()
	if err != nil {
		return func() {}
	}
	if err := watchdog.Start(); err != nil {
		return func() {}
	}
	_ = json.NewEncoder(input).Encode(target)
	return func() {
		_ = watchdog.Process.Kill()
		_ = watchdog.Wait()
	}
}

// Watchdog reads its target from standard input, and ends it at the end of
// that input, which comes when the run has died.
func Watchdog() error {
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	var target watchdogTarget
	if err := json.Unmarshal(input, &target); err != nil {
		return err
	}
	if target.Pane == "" {
		proc.End(false, target.Tree)
		return os.RemoveAll(target.Folder)
	}
	return closePane(context.Background(), rpc.DialerFor(target.Socket, nil), api.CloseParams{Pane: target.Pane})
}

// killAfter kills the agent that this run started when ctx ends, unless cancel was called.
func killAfter(ctx context.Context, pid int) (cancel func()) {
	// The process is looked up now, so that a later one with its pid is never hit.
	process, err := proc.Lookup(pid)
	if err != nil {
		return func() {}
	}
	stop := context.AfterFunc(ctx, func() { proc.End(true, proc.Tree{Root: process.ID}) })
	return func() { stop() }
}
