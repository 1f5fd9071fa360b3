package ttywait

import "golang.org/x/sys/unix"

func nonblockingPipe() (ends [2]int, err error) {
	err = unix.Pipe2(ends[:], unix.O_CLOEXEC|unix.O_NONBLOCK)
	return ends, err
}
