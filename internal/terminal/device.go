package terminal

import (
	"errors"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/engine/ttywait"
)

// Device reads and writes a terminal's descriptor. It waits in the kernel
// rather than in Go's poller, which is slow to wake while panes flood.
type Device struct {
	fd       int
	waiter   *ttywait.Waiter
	stopOnce sync.Once
}

// NewDevice takes over fd, whose flags nothing else may depend on.
func NewDevice(fd int) (*Device, error) {
	if err := unix.SetNonblock(fd, true); err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	waiter, err := ttywait.New()
	if err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	return &Device{fd: fd, waiter: waiter}, nil
}

// ReadWithin reads what there is, or returns 0 when nothing came for the given
// time. A negative time is no limit. It fails on a hang-up and after Stop.
func (d *Device) ReadWithin(p []byte, limit time.Duration) (int, error) {
	for {
		ready, err := d.wait(ttywait.Readable, limit)
		if !ready {
			return 0, err
		}
		n, err := unix.Read(d.fd, p)
		if shouldRetry(err) {
			continue
		}
		if n <= 0 {
			return 0, io.EOF
		}
		return n, nil
	}
}

// TryWrite writes as much as the terminal takes without waiting.
func (d *Device) TryWrite(p []byte) (int, error) {
	n, err := unix.Write(d.fd, p)
	if shouldRetry(err) {
		err = nil
	}
	return max(n, 0), err
}

// AwaitRoom waits until the terminal takes more. It fails after Stop.
func (d *Device) AwaitRoom() error {
	_, err := d.wait(ttywait.Writable, ttywait.Forever)
	return err
}

// WriteWithin writes all of p, unless the terminal takes nothing for the given time.
func (d *Device) WriteWithin(p []byte, limit time.Duration) error {
	for {
		n, err := d.TryWrite(p)
		p = p[n:]
		if err != nil || len(p) == 0 {
			return err
		}
		ready, err := d.wait(ttywait.Writable, limit)
		if err != nil {
			return err
		}
		if !ready {
			return os.ErrDeadlineExceeded
		}
	}
}

// Stop ends every wait, now and later, without taking another byte of input.
func (d *Device) Stop() { d.stopOnce.Do(d.waiter.Wake) }

// Close frees the descriptors. No other call may be running.
func (d *Device) Close() error {
	d.Stop()
	return errors.Join(d.waiter.Close(), unix.Close(d.fd))
}

func (d *Device) wait(interest ttywait.Interest, limit time.Duration) (ready bool, err error) {
	ready, stopped, err := d.waiter.Wait(d.fd, interest, limit)
	if stopped {
		return false, os.ErrClosed
	}
	return ready, err
}

func shouldRetry(err error) bool { return errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR) }
