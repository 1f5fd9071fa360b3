package ttywait

import (
	"errors"
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// parking is an epoll set of one reader's own, and only that set is in Go's poller.
// A terminal that stayed in the poller would wake it for every piece of a flood.
type parking struct {
	set  int
	file *os.File
	conn syscall.RawConn
}

func newParking(a alarm) (*parking, error) {
	set, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	p := &parking{set: set}
	err = errors.Join(unix.SetNonblock(set, true), p.add(a.readEnd))
	p.file = os.NewFile(uintptr(set), "epoll")
	if err == nil {
		p.conn, err = p.file.SyscallConn()
	}
	if err != nil {
		return nil, errors.Join(err, p.close())
	}
	return p, nil
}

func (p *parking) add(fd int) error {
	return unix.EpollCtl(p.set, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(fd)})
}

// wait holds no thread until fd or the alarm can be read.
func (p *parking) wait(fd int, timeout time.Duration) (ready, woken bool, err error) {
	var deadline time.Time
	if timeout >= 0 {
		deadline = time.Now().Add(timeout)
	}
	if err := errors.Join(p.file.SetReadDeadline(deadline), p.add(fd)); err != nil {
		return false, false, err
	}
	look := func(uintptr) bool {
		ready, woken = p.look(fd)
		return ready || woken
	}
	if p.conn.Read(look) != nil {
		// The time is up. What came meanwhile still counts, since this process may have had to wait its turn.
		ready, woken = p.look(fd)
	}
	return ready, woken, unix.EpollCtl(p.set, unix.EPOLL_CTL_DEL, fd, nil)
}

// look does not wait; see [Read] for why the call is raw.
func (p *parking) look(fd int) (ready, woken bool) {
	var events [2]unix.EpollEvent
	count, _, errno := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(p.set), uintptr(unsafe.Pointer(&events)), uintptr(len(events)), 0, 0, 0)
	if errno != 0 {
		return false, false
	}
	for _, event := range events[:count] {
		if int(event.Fd) == fd {
			ready = true
		} else {
			woken = true
		}
	}
	return ready, woken
}

func (p *parking) close() error { return p.file.Close() }
