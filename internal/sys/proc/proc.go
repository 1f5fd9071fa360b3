// Package proc looks at processes, waits for them and ends them. A process is
// known by its pid and its start time together, because pids are used again.
package proc

import (
	"context"
	"os"
	"syscall"
	"time"
)

// ID identifies one process for as long as the machine is up.
type ID struct {
	PID   int    `json:"pid"`
	Start uint64 `json:"start"`
}

// Info is what the kernel says about a process.
type Info struct {
	ID
	Parent  int
	Session int
	Zombie  bool
}

// Alive reports whether the process still runs.
func (id ID) Alive() bool {
	info, err := Lookup(id.PID)
	return err == nil && info.ID == id && !info.Zombie
}

// Signal signals the process, if its pid is still its own.
func (id ID) Signal(sig syscall.Signal) {
	// On Linux the handle pins the process, so the check cannot go stale.
	process, err := os.FindProcess(id.PID)
	if err != nil {
		return
	}
	if id.Alive() {
		_ = process.Signal(sig)
	}
	_ = process.Release()
}

const (
	firstExitPoll   = time.Millisecond
	slowestExitPoll = time.Second
)

// Wait returns when the process has ended, which need not be a child, or when ctx does.
func (id ID) Wait(ctx context.Context) error {
	id.waitInKernel(ctx)
	// This only loops on kernels that give no notice.
	for pause := firstExitPoll; id.Alive(); pause = min(2*pause, slowestExitPoll) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
	return nil
}

// Ancestors returns a process and those above it, nearest first.
func Ancestors(pid int) []Info {
	const maxDepth = 64
	var ancestors []Info
	for pid > 0 && len(ancestors) < maxDepth {
		info, err := Lookup(pid)
		if err != nil {
			break
		}
		ancestors = append(ancestors, info)
		pid = info.Parent
	}
	return ancestors
}
