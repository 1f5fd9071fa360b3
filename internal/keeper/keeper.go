package keeper

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
)

// ExitRestart is the server's exit code when it wants a successor. With 0 the
// keeper ends too, and any other code is a crash.
const ExitRestart = 75

const (
	readyLimit       = 10 * time.Second // for a new binary
	steadyAfter      = 5 * time.Second  // a server that lasts this long ends a run of crashes
	logServerStarted = "starting the server"
)

type keeper struct {
	estate
	children *children
}

// run is how one server's life went.
type run struct {
	status syscall.WaitStatus
	err    error
	ready  bool
	lasted time.Duration
}

// Main runs the keeper until the server stops for good.
func Main() error {
	e, err := inherit()
	if err != nil {
		return err
	}
	// Caught rather than ignored, so that panes start with the default for each.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGTSTP, syscall.SIGTTIN, syscall.SIGTTOU)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
	defer stop()

	k := &keeper{estate: e, children: newChildren(e.Children)}
	k.supervise(ctx)
	_ = os.Remove(k.Dirs.Socket())
	k.children.endAll()
	return nil
}

func (k *keeper) supervise(ctx context.Context) {
	for crashes := 0; ctx.Err() == nil; {
		upgrading := proposed(k.Dirs)
		r := k.runServer(ctx, upgrading)
		if r.ready {
			k.Warm, k.Notice = true, ""
		}
		if r.lasted > steadyAfter {
			crashes = 0
		}
		switch {
		case ctx.Err() != nil, r.exitedWith(0):
			return
		case r.exitedWith(ExitRestart):
		case upgrading && (!r.ready || r.lasted < steadyAfter && !r.killed()):
			if _ = os.Remove(candidatePath(k.Dirs)); r.ready {
				_ = os.Rename(previousPath(k.Dirs), k.Dirs.Binary())
			}
			k.notify("%s (%s), so the previous one is back", UpgradeFailed, k.cause(r))
		case !k.Warm && !r.killed():
			k.notify("the server cannot start: %s", k.cause(r))
			k.refuse(ctx, 200*time.Millisecond)
			return
		default:
			crashes++
			k.backOff(ctx, r, crashes)
		}
	}
}

// CodeCrashing is the code with which the keeper refuses a call while it has no server.
const CodeCrashing = "server_failing"

// UpgradeFailed begins the notice that a server gets when a new binary did not start.
const UpgradeFailed = "the new binary did not start"

func (k *keeper) notify(format string, args ...any) {
	k.Notice = fmt.Sprintf(format, args...)
	slog.Error(k.Notice)
}

func (k *keeper) backOff(ctx context.Context, r run, crashes int) {
	pause := pauseAfter(crashes, r.killed())
	if pause == 0 {
		slog.Error("the server ended", "cause", k.cause(r))
		return
	}
	k.notify("the server crashed %d times in a row (%s); the panes live on until process %d is ended; see `hailmux server logs`, "+
		"and run `hailmux server restart` with another version", crashes, k.cause(r), os.Getpid())
	if pause >= time.Second {
		k.refuse(ctx, pause)
	} else {
		time.Sleep(pause)
	}
}

// pauseAfter grows with a run of crashes. A kill is not the server's fault, so
// it never earns a long pause.
func pauseAfter(crashes int, killed bool) time.Duration {
	const free = 3
	if crashes <= free {
		return 0
	}
	longest := 30 * time.Second
	if killed {
		longest = 400 * time.Millisecond
	}
	return min(100*time.Millisecond<<min(crashes-free, 10), longest)
}

// refuse gives callers the notice for a while, rather than let them wait in
// silence. It ends early when one of them has brought another binary.
func (k *keeper) refuse(ctx context.Context, period time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, period)
	defer cancel()
	if listener, err := listenOn(k.Listener); err == nil {
		context.AfterFunc(ctx, func() { _ = listener.Close() })
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			if proposed(k.Dirs) {
				_ = conn.Close() // it tries again, and waits for the server
				_ = listener.Close()
				return
			}
			rpc.Refuse(conn, api.Errorf(CodeCrashing, "%s", k.Notice))
		}
	}
	<-ctx.Done()
}

func (k *keeper) runServer(ctx context.Context, upgrading bool) run {
	ours, theirs, err := socketPair()
	if err != nil {
		return run{err: err}
	}
	binary, e := k.Dirs.Binary(), k.estate
	if upgrading {
		binary = candidatePath(k.Dirs)
	}
	slog.Info(logServerStarted)
	server, ended, err := k.children.startServer(func(children []Child) (int, error) {
		e.Link, e.Children = theirs, children
		return e.bequeath(binary, ServerCommand)
	})
	_ = syscall.Close(theirs)
	if err != nil {
		_ = ours.Close()
		return run{err: err}
	}
	began := time.Now()
	defer context.AfterFunc(ctx, func() { server.Signal(syscall.SIGTERM) })()
	impatience := time.AfterFunc(readyLimit, func() { server.Signal(syscall.SIGKILL) })
	defer impatience.Stop()
	if !upgrading {
		impatience.Stop()
	}

	var ready atomic.Bool
	mux := k.children.calls()
	readyCall.Handle(mux, func(context.Context, api.Nothing) (api.Nothing, error) {
		impatience.Stop()
		ready.Store(true)
		if upgrading {
			promote(k.Dirs)
		}
		return api.Nothing{}, nil
	})
	linkCtx, unlink := context.WithCancel(context.Background())
	served := make(chan struct{})
	go func() {
		defer close(served)
		(&rpc.Server{Calls: mux}).Serve(linkCtx, ours)
	}()
	status := <-ended
	unlink()
	<-served // so that the next server is told of every child that this one started
	return run{status: status, ready: ready.Load(), lasted: time.Since(began)}
}

func (r run) exitedWith(code int) bool { return r.ready && r.status.ExitStatus() == code }

func (r run) killed() bool { return r.status.Signaled() && r.status.Signal() == syscall.SIGKILL }

func (k *keeper) cause(r run) string {
	switch words := lastWords(k.Dirs); {
	case r.err != nil:
		return r.err.Error()
	case words != "":
		return words
	case r.status.Signaled():
		return r.status.Signal().String()
	}
	return fmt.Sprint("exit code ", r.status.ExitStatus())
}

func socketPair() (ours *net.UnixConn, theirs int, err error) {
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, 0, err
	}
	syscall.CloseOnExec(fds[1])
	if ours, err = connOn(fds[0]); err != nil {
		_ = syscall.Close(fds[1])
	}
	return ours, fds[1], err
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

func duplicate(fd int) (*os.File, error) {
	copied, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(copied), "copy"), nil
}
