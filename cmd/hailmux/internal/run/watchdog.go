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

// charge is what a watchdog ends: a process in print mode, or a pane on another host.
type charge struct {
	Tree   proc.Tree
	Socket string
	Pane   string
}

// startWatchdog starts a process that ends the charge if this one dies before it calls dismiss.
func startWatchdog(c charge) (dismiss func()) {
	self, _ := os.Executable()
	dog := exec.CommandContext(context.Background(), self, WatchdogCommand)
	dog.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	leash, err := dog.StdinPipe()
	if err != nil || dog.Start() != nil {
		return func() {}
	}
	_ = json.NewEncoder(leash).Encode(c)
	return func() {
		_ = dog.Process.Kill()
		_ = dog.Wait()
	}
}

// Watchdog ends its charge when its standard input does, which is when the run has died.
func Watchdog() error {
	var c charge
	input, _ := io.ReadAll(os.Stdin)
	if err := json.Unmarshal(input, &c); err != nil {
		return err
	}
	if c.Pane == "" {
		proc.End(false, c.Tree)
		return nil
	}
	dial := func() (*rpc.Conn, error) { return rpc.Dial(c.Socket, nil) }
	_, err := api.Close.Call(context.Background(), rpc.Dialer(dial), api.CloseParams{Pane: c.Pane})
	return err
}

// killWhenImpatient kills the agent that this run started, if patience ends before stop is called.
func killWhenImpatient(patience context.Context, pid int) (stop func() bool) {
	agent, err := proc.Lookup(pid)
	return context.AfterFunc(patience, func() {
		if err == nil {
			proc.End(true, proc.Tree{Root: agent.ID})
		}
	})
}
