package terminal

import (
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// lend returns a descriptor for the server to use as the terminal, and a
// function to call when the server has let go.
func (t *Terminal) lend() (fd int, done func(), err error) {
	if fd, err = t.reopen(); err != nil {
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
	server, err := NewDevice(pair[0])
	if err != nil {
		closeTerminal()
		_ = unix.Close(pair[1])
		return -1, nil, err
	}
	var copies sync.WaitGroup
	copies.Go(func() { copyBytes(server, terminal) })
	copies.Go(func() { copyBytes(terminal, server) })
	return pair[1], func() {
		terminal.Stop()
		server.Stop()
		copies.Wait()
		closeTerminal()
		_ = server.Close()
		_ = unix.Close(pair[1])
	}, nil
}

func copyBytes(to, from *Device) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.ReadWithin(buffer, -1)
		if err != nil || to.WriteWithin(buffer[:n], -1) != nil {
			return
		}
	}
}
