package keeper

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/internal/sys/filelock"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// relockTimeout outlasts a client that only tries the lock.
const relockTimeout = time.Second

// mender puts back the lock, the socket, the log and the binary when they are
// deleted. The server does that as it happens, and the keeper before it starts a server.
type mender struct {
	socket  fs.FileInfo // the file of the listener, or nil until that is known
	program *os.File    // the binary as it was last seen, which outlasts its name
}

// mend replaces the descriptors in h whose files are gone.
func (m *mender) mend(h *handover) error {
	if err := mendLock(h); err != nil {
		return err
	}
	_ = h.Dirs.Claim() // It is tried again at the next look.
	mendLog(h.Dirs)
	return errors.Join(m.mendSocket(h), m.mendBinary(h.Dirs))
}

// isAt reports whether a descriptor is of the file that path names.
func isAt(fd int, path string) bool {
	var held, named unix.Stat_t
	if unix.Fstat(fd, &held) != nil || unix.Stat(path, &named) != nil {
		return false
	}
	return held.Dev == named.Dev && held.Ino == named.Ino
}

func mendLock(h *handover) error {
	path := lockPath(h.Dirs)
	if isAt(h.Lock, path) {
		return nil
	}
	if err := home.MakePrivate(h.Dirs.State); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), relockTimeout)
	defer cancel()
	held, err := filelock.Wait(ctx, path)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("another hailmux has taken %s", h.Dirs.State)
	}
	if err != nil {
		return err
	}
	defer held.Close()
	_ = held.Truncate(0) // See lockMark: an older keeper cannot be given this lock.
	slog.Warn("made the lock again", "path", path)
	return replaceDescriptor(&h.Lock, held)
}

func replaceDescriptor(fd *int, with *os.File) error {
	copied, err := duplicate(with.Fd())
	if err != nil {
		return err
	}
	_ = syscall.Close(*fd)
	*fd = copied
	return nil
}

func mendLog(dirs home.Dirs) {
	if isAt(syscall.Stderr, dirs.Log()) {
		return
	}
	if log, err := openLog(dirs); err == nil {
		_ = unix.Dup2(int(log.Fd()), syscall.Stderr)
		_ = log.Close()
	}
}

func (m *mender) mendSocket(h *handover) error {
	path := h.Dirs.Socket()
	found, err := os.Lstat(path)
	// An older keeper goes on handing out its first listener, also once a server has replaced it.
	if m.socket == nil && err == nil && (!h.Warm || isListenedOn(path)) {
		m.socket = found
	}
	if os.SameFile(found, m.socket) {
		return nil
	}
	if err := home.MakePrivate(filepath.Dir(path)); err != nil {
		return err
	}
	listener, err := listen(path)
	if err != nil {
		return err
	}
	defer listener.Close()
	if err := replaceDescriptor(&h.Listener, listener); err != nil {
		return err
	}
	slog.Warn("made the socket again", "path", path)
	m.socket, err = os.Lstat(path)
	return err
}

func isListenedOn(path string) bool {
	conn, err := net.Dial("unix", path)
	if err != nil {
		return errors.Is(err, syscall.EAGAIN) // Its backlog is full.
	}
	_ = conn.Close()
	return true
}

func (m *mender) mendBinary(dirs home.Dirs) error {
	program, err := os.Open(dirs.Binary())
	if errors.Is(err, fs.ErrNotExist) && m.program != nil {
		if err := copyProgram(m.program, dirs.Binary()); err != nil {
			return err
		}
		slog.Warn("made the private binary again", "path", dirs.Binary())
		program, err = os.Open(dirs.Binary())
	}
	if err != nil {
		return err
	}
	if m.program != nil {
		_ = m.program.Close()
	}
	m.program = program
	return nil
}
