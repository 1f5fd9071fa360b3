package terminal

import (
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// await waits until fd is ready or stop is readable.
func await(fd int, write bool, stop int, limit time.Duration) (ready, stopped bool, err error) {
	fds := [2]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}, {Fd: int32(stop), Events: unix.POLLIN}}
	if write {
		fds[0].Events = unix.POLLOUT
	}
	millis := -1
	if limit >= 0 {
		millis = int(limit.Milliseconds())
	}
	_, err = unix.Poll(fds[:], millis)
	return fds[0].Revents != 0, fds[1].Revents != 0, err
}

func pathOf(fd int) (string, error) { return os.Readlink("/proc/self/fd/" + strconv.Itoa(fd)) }
