package keeper

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/memory"
)

// ExitRestart is the server's exit code when it wants a successor. With 0 the
// keeper ends too, and any other code is a crash.
const ExitRestart = 75

const (
	// upgradeReadyTimeout is how long a new binary has to say that it is ready.
	upgradeReadyTimeout = 10 * time.Second
	// stableUptime is how long a server must last to end a run of crashes, or to prove an upgrade.
	stableUptime = 5 * time.Second
	// failedStartNoticeTime lets the client that started the keeper learn why it got no server.
	failedStartNoticeTime = 200 * time.Millisecond
	// minRefusalTime is the shortest pause in which callers are refused rather than left to wait.
	minRefusalTime = time.Second
)

// The pause after a crash doubles from restartDelayUnit, once the free crashes are used up.
const (
	freeCrashes              = 3
	restartDelayUnit         = 100 * time.Millisecond
	maxRestartDelay          = 30 * time.Second
	maxRestartDelayAfterKill = 400 * time.Millisecond
)

// logServerStarted marks where one server's part of the log begins.
const logServerStarted = "starting the server"

type keeper struct {
	handover
	children *children
	mender   mender
}

// serverRun is how one server's life went.
type serverRun struct {
	status syscall.WaitStatus
	err    error // why it could not be started
	ready  bool  // it said that it works
	lasted time.Duration
}

// Main runs the keeper until the server stops for good.
func Main() error {
	h, err := readHandover()
	if err != nil {
		return err
	}
	// These are caught rather than ignored, so that panes start with the default for each.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGTSTP, syscall.SIGTTIN, syscall.SIGTTOU)
	ending := make(chan os.Signal, 2)
	signal.Notify(ending, syscall.SIGTERM, syscall.SIGINT)

	memory.ShedSoon()
	k := &keeper{handover: h, children: newChildren(h.Children)}
	k.supervise(untilEnded(ending, isTermMeant))
	_ = os.Remove(k.Dirs.Socket())
	k.children.endAll()
	return nil
}

// supervise runs one server after another, until one stops for good or ctx ends.
func (k *keeper) supervise(ctx context.Context) {
	crashes := 0
	for ctx.Err() == nil {
		k.mend()
		upgrading := hasCandidate(k.Dirs)
		r := k.runServer(ctx, upgrading)
		if r.ready {
			k.Warm = true
			k.Notice = ""
		}
		if r.lasted > stableUptime {
			crashes = 0
		}
		switch {
		case ctx.Err() != nil, r.exitedWith(0):
			return
		case r.exitedWith(ExitRestart):
			continue
		case upgrading && r.failedEarly():
			k.rollBack(r)
		case !k.Warm && !r.killed():
			k.setNotice("the server cannot start: %s", k.cause(r))
			k.refuse(ctx, failedStartNoticeTime)
			return
		default:
			crashes++
			k.backOff(ctx, r, crashes)
		}
	}
}

func (k *keeper) mend() {
	if err := k.mender.mend(&k.handover); err != nil {
		slog.Error("the keeper cannot put back its files", "cause", err)
	}
}

// hold takes the lock and the listener that the server has made, for the next servers.
func (k *keeper) hold(ctx context.Context, _ api.Nothing) (api.Nothing, error) {
	fds := rpc.TakeFDs(ctx)
	if len(fds) != 2 {
		return api.Nothing{}, errors.New("the keeper got no socket; it may be out of descriptors (ulimit -n)")
	}
	_ = syscall.Close(k.Lock)
	_ = syscall.Close(k.Listener)
	k.Lock = fds[0]
	k.Listener = fds[1]
	k.mender.socket, _ = os.Lstat(k.Dirs.Socket())
	mendLog(k.Dirs)
	return api.Nothing{}, nil
}

// rollBack goes back to the binary from before a failed upgrade.
func (k *keeper) rollBack(r serverRun) {
	_ = os.Remove(candidatePath(k.Dirs))
	if r.ready { // It has been promoted already.
		_ = os.Rename(previousPath(k.Dirs), k.Dirs.Binary())
	}
	k.setNotice("%s (%s), so the previous one is back", UpgradeFailed, k.cause(r))
}

// CodeCrashing is the code with which the keeper refuses a call while it has no server.
const CodeCrashing = "server_failing"

// UpgradeFailed begins the notice that a server gets when a new binary did not start.
const UpgradeFailed = "the new binary did not start"

// setNotice logs a message, and keeps it for refused callers and the next server.
func (k *keeper) setNotice(format string, args ...any) {
	k.Notice = fmt.Sprintf(format, args...)
	slog.Error(k.Notice)
}

func (k *keeper) backOff(ctx context.Context, r serverRun, crashes int) {
	pause := pauseAfter(crashes, r.killed())
	if pause == 0 {
		slog.Error("the server ended", "cause", k.cause(r))
		return
	}
	k.setNotice("the server crashed %d times in a row (%s); the panes live on until process %d is ended; see `hailmux server logs`, "+
		"and run `hailmux server restart` with another version", crashes, k.cause(r), os.Getpid())
	if pause >= minRefusalTime {
		k.refuse(ctx, pause)
	} else {
		time.Sleep(pause)
	}
}

// pauseAfter grows with a run of crashes. A kill is not the server's fault, so
// it never earns a long pause.
func pauseAfter(crashes int, killed bool) time.Duration {
	if crashes <= freeCrashes {
		return 0
	}
	longest := maxRestartDelay
	if killed {
		longest = maxRestartDelayAfterKill
	}
	doublings := min(crashes-freeCrashes, 10) // More would overflow in the end.
	return min(restartDelayUnit<<doublings, longest)
}

// refuse gives callers the notice for a while, rather than let them wait in
// silence. It ends early when one of them has brought another binary.
func (k *keeper) refuse(ctx context.Context, period time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, period)
	defer cancel()
	listener, err := listenOn(k.Listener)
	if err != nil {
		<-ctx.Done()
		return
	}
	defer listener.Close()
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	for {
		conn, err := listener.Accept()
		if err != nil {
			<-ctx.Done()
			return
		}
		if hasCandidate(k.Dirs) {
			_ = conn.Close() // The caller tries again, and waits for the server.
			return
		}
		rpc.Refuse(conn, api.Errorf(CodeCrashing, "%s", k.Notice))
	}
}

// runServer starts a server, and answers its calls until it ends.
func (k *keeper) runServer(ctx context.Context, upgrading bool) serverRun {
	ours, theirs, err := socketPair()
	if err != nil {
		return serverRun{err: err}
	}
	binary := k.Dirs.Binary()
	h := k.handover
	if upgrading {
		binary = candidatePath(k.Dirs)
	}
	slog.Info(logServerStarted)
	server, ended, err := k.children.startServer(func(children []Child) (int, error) {
		h.Link = theirs
		h.Children = children
		return h.spawn(binary, ServerCommand)
	})
	_ = syscall.Close(theirs)
	if err != nil {
		_ = ours.Close()
		return serverRun{err: err}
	}
	began := time.Now()
	stopForwarding := context.AfterFunc(ctx, func() { server.Signal(syscall.SIGTERM) })
	defer stopForwarding()
	killUnready := time.AfterFunc(upgradeReadyTimeout, func() { server.Signal(syscall.SIGKILL) })
	defer killUnready.Stop()
	if !upgrading {
		killUnready.Stop()
	}

	var ready atomic.Bool
	mux := k.children.calls()
	holdCall.Handle(mux, k.hold)
	readyCall.Handle(mux, func(context.Context, api.Nothing) (api.Nothing, error) {
		killUnready.Stop()
		ready.Store(true)
		if upgrading {
			promote(k.Dirs)
			_ = k.mender.mendBinary(k.Dirs) // From now on, this is the one to put back.
		}
		return api.Nothing{}, nil
	})
	linkCtx, closeLink := context.WithCancel(context.Background())
	served := make(chan struct{})
	go func() {
		defer close(served)
		(&rpc.Server{Calls: mux}).Serve(linkCtx, ours)
	}()
	status := <-ended
	closeLink()
	<-served // The next server must be told of every child that this one started.
	return serverRun{status: status, ready: ready.Load(), lasted: time.Since(began)}
}

func (r serverRun) exitedWith(code int) bool { return r.ready && r.status.ExitStatus() == code }

func (r serverRun) killed() bool { return r.status.Signaled() && r.status.Signal() == syscall.SIGKILL }

// failedEarly reports whether the server never got ready, or soon ended by its own fault.
func (r serverRun) failedEarly() bool {
	if !r.ready {
		return true
	}
	return r.lasted < stableUptime && !r.killed()
}

// cause says in a few words why a server ended.
func (k *keeper) cause(r serverRun) string {
	switch fatal := lastFatalLine(k.Dirs); {
	case r.err != nil:
		return r.err.Error()
	case fatal != "":
		return fatal
	case r.status.Signaled():
		return r.status.Signal().String()
	}
	return fmt.Sprint("exit code ", r.status.ExitStatus())
}
