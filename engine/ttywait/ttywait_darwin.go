package ttywait

import (
	"errors"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// newAlarm returns a pipe.
func newAlarm() (a alarm, err error) {
	var ends [2]int
	syscall.ForkLock.RLock() // No child may start between Pipe and CloseOnExec.
	defer syscall.ForkLock.RUnlock()
	if err := unix.Pipe(ends[:]); err != nil {
		return a, err
	}
	for _, fd := range ends {
		unix.CloseOnExec(fd)
		err = errors.Join(err, unix.SetNonblock(fd, true))
	}
	return alarm{readEnd: ends[0], writeEnd: ends[1]}, err
}

func (a alarm) close() error { return errors.Join(unix.Close(a.readEnd), unix.Close(a.writeEnd)) }

// Read reads a non-blocking descriptor.
func Read(fd int, p []byte) (int, error) { return unix.Read(fd, p) }

// Write writes to a non-blocking descriptor.
func Write(fd int, p []byte) (int, error) { return unix.Write(fd, p) }

// parking is not used, since kqueue refuses some terminals.
type parking struct{}

func newParking(alarm) (*parking, error) { return &parking{}, nil }

func (*parking) wait(int, time.Duration) (ready, woken bool, err error) {
	return false, false, errors.ErrUnsupported
}

func (*parking) close() error { return nil }
