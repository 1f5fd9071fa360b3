package ttywait

import (
	"errors"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func nonblockingPipe() (ends [2]int, err error) {
	syscall.ForkLock.RLock() // No child may start between Pipe and CloseOnExec.
	defer syscall.ForkLock.RUnlock()
	if err := unix.Pipe(ends[:]); err != nil {
		return ends, err
	}
	for _, fd := range ends {
		unix.CloseOnExec(fd)
		err = errors.Join(err, unix.SetNonblock(fd, true))
	}
	return ends, err
}

// wait uses select(2), because poll(2) does not work on terminals here.
func (w *Waiter) wait(fd int, interest Interest, timeout time.Duration) (ready, woken bool, err error) {
	highest := max(fd, w.readEnd)
	if highest >= unix.FD_SETSIZE {
		return w.pause(timeout)
	}
	var reads, writes unix.FdSet
	reads.Set(w.readEnd)
	if interest&Readable != 0 {
		reads.Set(fd)
	}
	if interest&Writable != 0 {
		writes.Set(fd)
	}
	var limit *unix.Timeval
	if timeout >= 0 {
		limit = new(unix.NsecToTimeval(timeout.Nanoseconds()))
	}
	if _, err := unix.Select(highest+1, &reads, &writes, nil, limit); err != nil {
		return false, false, err
	}
	return reads.IsSet(fd) || writes.IsSet(fd), reads.IsSet(w.readEnd), nil
}

// pause stands in for wait when a descriptor is too high for select(2). It
// reports the terminal as ready, so that the caller tries it. A timeout would
// then never pass, so it is refused.
func (w *Waiter) pause(timeout time.Duration) (ready, woken bool, err error) {
	const pauseMillis = 5
	if timeout >= 0 {
		return false, false, unix.EMFILE
	}
	n, err := unix.Poll([]unix.PollFd{{Fd: int32(w.readEnd), Events: unix.POLLIN}}, pauseMillis)
	return true, n > 0, err
}
