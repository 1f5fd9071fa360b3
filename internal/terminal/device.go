package terminal

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/engine/ttywait"
)

// ErrHungUp says that the terminal is gone, as when its window was closed.
var ErrHungUp = errors.New("the terminal hung up")

// Device reads and writes a terminal's descriptor. One goroutine may read while another writes.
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
// time. A negative time is no limit. After Stop it fails with os.ErrClosed.
func (d *Device) ReadWithin(p []byte, limit time.Duration) (int, error) {
	for {
		ready, err := d.wait(ttywait.Readable, limit)
		if !ready {
			return 0, err
		}
		n, err := ttywait.Read(d.fd, p)
		if shouldRetry(err) {
			continue
		}
		if err != nil {
			return 0, explain("read", err)
		}
		if n == 0 {
			return 0, ErrHungUp
		}
		return n, nil
	}
}

// TryWrite writes as much as the terminal takes without waiting.
func (d *Device) TryWrite(p []byte) (int, error) {
	n, err := ttywait.Write(d.fd, p)
	if err == nil || shouldRetry(err) {
		return max(n, 0), nil
	}
	return 0, explain("write to", err)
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
	if err != nil {
		return false, explain("wait for", err)
	}
	return ready, nil
}

// explain tells a hang-up from a failure that the person should hear of.
func explain(act string, err error) error {
	// A terminal that is gone gives the first two, and a relay's socket the others.
	for _, hangUp := range [...]error{unix.EIO, unix.ENXIO, unix.EPIPE, unix.ECONNRESET, unix.ENOTCONN} {
		if errors.Is(err, hangUp) {
			return ErrHungUp
		}
	}
	return fmt.Errorf("cannot %s the terminal: %w", act, err)
}

func shouldRetry(err error) bool { return errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR) }
