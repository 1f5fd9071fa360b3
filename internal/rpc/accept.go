package rpc

import (
	"errors"
	"log/slog"
	"net"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/internal/sys/fdlimit"
)

const (
	// shortestVisit is time enough for a borrower to bring its terminal, or to make a quick call.
	shortestVisit = 250 * time.Millisecond
	// acceptRetryPause follows a failed accept.
	acceptRetryPause = 100 * time.Millisecond
)

// Accept passes each connection to take, which must have it served, until the
// listener is closed. No caller is left waiting for want of a descriptor.
func (s *Server) Accept(listener *net.UnixListener, take func(*net.UnixConn)) {
	// Giving up the spare makes room for one caller, to be told what is wrong.
	spare := openSpare()
	defer func() { _ = spare.Close() }()
	for {
		socket, err := listener.AcceptUnix()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case isOutOfDescriptors(err) && spare != nil:
			_ = spare.Close()
			spare = nil
			continue
		case err != nil:
			slog.Error("cannot accept a connection", "cause", err)
			time.Sleep(acceptRetryPause)
			continue
		}
		if spare == nil {
			spare = openSpare()
		}
		if spare == nil {
			Refuse(socket, fdlimit.Exhausted())
			continue
		}
		if isInReserve(socket) {
			s.borrowers.add(socket)
		}
		take(socket)
	}
}

// openSpare returns nil if there is no descriptor to be had.
func openSpare() *os.File {
	spare, _ := os.Open(os.DevNull)
	return spare
}

func isOutOfDescriptors(err error) bool {
	return errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE)
}

func isInReserve(socket *net.UnixConn) (inReserve bool) {
	if raw, err := socket.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { inReserve = fdlimit.InReserve(int(fd)) })
	}
	return inReserve
}

// borrowers are the connections that use the reserve of descriptors, oldest first.
// They may have half of it, and then each new one takes the place of the oldest.
type borrowers struct {
	mu   sync.Mutex
	list []borrower
	// logged is when a drop was last logged. Only Accept uses it.
	logged time.Time
}

type borrower struct {
	socket *net.UnixConn
	came   time.Time
}

func (b *borrowers) add(socket *net.UnixConn) {
	if oldest, isFull := b.oldest(); isFull {
		time.Sleep(time.Until(oldest.came.Add(shortestVisit)))
		if b.remove(oldest.socket) {
			b.logDrop()
			_ = oldest.socket.Close()
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.list = append(b.list, borrower{socket: socket, came: time.Now()})
}

// logDrop keeps a crowd from flooding the log.
func (b *borrowers) logDrop() {
	if time.Since(b.logged) > time.Minute {
		b.logged = time.Now()
		slog.Warn("dropping clients", "cause", fdlimit.Exhausted())
	}
}

func (b *borrowers) oldest() (oldest borrower, isFull bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.list) < max(1, fdlimit.Reserve()/2) {
		return borrower{}, false
	}
	return b.list[0], true
}

// remove reports whether the connection was a borrower.
func (b *borrowers) remove(socket *net.UnixConn) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	before := len(b.list)
	b.list = slices.DeleteFunc(b.list, func(other borrower) bool { return other.socket == socket })
	return len(b.list) < before
}
