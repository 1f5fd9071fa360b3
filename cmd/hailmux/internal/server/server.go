// Package server is the process that reads the panes and answers the socket.
// It only puts the parts together and decides when to shut down; the keeper starts it.
//
//	server.go  starting, accepting callers and shutting down
//	calls.go   registering each part's calls, and answering the server's own
//	follow.go  following the config, the Keychain, and files that get deleted
package server

import (
	"context"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/history"
	"github.com/hailmux/hailmux/cmd/hailmux/internal/hosts"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/memory"
	"github.com/hailmux/hailmux/internal/sys/notice"
	"github.com/hailmux/hailmux/internal/sys/version"
	"github.com/hailmux/hailmux/panes"
)

const (
	// idleTimeout is how long a server with no pane and no client waits for one.
	idleTimeout = time.Minute
	// drainTimeout is how long calls get to finish when the server shuts down.
	drainTimeout = 500 * time.Millisecond
	// keeperGrace lets whoever is killing everything finish, before the server takes the keeper's place.
	keeperGrace = 300 * time.Millisecond
	// minProcessors keeps some spare. Each pane's reader waits in the kernel and
	// holds its processor meanwhile, and a key must not queue behind panes that flood.
	minProcessors = 8
)

// exitReason is why the server shuts down.
type exitReason int

const (
	stopped  exitReason = iota // its panes have ended, and no server follows
	replaced                   // the keeper starts the next server, which takes the panes
	orphaned                   // the keeper died, and this process becomes the next one
)

type server struct {
	keeper  *keeper.Link
	panes   *panes.Manager
	hosts   *hosts.Set
	history *history.Service
	mux     api.Mux
	exit    chan exitReason

	clients  atomic.Int64
	activity notice.Watchers
	serving  sync.WaitGroup

	mu        sync.Mutex
	listeners []*net.UnixListener // one more each time that the socket is deleted
	leaving   bool
}

// Main runs the server, and returns the exit code that tells the keeper what to do next.
func Main(agents agent.Registry) (int, error) {
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), minProcessors))
	removeHeadroom := memory.AddHeadroom()
	defer removeHeadroom()
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	link, err := keeper.Join()
	if err != nil {
		return 1, err
	}
	listener, err := link.Listen()
	if err != nil {
		return 1, err
	}
	settings := config.Open(link.Dirs().ConfigFile(), agents)
	s := &server{keeper: link, hosts: hosts.New(link.Dirs(), settings), exit: make(chan exitReason, 1)}
	s.openHistory(settings)
	if s.panes, err = panes.Start(link, settings, s.hosts, s.history); err != nil {
		return 1, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	s.assemble(ctx, settings)
	s.listen(ctx, listener)
	s.serving.Go(func() { s.followHome(ctx) })
	go s.followKeychain(ctx)
	go s.stopWhenIdle(ctx)
	memory.ShedSoon()

	why := s.awaitExit(signals)
	s.panes.PauseTyping()
	s.stopListening()
	cancel()
	s.drain()
	s.hosts.Close()
	if why == stopped {
		return 0, nil
	}
	s.panes.HandOver()
	if why == orphaned {
		slog.Error("the keeper died; this process takes its place")
		return 1, link.Succeed()
	}
	return keeper.ExitRestart, nil
}

func (s *server) awaitExit(signals <-chan os.Signal) exitReason {
	select {
	case why := <-s.exit:
		return why
	case <-signals:
		return replaced // If the keeper got the signal too, it starts no other.
	case <-s.keeper.Lost():
		time.Sleep(keeperGrace)
		return orphaned
	}
}

// shutDown asks Main to return. The first reason counts.
func (s *server) shutDown(why exitReason) {
	select {
	case s.exit <- why:
	default:
	}
}

// drain waits for the calls that are under way, but not for long.
func (s *server) drain() {
	done := make(chan struct{})
	go func() {
		s.serving.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(drainTimeout):
	}
}

// listen accepts callers, unless the server is on its way out.
func (s *server) listen(ctx context.Context, listener *net.UnixListener) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.leaving {
		_ = listener.Close()
		return
	}
	s.listeners = append(s.listeners, listener)
	s.serving.Go(func() { s.accept(ctx, listener) })
}

// stopListening leaves callers to wait in the keeper's copy of the socket, for the next server.
func (s *server) stopListening() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.leaving = true
	for _, listener := range s.listeners {
		_ = listener.Close()
	}
}

func (s *server) accept(ctx context.Context, listener *net.UnixListener) {
	calls := &rpc.Server{Calls: &s.mux, Version: version.String(), UnderAgent: s.panes.UnderAgent}
	calls.Accept(listener, func(socket *net.UnixConn) {
		s.countClient(1)
		s.serving.Go(func() {
			defer s.countClient(-1)
			calls.Serve(ctx, socket)
		})
	})
}

func (s *server) countClient(delta int64) {
	s.clients.Add(delta)
	s.activity.Notify()
}

// isIdle reports whether there is no client, and no pane but those of hosts that are out of reach.
func (s *server) isIdle() bool {
	isLive := func(p api.Pane) bool { return p.StaleSince == nil }
	return s.clients.Load() == 0 && !slices.ContainsFunc(s.panes.Panes(), isLive)
}

func (s *server) stopWhenIdle(ctx context.Context) {
	timer := time.AfterFunc(idleTimeout, func() {
		if !s.isIdle() {
			return
		}
		if err := s.panes.Stop(false); err == nil {
			s.shutDown(stopped)
		}
	})
	defer timer.Stop()
	stopWatching := s.panes.Watch(s.activity.Notify)
	defer stopWatching()
	wasIdle := true
	_ = notice.Each(ctx, s.activity.Add, func() error {
		idle := s.isIdle()
		if !idle {
			timer.Stop()
		} else if !wasIdle {
			timer.Reset(idleTimeout)
		}
		wasIdle = idle
		return nil
	})
}
