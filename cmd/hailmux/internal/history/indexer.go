package history

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// The flags that make `history sync` an indexer.
const (
	FlagReport = "report" // print progress as JSON Lines
	FlagKeep   = "keep"   // update the kept copies too
)

const (
	indexerNiceness = 10
	// indexerBackoff is how long a failed indexer is not started again.
	indexerBackoff = time.Minute
	// indexerExitTimeout is how long an indexer may take to stop when it is asked to.
	indexerExitTimeout = time.Second
)

// An indexer runs `history sync` as a process of its own, one at a time, so
// that its memory, its processor time and its crashes are not the server's.
type indexer struct {
	ended sync.WaitGroup

	mu     sync.Mutex
	busy   bool
	took   time.Duration
	failed time.Time
}

func (x *indexer) isRunning() bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.busy
}

func (x *indexer) failedRecently() bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return time.Since(x.failed) < indexerBackoff
}

func (x *indexer) wait() { x.ended.Wait() }

// start begins a run unless there is one, and returns how long the last one took.
func (x *indexer) start(ctx context.Context, binary string, progress func(api.IndexProgress), done func(error)) time.Duration {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.busy || time.Since(x.failed) < indexerBackoff {
		return x.took
	}
	x.busy = true
	x.ended.Go(func() {
		began := time.Now()
		err := runIndexer(ctx, binary, progress)
		x.mu.Lock()
		x.busy = false
		x.took = time.Since(began)
		if err != nil {
			x.failed = time.Now()
			err = fmt.Errorf("indexing stopped (%w); run `hailmux history sync`", err)
		}
		x.mu.Unlock()
		done(err)
	})
	return x.took
}

func runIndexer(ctx context.Context, binary string, progress func(api.IndexProgress)) error {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, binary, "history", "sync", "--"+FlagReport, "--"+FlagKeep)
	cmd.Stderr = &stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.WaitDelay = indexerExitTimeout
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	// The whole group is made nice, since on Linux each thread has a priority of its own.
	_ = syscall.Setpriority(syscall.PRIO_PGRP, cmd.Process.Pid, indexerNiceness)
	reports := json.NewDecoder(out)
	for {
		var latest api.IndexProgress
		if err := reports.Decode(&latest); err != nil {
			break
		}
		progress(latest)
	}
	if err := cmd.Wait(); err != nil {
		return fmt.Errorf("%w: %s", err, plain.Fit(stderr.String(), 200))
	}
	return nil
}
