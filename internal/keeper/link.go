package keeper

import (
	"context"
	"errors"
	"net"
	"os"
	"sync"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/fdlimit"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/memory"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// Link is the server's connection to its keeper.
type Link struct {
	handover handover
	conn     *rpc.Conn

	mu       sync.Mutex // held during a spawn, so that its exit finds its record; it guards the descriptors too
	children map[proc.ID]*tracked
	mender   mender
}

// tracked is a child whose exit can be waited for.
type tracked struct {
	Child
	exited chan struct{}
}

// Join connects this server to the keeper that started it.
func Join() (*Link, error) {
	h, err := readHandover()
	if err != nil {
		return nil, err
	}
	socket, err := connOn(h.Link)
	if err != nil {
		return nil, err
	}
	l := &Link{handover: h, conn: rpc.NewConn(socket), children: map[proc.ID]*tracked{}}
	for _, child := range h.Children {
		l.children[child.ID] = &tracked{Child: child, exited: make(chan struct{})}
	}
	go func() {
		_ = exitsCall.Each(context.Background(), l.conn, api.Nothing{}, func(child Child) error {
			// Spawn holds the lock until its reply comes, and that reply is behind this exit.
			go l.recordExit(child)
			return nil
		})
	}()
	return l, nil
}

// Dirs returns the home's folders.
func (l *Link) Dirs() home.Dirs { return l.handover.Dirs }

// Warm reports whether the panes' processes were kept from an earlier server.
func (l *Link) Warm() bool { return l.handover.Warm }

// Notice is what the keeper has to say about the previous server, or "".
func (l *Link) Notice() string { return l.handover.Notice }

// Inherited returns the processes that earlier servers started, oldest first.
func (l *Link) Inherited() []Child { return l.handover.Children }

// Listen returns the home's socket. Callers wait in it while no server accepts.
func (l *Link) Listen() (*net.UnixListener, error) { return listenOn(l.handover.Listener) }

// Paths returns what [Link.Mend] puts back.
func (l *Link) Paths() []string {
	dirs := l.Dirs()
	return []string{dirs.Socket(), lockPath(dirs), dirs.Log(), dirs.Binary()}
}

// Mend puts back what was deleted of the files that make this a home's server.
// If the socket was among them, it returns the new one, even with an error.
func (l *Link) Mend() (*net.UnixListener, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	before := l.handover
	err := l.mender.mend(&l.handover)
	newSocket := l.handover.Listener != before.Listener
	if newSocket || l.handover.Lock != before.Lock {
		withFiles := rpc.WithFDs(context.Background(), l.handover.Lock, l.handover.Listener)
		_, _ = holdCall.Call(withFiles, l.conn, api.Nothing{}) // Under an older keeper, each server makes its own.
	}
	if !newSocket {
		return nil, err
	}
	listener, listenErr := l.Listen()
	if listenErr != nil {
		_ = os.Remove(l.Dirs().Socket()) // Callers must not wait in it, and the next call makes another.
	}
	return listener, errors.Join(err, listenErr)
}

// Lost is closed if the keeper dies.
func (l *Link) Lost() <-chan struct{} { return l.conn.Done() }

// Ready tells the keeper that this binary works.
func (l *Link) Ready() error {
	_, err := readyCall.Call(context.Background(), l.conn, api.Nothing{})
	return err
}

// Spawn runs a command on a new PTY. The master is the link's, until Release.
func (l *Link) Spawn(cmd Command, cols, rows int) (Child, error) {
	masterFile, slave, err := pty.Open()
	if err != nil {
		return Child{}, err
	}
	defer masterFile.Close()
	defer slave.Close()
	if fdlimit.InReserve(int(slave.Fd())) {
		return Child{}, fdlimit.Exhausted()
	}
	if err := setUTF8Input(int(slave.Fd())); err != nil {
		return Child{}, err
	}
	if err := pty.Setsize(slave, &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)}); err != nil {
		return Child{}, err
	}
	// The master is kept as a bare descriptor, since Go's poller would wake for every byte of output.
	master, err := duplicate(masterFile.Fd())
	if err != nil {
		return Child{}, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	withPTY := rpc.WithFDs(context.Background(), master, int(slave.Fd()))
	id, err := spawnCall.Call(withPTY, l.conn, cmd)
	if err != nil {
		_ = syscall.Close(master)
		return Child{}, err
	}
	child := Child{Pane: cmd.Pane, ID: id, Master: master}
	l.children[id] = &tracked{Child: child, exited: make(chan struct{})}
	memory.ShedSoon()
	return child, nil
}

// setUTF8Input makes Backspace erase a whole character for programs that read lines.
func setUTF8Input(tty int) error {
	settings, err := unix.IoctlGetTermios(tty, getTermios)
	if err != nil {
		return err
	}
	settings.Iflag |= unix.IUTF8
	return unix.IoctlSetTermios(tty, setTermios, settings)
}

func (l *Link) recordExit(child Child) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if t := l.children[child.ID]; t != nil {
		t.Exited = true
		t.Code = child.Code
		close(t.exited)
	}
}

// Wait waits for a child to exit, and returns its code if that is known.
func (l *Link) Wait(ctx context.Context, id proc.ID) (*int, error) {
	l.mu.Lock()
	t := l.children[id]
	l.mu.Unlock()
	if t == nil {
		return nil, errors.New("the process was released")
	}
	select {
	case <-t.exited:
		return t.Code, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Release closes both copies of a child's master, and forgets the child.
func (l *Link) Release(id proc.ID) {
	l.mu.Lock()
	t := l.children[id]
	delete(l.children, id)
	l.mu.Unlock()
	if t != nil {
		_ = syscall.Close(t.Master)
		_, _ = releaseCall.Call(context.Background(), l.conn, id)
	}
}

// Succeed turns this process into the keeper, after the keeper has died. It
// returns only if that fails.
func (l *Link) Succeed() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	h := l.handover
	h.Link = 0
	h.Children = nil
	h.Warm = true
	h.Notice = ""
	for _, t := range l.children {
		h.Children = append(h.Children, t.Child)
	}
	for _, fd := range h.descriptors() { // They must survive the exec.
		if _, err := unix.FcntlInt(uintptr(*fd), unix.F_SETFD, 0); err != nil {
			return err
		}
	}
	return syscall.Exec(h.Dirs.Binary(), []string{"hailmux", KeeperCommand}, h.environ())
}
