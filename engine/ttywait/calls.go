package ttywait

import (
	"time"

	"golang.org/x/sys/unix"
)

// waitInKernel makes one system call. On macOS poll(2) refuses /dev/tty, and select(2)
// takes only low descriptors. The high ones are the server's, and those are
// PTYs and sockets, for which poll(2) does work.
func (w *Waiter) waitInKernel(fd int, interest Interest, timeout time.Duration) (ready, woken bool, err error) {
	if w.prefersSelect && max(fd, w.alarm.readEnd) < unix.FD_SETSIZE {
		return w.waitInSelect(fd, interest, timeout)
	}
	return w.waitInPoll(fd, interest, timeout)
}

func (w *Waiter) waitInPoll(fd int, interest Interest, timeout time.Duration) (ready, woken bool, err error) {
	watched := [...]unix.PollFd{{Fd: int32(fd)}, {Fd: int32(w.alarm.readEnd), Events: unix.POLLIN}}
	if interest&Readable != 0 {
		watched[0].Events |= unix.POLLIN
	}
	if interest&Writable != 0 {
		watched[0].Events |= unix.POLLOUT
	}
	millis := -1
	if timeout >= 0 {
		millis = int(timeout.Milliseconds())
	}
	_, err = unix.Poll(watched[:], millis)
	return watched[0].Revents != 0, watched[1].Revents != 0, err
}

func (w *Waiter) waitInSelect(fd int, interest Interest, timeout time.Duration) (ready, woken bool, err error) {
	var reads, writes unix.FdSet
	reads.Set(w.alarm.readEnd)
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
	if _, err := unix.Select(max(fd, w.alarm.readEnd)+1, &reads, &writes, nil, limit); err != nil {
		return false, false, err
	}
	return reads.IsSet(fd) || writes.IsSet(fd), reads.IsSet(w.alarm.readEnd), nil
}
