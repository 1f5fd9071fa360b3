package ttywait

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// newAlarm returns an eventfd, which is both ends at once.
func newAlarm() (alarm, error) {
	fd, err := unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK)
	return alarm{readEnd: fd, writeEnd: fd}, err
}

func (a alarm) close() error { return unix.Close(a.readEnd) }

// Read reads a non-blocking descriptor. It goes around Go's scheduler, whose
// monitor thread wakes a dozen times after every call that it is told of.
func Read(fd int, p []byte) (int, error) { return transfer(unix.SYS_READ, fd, p) }

// Write is the same for writing.
func Write(fd int, p []byte) (int, error) { return transfer(unix.SYS_WRITE, fd, p) }

func transfer(call uintptr, fd int, p []byte) (int, error) {
	n, _, errno := unix.RawSyscall(call, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)))
	if errno != 0 {
		return -1, errno
	}
	return int(n), nil
}
