package engine

import "golang.org/x/sys/unix"

func wakePipe() (fds [2]int, err error) {
	err = unix.Pipe2(fds[:], unix.O_CLOEXEC|unix.O_NONBLOCK)
	return fds, err
}

// waitFor blocks until master can be read, or written if that is wanted, or
// wake can be read; it reports the last. It may return early.
func waitFor(master, wake int, writable bool) (woken bool) {
	fds := [...]unix.PollFd{{Fd: int32(master), Events: unix.POLLIN}, {Fd: int32(wake), Events: unix.POLLIN}}
	if writable {
		fds[0].Events |= unix.POLLOUT
	}
	_, err := unix.Poll(fds[:], -1)
	return err == nil && fds[1].Revents != 0
}

const getSettings = unix.TCGETS

// discardInput empties both of the kernel's buffers: the master's, and the
// terminal's, which a master reaches only by setting its settings again.
func discardInput(master int, settings *unix.Termios) error {
	if err := unix.IoctlSetInt(master, unix.TCFLSH, unix.TCOFLUSH); err != nil {
		return err
	}
	return unix.IoctlSetTermios(master, unix.TCSETSF, settings)
}
