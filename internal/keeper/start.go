package keeper

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/filelock"
	"github.com/hailmux/hailmux/internal/sys/home"
)

const (
	startTimeout       = 20 * time.Second
	startRetryInterval = 5 * time.Millisecond
	// foreignLockTime is how long a lock must be held, by no process that can be found here, to be another machine's.
	foreignLockTime = 2 * time.Second
)

// Connect connects to a home's server, and starts one if none runs.
func Connect(ctx context.Context, dirs home.Dirs) (*rpc.Conn, error) {
	limited, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	// Without a socket there is most likely no server, and starting one finds out.
	if _, err := os.Lstat(dirs.Socket()); err != nil {
		_ = start(dirs) // The loop meets any error again.
	}
	began := time.Now()
	for {
		conn, err := dialServer(limited, dirs)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case limited.Err() != nil:
			return nil, fmt.Errorf("a hailmux holds %s but does not answer at %s; see `hailmux server logs`", lockPath(dirs), dirs.Socket())
		case api.CodeOf(err) == api.CodeDisconnected: // The server is on its way out.
			time.Sleep(startRetryInterval)
		case api.CodeOf(err) != api.CodeNoServer:
			return conn, err
		case time.Since(began) > foreignLockTime && isUsedElsewhere(dirs):
			if dirs, err = dirs.StepAside(); err != nil {
				return nil, fmt.Errorf("another machine uses this home, and this one cannot have a folder in it: %w", err)
			}
		default:
			if err := start(dirs); errors.Is(err, filelock.ErrHeld) {
				time.Sleep(startRetryInterval) // Another client is starting it.
			} else if err != nil {
				return nil, fmt.Errorf("cannot start the server: %w", err)
			}
		}
	}
}

// isUsedElsewhere reports whether another machine holds the lock, unknown to [home.Find]:
// its hailmux is too old to claim the folder, or the disk does not look shared.
func isUsedElsewhere(dirs home.Dirs) bool {
	isPinned := os.Getenv(home.EnvState) == dirs.State
	return !isPinned && !dirs.IsClaimedHere() && filelock.Held(lockPath(dirs)) && !Runs(dirs)
}

// AwaitEnd returns when a home's keeper and server are both gone.
func AwaitEnd(ctx context.Context, dirs home.Dirs) error {
	for ctx.Err() == nil {
		if !filelock.Held(lockPath(dirs)) && !Runs(dirs) {
			return nil
		}
		if conn, err := dialServer(ctx, dirs); err == nil {
			_ = conn.Close()
			return nil // Someone has already started the next server.
		}
		time.Sleep(startRetryInterval)
	}
	return ctx.Err()
}

// dialServer returns a connection once a server has answered on it.
func dialServer(ctx context.Context, dirs home.Dirs) (*rpc.Conn, error) {
	conn, err := dial(dirs)
	if err != nil {
		return nil, err
	}
	if _, err := conn.Hello(ctx); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

// start makes the socket here, so that the first call can wait in its backlog
// while the keeper and the server start.
func start(dirs home.Dirs) error {
	if err := errors.Join(home.MakePrivate(dirs.State), home.MakePrivate(filepath.Dir(dirs.Socket()))); err != nil {
		return err
	}
	newcomer := dirs.Newcomer() // Taking the lock claims the folder.
	held, err := takeLock(dirs)
	if err != nil {
		return err
	}
	defer held.Close()
	// Asking logind takes a process, which can run while the binary is copied.
	logoutEnds := make(chan bool, 1)
	go func() { logoutEnds <- logoutEndsProcesses() }()
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := install(self, dirs.Binary()); err != nil {
		return err
	}
	_ = os.Remove(candidatePath(dirs))
	_ = os.Remove(previousPath(dirs))
	closeAllOnExec()
	var through []string
	var notice string
	if <-logoutEnds {
		through, notice = outliveLogout(dirs.Binary())
	}
	listener, err := listen(dirs.Socket())
	if err != nil {
		return err
	}
	defer listener.Close()
	first := handover{Dirs: dirs, Lock: int(held.Fd()), Listener: int(listener.Fd()), Notice: joinNotices(newcomer, notice)}
	pid, err := first.spawn(dirs.Binary(), KeeperCommand, through...)
	if err != nil {
		return fmt.Errorf("%s: %w", dirs.Binary(), err)
	}
	// A keeper that ends before this client must not stay a zombie.
	go func() { _, _ = syscall.Wait4(pid, nil, 0, nil) }()
	return nil
}

func joinNotices(notices ...string) string {
	return strings.Join(slices.DeleteFunc(notices, func(notice string) bool { return notice == "" }), "; also, ")
}

func listen(path string) (*os.File, error) {
	_ = os.Remove(path) // It is stale, since the lock is ours.
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: path})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false)
	defer listener.Close()
	if err := os.Chmod(path, 0o600); err != nil {
		return nil, err
	}
	return listener.File()
}
