package pane

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/project"
	"github.com/hailmux/hailmux/internal/sys/notice"
)

const (
	// maxSetupOutput is how many bytes of lines wait for a reader.
	maxSetupOutput = 1 << 20
	// setupOutputLife lets the caller who opened a pane read a set-up that was over at once.
	setupOutputLife = time.Minute
)

// setupOutput has the last lines of one run of a set-up. Nil has none. It is safe for concurrent use.
type setupOutput struct {
	untap   func()
	changes notice.Watchers

	mu      sync.Mutex
	writer  project.Lines
	lines   []string
	size    int
	dropped int
}

func tapSetup(terminal *engine.Terminal) *setupOutput {
	o := &setupOutput{}
	o.writer.Each = o.add
	o.untap = terminal.Tap(func(u engine.Update) {
		if u.Snapshot {
			return
		}
		o.mu.Lock()
		_, _ = o.writer.Write(u.Data)
		o.mu.Unlock()
		o.changes.Notify()
	})
	return o
}

// add needs o.mu.
func (o *setupOutput) add(line string) {
	o.lines = append(o.lines, line)
	o.size += len(line) + 1
	for o.size > maxSetupOutput {
		o.size -= len(o.lines[0]) + 1
		o.lines = o.lines[1:]
		o.dropped++
	}
}

func (o *setupOutput) stop() {
	if o == nil {
		return
	}
	o.untap()
	o.mu.Lock()
	defer o.mu.Unlock()
	o.writer.Flush()
}

// since returns the lines after the first n, and how many there have been.
func (o *setupOutput) since(n int) (lines []string, count int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	lines = slices.Clone(o.lines[max(n-o.dropped, 0):])
	if n < o.dropped {
		lines = slices.Insert(lines, 0, fmt.Sprintf("[%d lines are left out here]", o.dropped-n))
	}
	return lines, o.dropped + len(o.lines)
}

// each sends the lines, a few at a time, until running has ended and none is left.
func (o *setupOutput) each(running context.Context, send func(string) error) error {
	sent := 0
	var sendErr error
	sendNew := func() error {
		var lines []string
		if lines, sent = o.since(sent); len(lines) > 0 {
			sendErr = send(strings.Join(lines, "\n") + "\n")
		}
		return sendErr
	}
	_ = notice.Each(running, o.changes.Add, sendNew) // It ends with sendErr, or with running.
	if sendErr != nil {
		return sendErr
	}
	return sendNew()
}

func (p *Pane) forgetSetupOutput() {
	if p.record.Setup == nil {
		p.setupOutput = nil
	}
}

// FollowSetup sends what the set-up prints, and then returns as awaitSetup does.
func (p *Pane) FollowSetup(ctx context.Context, send func(string) error) error {
	var output *setupOutput
	p.do(func() { output = p.setupOutput })
	if output == nil {
		return p.awaitSetup(ctx)
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	outcome := make(chan error, 1)
	go func() {
		defer stop()
		outcome <- p.awaitSetup(running)
	}()
	if err := output.each(running, send); err != nil {
		return err
	}
	return <-outcome
}

// awaitSetup returns once the pane's own program has started, or says why it has not.
func (p *Pane) awaitSetup(ctx context.Context) error {
	var failure string
	err := p.await(ctx, func() bool {
		if p.record.Setup == nil {
			return true
		}
		failure = cmp.Or(p.record.Setup.Error, p.waitsFor)
		return failure != ""
	})
	if err != nil || failure == "" {
		return err
	}
	return api.Errorf(api.CodeSetupFailed, "%s", failure)
}
