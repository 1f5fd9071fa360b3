package keeper

import (
	"net"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// socketPair returns a connection, and its other end as a descriptor for a child.
func socketPair() (ours *net.UnixConn, theirs int, err error) {
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, 0, err
	}
	theirs = fds[1]
	syscall.CloseOnExec(theirs)
	ours, err = connOn(fds[0])
	if err != nil {
		_ = syscall.Close(theirs)
		return nil, 0, err
	}
	return ours, theirs, nil
}

// connOn turns the descriptor into a connection.
func connOn(fd int) (*net.UnixConn, error) {
	file := os.NewFile(uintptr(fd), "link")
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	return conn.(*net.UnixConn), nil
}

// listenOn returns a listener on a copy of the descriptor.
func listenOn(fd int) (*net.UnixListener, error) {
	copied, err := duplicate(uintptr(fd))
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(copied), "listener")
	defer file.Close()
	listener, err := net.FileListener(file)
	if err != nil {
		return nil, err
	}
	return listener.(*net.UnixListener), nil
}

// duplicate returns a copy of the descriptor that no child inherits.
func duplicate(fd uintptr) (int, error) { return unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) }

// closeAllOnExec keeps what this process inherited from its children. A keeper
// that held a script's pipe would keep that script waiting for ever.
func closeAllOnExec() {
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
}
