package engine

import (
	"errors"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

func wakePipe() (fds [2]int, err error) {
	syscall.ForkLock.RLock() // no child may start between pipe and CloseOnExec
	defer syscall.ForkLock.RUnlock()
	if err := unix.Pipe(fds[:]); err != nil {
		return fds, err
	}
	for _, fd := range fds {
		unix.CloseOnExec(fd)
		err = errors.Join(err, unix.SetNonblock(fd, true))
	}
	return fds, err
}

// waitFor blocks until master can be read, or written if that is wanted, or
// wake can be read; it reports the last. It may return early.
//
// poll(2) does not work on terminals here. select(2) does, but only for small
// descriptors, so large ones are polled with a timeout.
func waitFor(master, wake int, writable bool) (woken bool) {
	const selectLimit = int(unsafe.Sizeof(unix.FdSet{})) * 8
	if max(master, wake) >= selectLimit {
		const pauseMillis = 5
		n, _ := unix.Poll([]unix.PollFd{{Fd: int32(wake), Events: unix.POLLIN}}, pauseMillis)
		return n > 0
	}
	var reads, writes unix.FdSet
	reads.Set(master)
	reads.Set(wake)
	if writable {
		writes.Set(master)
	}
	_, err := unix.Select(max(master, wake)+1, &reads, &writes, nil, nil)
	return err == nil && reads.IsSet(wake)
}

const getSettings = unix.TIOCGETA

func discardInput(master int, _ *unix.Termios) error {
	return unix.IoctlSetPointerInt(master, unix.TIOCFLUSH, unix.TCIFLUSH)
}
