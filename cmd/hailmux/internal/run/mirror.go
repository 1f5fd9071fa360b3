package run

import (
	"bytes"
	"context"
	"io"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/terminal"
)

const (
	// lastFrameDelay is how long a pane that stays open is mirrored after its turn, for it to draw the answer.
	lastFrameDelay = 200 * time.Millisecond
	// stalledTerminalGrace is how long a stalled terminal is waited for once the run is given up.
	stalledTerminalGrace = time.Second
	// saveCursor keeps the cursor in place if the agent has left the alternate screen by itself.
	saveCursor = "\x1b7"
)

// ctrlC is the key in each encoding that the agent may have asked the terminal for.
var ctrlC = []string{"\x03", "\x1b[99;5u", "\x1b[99;5:1u", "\x1b[99;69u", "\x1b[99;133u", "\x1b[27;5;99~"}

// mirrorSize returns the size of stderr, which is zero if that is no terminal.
func mirrorSize() api.Size {
	tty, err := terminal.Open(os.Stderr)
	if err != nil {
		return api.Size{}
	}
	return tty.Size()
}

// mirror copies the agent's own bytes to stderr. End returns when all that was accepted is written.
func (p *paneRun) mirror(ctx context.Context) (end func() error) {
	release := p.report.holdStderr()
	restore := takeStderr()
	copying, stop := context.WithCancel(p.graceful)
	ended := make(chan error, 1)
	go func() { ended <- p.copyOutput(copying) }()

	return func() error {
		defer stop()
		defer release()
		if !p.ours {
			time.AfterFunc(lastFrameDelay, stop)
		}
		wanted, cancel := outlast(ctx, stalledTerminalGrace)
		defer cancel()
		select {
		case err := <-ended:
			restore(true)
			return err
		case <-wanted.Done():
			restore(false)
			return nil
		}
	}
}

// copyOutput fails only if bytes were lost, which also ends the run.
func (p *paneRun) copyOutput(ctx context.Context) error {
	err := api.Output.Each(ctx, p.server, p.ref(), func(data []byte) error {
		_, err := os.Stderr.Write(data)
		return err
	})
	if api.CodeOf(err) == api.CodeOverflow {
		p.abort(err)
		return err
	}
	if err != nil && ctx.Err() == nil {
		p.report.warnf("the mirror ended early: %v", err)
	}
	return nil
}

// takeStderr keeps a terminal's replies and keys from the shell, and lets
// Ctrl-C through. Restore is told whether a write to stderr would return.
func takeStderr() (restore func(writable bool)) {
	tty, err := terminal.Open(os.Stderr)
	if err != nil {
		return resetStderr
	}
	if err := tty.Take(""); err != nil {
		return resetStderr
	}
	device, closeDevice, err := tty.Device()
	if err != nil {
		return func(bool) { tty.Restore() }
	}
	var reading sync.WaitGroup
	reading.Go(func() { relayCtrlC(device) })
	return func(bool) {
		device.Stop()
		reading.Wait()
		_, _ = device.TryWrite([]byte(saveCursor))
		closeDevice()
		tty.Restore()
	}
}

// resetStderr undoes the agent's modes for whatever terminal a pipe or a file may end up on.
func resetStderr(writable bool) {
	if writable {
		_, _ = io.WriteString(os.Stderr, saveCursor+terminal.Reset)
	}
}

// relayCtrlC turns the key into the signal, which a raw terminal does not send.
func relayCtrlC(device *terminal.Device) {
	input := make([]byte, 4096)
	for {
		n, err := device.ReadWithin(input, -1)
		if err != nil {
			return
		}
		if slices.ContainsFunc(ctrlC, func(key string) bool { return bytes.Contains(input[:n], []byte(key)) }) {
			_ = syscall.Kill(os.Getpid(), syscall.SIGINT)
		}
	}
}
