package truepath

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// askSystem has the kernel spell the path, since following links would leave its letter case as typed.
func askSystem(dir string) (string, error) {
	fd, err := unix.Open(dir, unix.O_EVTONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", err
	}
	defer unix.Close(fd)
	var path [unix.PathMax]byte
	_, _, errno := syscall.Syscall(syscall.SYS_FCNTL, uintptr(fd), unix.F_GETPATH, uintptr(unsafe.Pointer(&path[0])))
	if errno != 0 {
		return "", errno
	}
	return unix.ByteSliceToString(path[:]), nil
}
