// Package ttywait waits for a terminal's descriptor, in a way that another
// goroutine can interrupt. A blocking read cannot be stopped without taking input.
//
// There are two ways to wait. A reader that is parked in Go's poller holds no
// thread, and costs least when output comes a few times a second, as an agent's
// does. But the poller is slower to wake. So while a pane floods or gets keys,
// every reader waits in the kernel, on a thread of its own.
//
//	ttywait.go        the choice between them
//	hurry.go          when to wait in the kernel
//	calls.go          waiting in the kernel
//	parking_linux.go  waiting in Go's poller; macOS always waits in the kernel
//	ttywait_*.go      each system's alarm, reads and writes
package ttywait

import (
	"encoding/binary"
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

// A Waiter is an alarm that is watched beside the terminal. It is safe for
// concurrent use, except that no call may overlap or follow Close, and only one
// goroutine at a time may wait to read.
type Waiter struct {
	alarm         alarm
	parking       *parking
	prefersSelect bool
}

// alarm is a descriptor that can be read once its other end is written to.
type alarm struct{ readEnd, writeEnd int }

// New returns a Waiter that has not been woken.
func New() (*Waiter, error) {
	alarm, err := newAlarm()
	if err != nil {
		return nil, err
	}
	parking, err := newParking(alarm)
	if err != nil {
		return nil, errors.Join(err, alarm.close())
	}
	return &Waiter{alarm: alarm, parking: parking, prefersSelect: runtime.GOOS == "darwin"}, nil
}

// Wait blocks until fd is ready, the Waiter is woken or the timeout passes. A
// ready descriptor may still give EAGAIN, so it should be non-blocking.
func (w *Waiter) Wait(fd int, interest Interest, timeout time.Duration) (ready, woken bool, err error) {
	if interest == Readable && !isHurried() {
		if ready, woken, err = w.parking.wait(fd, timeout); err == nil {
			return ready, woken, nil
		}
	}
	for {
		ready, woken, err = w.waitInKernel(fd, interest, timeout)
		if !errors.Is(err, unix.EINTR) && !errors.Is(err, unix.EAGAIN) {
			return ready, woken, err
		}
	}
}

// Wake ends every Wait, now and until Reset.
func (w *Waiter) Wake() {
	one := binary.NativeEndian.AppendUint64(nil, 1) // An eventfd takes nothing shorter.
	_, _ = unix.Write(w.alarm.writeEnd, one)        // It fails if the alarm is full, and that wakes too.
}

// Reset lets Wait block again.
func (w *Waiter) Reset() {
	var wakes [256]byte
	for {
		if n, _ := unix.Read(w.alarm.readEnd, wakes[:]); n < len(wakes) {
			return
		}
	}
}

// Close frees the descriptors.
func (w *Waiter) Close() error { return errors.Join(w.parking.close(), w.alarm.close()) }
