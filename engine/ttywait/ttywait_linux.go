package ttywait

import (
	"time"

	"golang.org/x/sys/unix"
)

func nonblockingPipe() (ends [2]int, err error) {
	err = unix.Pipe2(ends[:], unix.O_CLOEXEC|unix.O_NONBLOCK)
	return ends, err
}

func (w *Waiter) wait(fd int, interest Interest, timeout time.Duration) (ready, woken bool, err error) {
	watched := [...]unix.PollFd{{Fd: int32(fd)}, {Fd: int32(w.readEnd), Events: unix.POLLIN}}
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
