package engine

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/engine/internal/ring"
	"github.com/hailmux/hailmux/engine/ttywait"
)

const (
	// drainLimit is more than a kernel buffers for a PTY. It ends a Drain that
	// a surviving background process keeps feeding.
	drainLimit = 1 << 20
	// falseSizeDuration is how long a false size lasts: some programs repaint only
	// for a size that stays changed.
	falseSizeDuration = 400 * time.Millisecond
)

// A PTY pumps a pseudo-terminal's master to and from a Terminal. Its methods
// are safe for concurrent use; Drain, Stop and Close wait for the pump, so the
// terminal's callbacks must not call them.
type PTY struct {
	term          *Terminal
	log           *outputLog // nil unless the terminal keeps one
	done          chan struct{}
	order         atomic.Int32 // what the pump should do
	stopListening func()
	resizing      sync.Mutex // keeps the terminal's size and the kernel's in step

	mu      sync.Mutex // guards what follows, and the descriptors against Close
	master  int
	waiter  *ttywait.Waiter
	closed  bool
	input   inputQueue
	pasted  bool        // the kernel may be holding more input than it looks at
	repaint *time.Timer // runs while the program is told a false size
}

// What the pump can be told to do.
const (
	orderRun int32 = iota
	orderDrain
	orderStop
)

// StartPTY connects term to master and pumps until the output ends or it is
// told to stop. Unless it fails it owns the descriptor, and Close closes it.
// The kernel's idea of the size is left alone until Resize.
func StartPTY(master int, term *Terminal) (*PTY, error) {
	if err := unix.SetNonblock(master, true); err != nil {
		return nil, fmt.Errorf("prepare the PTY: %w", err)
	}
	waiter, err := ttywait.New()
	if err != nil {
		return nil, fmt.Errorf("prepare the PTY: %w", err)
	}
	p := &PTY{term: term, log: term.currentLog(), master: master, waiter: waiter, done: make(chan struct{})}
	term.Connect(p, replyWriter{p})
	p.stopListening = term.Listen(func(e Event) {
		if e.Kind == EventCrash {
			p.Repaint()
		}
	})
	go p.pump()
	return p, nil
}

// Done is closed when the pump has ended: it was told to, or no process has
// the PTY open any more and all their output is in the terminal.
func (p *PTY) Done() <-chan struct{} { return p.done }

// Drain reads the output that is waiting, then stops. Call it when the
// process has exited, since its children may keep the PTY open.
func (p *PTY) Drain() { p.end(orderDrain) }

// Stop ends the pump. All that it has read is in the terminal, and the rest
// stays in the PTY for whoever reads it next; see also Unsent.
func (p *PTY) Stop() { p.end(orderStop) }

func (p *PTY) end(order int32) {
	p.order.Store(order)
	p.mu.Lock()
	p.wakePump()
	p.mu.Unlock()
	<-p.done
	p.endRepaint()
}

// Close stops the pump, ends the terminal's log and closes the master.
func (p *PTY) Close() error {
	p.Stop()
	p.stopListening()
	p.term.endLog(p.log)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil
	}
	p.closed = true
	p.input = inputQueue{}
	return errors.Join(unix.Close(p.master), p.waiter.Close())
}

// RenewLog has the log go on in a new file, since its own was deleted. A checkpoint must follow.
func (p *PTY) RenewLog() {
	if p.log == nil {
		return
	}
	p.log.renew.Store(true)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.wakePump()
}

// Resize resizes the terminal and tells the program.
func (p *PTY) Resize(cols, rows int) error {
	p.term.Resize(cols, rows)
	p.mu.Lock()
	p.wakePump() // It logs the new size.
	p.mu.Unlock()
	return p.setKernelSize(0)
}

// Repaint makes the program draw its screen again, by telling it for a moment
// that it has one column less.
func (p *PTY) Repaint() {
	_ = p.setKernelSize(-1) // It fails only when there is no program to repaint.
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.repaint != nil {
		p.repaint.Stop()
	}
	p.repaint = time.AfterFunc(falseSizeDuration, p.endRepaint)
}

func (p *PTY) endRepaint() {
	p.mu.Lock()
	timer := p.repaint
	p.repaint = nil
	p.mu.Unlock()
	if timer != nil {
		timer.Stop()
		_ = p.setKernelSize(0) // It fails only when there is no program to repaint.
	}
}

func (p *PTY) setKernelSize(extraCols int) error {
	p.resizing.Lock()
	defer p.resizing.Unlock()
	cols, rows := p.term.Size()
	return p.control(func(master int) error {
		return unix.IoctlSetWinsize(master, unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(cols + extraCols), Row: uint16(rows)})
	})
}

// Foreground returns the process group that has the terminal.
func (p *PTY) Foreground() (pgid int, err error) {
	err = p.control(func(master int) error {
		pgid, err = unix.IoctlGetInt(master, unix.TIOCGPGRP)
		return err
	})
	return pgid, err
}

// control runs do with the master, which Close cannot take away meanwhile.
func (p *PTY) control(do func(master int) error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return ErrNotConnected
	}
	return do(p.master)
}

// pump copies output to the terminal, and queued input to the program.
func (p *PTY) pump() {
	defer close(p.done)
	defer p.log.close()
	buf := make([]byte, ring.Window)
	var gauge ttywait.Gauge
	for drained := 0; drained < drainLimit; {
		order := p.order.Load()
		if order == orderStop {
			return
		}
		inputWaits := p.flush()
		n, err := p.log.read(p.master, buf)
		switch {
		case n > 0:
			gauge.Add(n)
			p.term.write(buf[:n], p.log)
			if order == orderDrain {
				drained += n
			}
		case errors.Is(err, ring.ErrLost):
			p.term.MarkGap(nil)
			p.Repaint()
		case errors.Is(err, unix.EINTR):
			continue
		case errors.Is(err, unix.EAGAIN) && order == orderRun:
			p.waitForMaster(inputWaits)
		default: // The output has ended, which Linux reports as EIO, or is drained.
			return
		}
	}
}

func (p *PTY) waitForMaster(inputWaits bool) {
	interest := ttywait.Readable
	if inputWaits {
		interest |= ttywait.Writable
	}
	// After an error the pump reads again, which finds out what is wrong.
	if _, woken, _ := p.waiter.Wait(p.master, interest, p.log.trimIfDue()); woken {
		p.waiter.Reset()
	}
}

// wakePump needs p.mu.
func (p *PTY) wakePump() {
	if !p.closed {
		p.waiter.Wake()
	}
}
