package ttywait

import (
	"errors"
	"syscall"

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
