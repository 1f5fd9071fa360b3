package terminal

import (
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/engine/ttywait"
)

// lend returns a descriptor for the server to use as the terminal, and a
// function to call when the server has let go.
func (t *Terminal) lend() (fd int, done func(), err error) {
	fd, err = t.reopen()
	if err != nil {
		return t.relay()
	}
	return fd, func() { _ = unix.Close(fd) }, nil
}

// relay is lend for a terminal that cannot be opened again: the server gets a
// socket, and this process copies the bytes.
func (t *Terminal) relay() (fd int, done func(), err error) {
	terminal, closeTerminal, err := t.Device()
	if err != nil {
		return -1, nil, err
	}
	pair, err := syscall.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		closeTerminal()
		return -1, nil, err
	}
	unix.CloseOnExec(pair[0])
	unix.CloseOnExec(pair[1])
	ours := pair[0]
	theirs := pair[1]
	server, err := NewDevice(ours)
	if err != nil {
		closeTerminal()
		_ = unix.Close(theirs)
		return -1, nil, err
	}
	var copies sync.WaitGroup
	copies.Go(func() { copyBytes(server, terminal) })
	copies.Go(func() { copyBytes(terminal, server) })
	return theirs, func() {
		terminal.Stop()
		server.Stop()
		copies.Wait()
		closeTerminal()
		_ = server.Close()
		_ = unix.Close(theirs)
	}, nil
}

// copyBytes returns when either device is stopped or hangs up.
func copyBytes(to, from *Device) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.ReadWithin(buffer, ttywait.Forever)
		if err != nil {
			return
		}
		if err := to.WriteWithin(buffer[:n], ttywait.Forever); err != nil {
			return
		}
	}
}
