// Package ttywait waits for a terminal's descriptor in the kernel, in a way that
// another goroutine can interrupt. Go's poller is slow to wake while panes
// flood, and a blocking read cannot be stopped without taking input.
package ttywait

import (
	"errors"
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// Interest says what to wait for. The values can be combined.
type Interest int

// The interests.
const (
	Readable Interest = 1 << iota
	Writable
)

// Forever is the timeout that never passes.
const Forever time.Duration = -1

// A Waiter is a pipe that is watched beside the terminal. It is safe for
// concurrent use, except that no call may overlap or follow Close.
type Waiter struct {
	readEnd       int
	writeEnd      int
	prefersSelect bool
}

// New returns a Waiter that has not been woken.
func New() (*Waiter, error) {
	ends, err := nonblockingPipe()
	if err != nil {
		return nil, err
	}
	return &Waiter{readEnd: ends[0], writeEnd: ends[1], prefersSelect: runtime.GOOS == "darwin"}, nil
}

// Wait blocks until fd is ready, the Waiter is woken or the timeout passes. A
// ready descriptor may still give EAGAIN, so it should be non-blocking.
func (w *Waiter) Wait(fd int, interest Interest, timeout time.Duration) (ready, woken bool, err error) {
	for {
		ready, woken, err = w.wait(fd, interest, timeout)
		if !errors.Is(err, unix.EINTR) && !errors.Is(err, unix.EAGAIN) {
			return ready, woken, err
		}
	}
}

// Wake ends every Wait, now and until Reset.
func (w *Waiter) Wake() {
	_, _ = unix.Write(w.writeEnd, []byte{0}) // It fails if the pipe is full, and that wakes too.
}

// Reset lets Wait block again.
func (w *Waiter) Reset() {
	var wakes [256]byte
	for {
		if n, _ := unix.Read(w.readEnd, wakes[:]); n < len(wakes) {
			return
		}
	}
}

// Close frees the pipe.
func (w *Waiter) Close() error {
	return errors.Join(unix.Close(w.readEnd), unix.Close(w.writeEnd))
}
