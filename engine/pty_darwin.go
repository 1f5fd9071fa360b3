package engine

import "golang.org/x/sys/unix"

const getSettings = unix.TIOCGETA

func discardInput(master int, _ *unix.Termios) error {
	return unix.IoctlSetPointerInt(master, unix.TIOCFLUSH, unix.TCIFLUSH)
}
