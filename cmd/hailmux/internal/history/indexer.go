package history

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// FlagIndexer makes `history sync` call [Index].
const FlagIndexer = "indexer"

const (
	indexerNiceness = 10
	// indexerBackoff is how long a backlog does not start an indexer after one has failed.
	indexerBackoff = time.Minute
	// indexerExitTimeout is how long an indexer may take to stop when it is asked to.
	indexerExitTimeout = time.Second

	// The indexer runs firstDelay after a change. While changes go on, each wait is twice the last, up to busyDelay.
	firstDelay = 2 * time.Second
	busyDelay  = 30 * time.Second
	// A wait is also costFactor times the CPU time of the last run, up to costlyDelay.
	costFactor  = 100
	costlyDelay = 5 * time.Minute
)

// A report is a line of an indexer's output. It has one of its fields.
type report struct {
	Progress *api.IndexProgress `json:"progress,omitempty"`
	// NoRoom is the warning of keeping copies, which may be "".
	NoRoom *string `json:"noRoom,omitempty"`
}

// Index is the indexer's process, which updates the index and the kept copies.
// It reads the server's settings from in, since the config's file may have a
// mistake by now. It stops when nobody reads out, since the next server starts its own.
func Index(ctx context.Context, options Options, in io.Reader, out io.Writer) error {
	if err := json.NewDecoder(in).Decode(&options.Config().Vault); err != nil {
		return fmt.Errorf("cannot read the server's settings: %w", err)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	reports := json.NewEncoder(out)
	options.Progress = func(progress api.IndexProgress) {
		if err := reports.Encode(report{Progress: &progress}); err != nil {
			stop()
		}
	}
	service := New(options)
	defer service.Close()
	if _, err := service.CatchUp(ctx, ""); err != nil {
		return err
	}
	noRoom, err := service.Vault().Keep(ctx)
	if err != nil {
		return err
	}
	return reports.Encode(report{NoRoom: &noRoom})
}

// An indexer runs [Index] as a process of its own, one at a time, so that its
// memory and its crashes are not the server's.
type indexer struct {
	ended sync.WaitGroup

	mu     sync.Mutex
	busy   bool
	began  time.Time
	cost   time.Duration // the CPU time of the last run
	failed time.Time
	delay  time.Duration // the last wait, as it was before the cost counted
}

// A run is what one indexer is given.
type run struct {
	binary   string
	settings config.Vault
	report   func(report)
	done     func(error)
}

func (x *indexer) failedRecently() bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return time.Since(x.failed) < indexerBackoff
}

func (x *indexer) wait() { x.ended.Wait() }

// nextDelay returns how long a change waits for the indexer.
func (x *indexer) nextDelay(urgent bool) time.Duration {
	x.mu.Lock()
	defer x.mu.Unlock()
	if wasQuiet := time.Since(x.began) > busyDelay; wasQuiet || urgent {
		x.delay = firstDelay
		return x.delay
	}
	x.delay = min(max(2*x.delay, firstDelay), busyDelay)
	return max(x.delay, min(costFactor*x.cost, costlyDelay))
}

// start begins a run, and returns false if there is one already.
func (x *indexer) start(ctx context.Context, r run) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.busy {
		return false
	}
	x.busy = true
	x.began = time.Now()
	x.ended.Go(func() {
		cost, err := r.execute(ctx)
		x.mu.Lock()
		x.busy = false
		x.cost = cost
		x.failed = time.Time{}
		if err != nil {
			x.failed = time.Now()
			err = fmt.Errorf("indexing stopped (%w); run `hailmux history sync`", err)
		}
		x.mu.Unlock()
		r.done(err)
	})
	return true
}

func (r run) execute(ctx context.Context) (cpu time.Duration, err error) {
	settings, err := json.Marshal(r.settings)
	if err != nil {
		return 0, err
	}
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, r.binary, "history", "sync", "--"+FlagIndexer)
	cmd.Stdin = bytes.NewReader(settings)
	cmd.Stderr = &stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.WaitDelay = indexerExitTimeout
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	out, err := cmd.StdoutPipe()
	if err != nil {
		return 0, err
	}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	// The whole group is made nice, since on Linux each thread has a priority of its own.
	_ = syscall.Setpriority(syscall.PRIO_PGRP, cmd.Process.Pid, indexerNiceness)
	reports := json.NewDecoder(out)
	for {
		var next report
		if err := reports.Decode(&next); err != nil {
			break
		}
		r.report(next)
	}
	if err := cmd.Wait(); err != nil {
		return 0, fmt.Errorf("%w: %s", err, plain.Fit(stderr.String(), 200))
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
}
