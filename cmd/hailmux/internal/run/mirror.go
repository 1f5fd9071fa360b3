package run

import (
	"context"
	"io"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/terminal"
)

// lastFrame is how long a pane that stays open is mirrored after its turn, for it to draw the answer.
const lastFrame = 200 * time.Millisecond

func mirrorSize() (cols, rows int, isTerminal bool) {
	tty, err := terminal.Open(os.Stderr)
	if err != nil {
		return 0, 0, false
	}
	size := tty.Size()
	return size.Cols, size.Rows, true
}

// mirror copies the agent's own bytes to stderr. End returns when all that was accepted is written.
func (p *paneRun) mirror(ctx context.Context) (end func() error) {
	release, restore := p.report.hold(), takeStderr()
	feed, stop := context.WithCancel(p.patience)
	ended := make(chan error, 1)
	go func() {
		conn, err := p.dial()
		if err == nil {
			defer conn.Close()
			err = api.Output.Each(feed, conn, api.PaneRef{Pane: p.pane}, func(data []byte) error {
				_, err := os.Stderr.Write(data)
				return err
			})
		}
		if api.CodeOf(err) == api.CodeOverflow {
			p.abort(err)
		} else if err != nil && feed.Err() == nil {
			p.report.warn("the mirror ended early: " + err.Error())
		}
		ended <- err
	}()
	return func() (err error) {
		defer stop()
		defer release()
		if !p.ours {
			time.AfterFunc(lastFrame, stop)
		}
		// A stalled terminal is waited for, but only until the run is given up.
		wanted, cancel := outlast(ctx, time.Second)
		defer cancel()
		select {
		case err = <-ended:
			restore(true)
		case <-wanted.Done():
			restore(false)
		}
		if api.CodeOf(err) != api.CodeOverflow {
			return nil
		}
		return err
	}
}

// takeStderr keeps a terminal's replies and keys from the shell, and lets Ctrl-C through.
func takeStderr() (restore func(writable bool)) {
	// Saving the cursor keeps it in place if the agent has left the alternate screen by itself.
	const saveCursor = "\x1b7"
	tty, err := terminal.Open(os.Stderr)
	if err != nil || tty.Take("") != nil {
		return func(writable bool) {
			if writable {
				_, _ = io.WriteString(os.Stderr, saveCursor+terminal.Reset)
			}
		}
	}
	var reading sync.WaitGroup
	device, closeDevice, err := tty.Device()
	if err == nil {
		reading.Go(func() { relayCtrlC(device) })
	}
	return func(bool) {
		if err == nil {
			device.Stop()
			reading.Wait()
			_, _ = device.TryWrite([]byte(saveCursor))
			closeDevice()
		}
		tty.Restore()
	}
}

// relayCtrlC knows the key in each encoding that the agent may have asked the terminal for.
func relayCtrlC(device *terminal.Device) {
	input := make([]byte, 4096)
	for n, err := device.ReadWithin(input, -1); err == nil; n, err = device.ReadWithin(input, -1) {
		for _, key := range []string{"\x03", "\x1b[99;5u", "\x1b[99;5:1u", "\x1b[99;69u", "\x1b[99;133u", "\x1b[27;5;99~"} {
			if strings.Contains(string(input[:n]), key) {
				_ = syscall.Kill(os.Getpid(), syscall.SIGINT)
			}
		}
	}
}
