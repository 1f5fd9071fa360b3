package engine

import "golang.org/x/sys/unix"

const getSettings = unix.TCGETS

// discardInput empties both of the kernel's buffers: the master's, and the
// terminal's, which a master reaches only by setting its settings again.
func discardInput(master int, settings *unix.Termios) error {
	if err := unix.IoctlSetInt(master, unix.TCFLSH, unix.TCOFLUSH); err != nil {
		return err
	}
	return unix.IoctlSetTermios(master, unix.TCSETSF, settings)
}
