// Package server is the process that reads the panes and answers the socket.
// It only puts the parts together and decides when to leave; the keeper starts it.
package server

import (
	"context"
	"errors"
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

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/rpc"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/hosts"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/sys/notice"
	"github.com/hailmux/hailmux/internal/sys/version"
	"github.com/hailmux/hailmux/panes"
)

const (
	// idleLimit is how long a server with no pane and no client waits for one.
	idleLimit = time.Minute
	// farewellLimit is how long calls get to finish when the server leaves.
	farewellLimit = 500 * time.Millisecond
	// keeperGrace lets whoever is killing everything finish, before the server takes the keeper's place.
	keeperGrace = 300 * time.Millisecond
)

// ending is why the server leaves.
type ending int

const (
	stopped ending = iota
	replaced
	orphaned
)

type server struct {
	keeper *keeper.Link
	panes  *panes.Manager
	hosts  *hosts.Set
	mux    api.Mux
	end    chan ending

	clients  atomic.Int64
	activity notice.Watchers
	serving  sync.WaitGroup
}

// Main runs the server, and returns the exit code that tells the keeper what to do next.
func Main(agents agent.Registry) (int, error) {
	// Each pane's reader waits in the kernel and keeps its processor meanwhile.
	// With spare ones, a key never queues behind panes that flood.
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), 8))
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
	s := &server{keeper: link, hosts: hosts.New(link.Dirs(), settings), end: make(chan ending, 1)}
	if s.panes, err = panes.Start(link, settings, s.hosts); err != nil {
		return 1, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	s.assemble(ctx, settings)
	s.serving.Go(func() { s.accept(ctx, listener) })
	go s.endWhenIdle(ctx)

	why := s.await(signals)
	s.panes.Hush()
	_ = listener.Close() // callers now wait in the keeper's copy for the next server
	cancel()
	s.farewell()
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

func (s *server) await(signals <-chan os.Signal) ending {
	select {
	case why := <-s.end:
		return why
	case <-signals:
		return replaced // if the keeper got the signal too, it starts no other
	case <-s.keeper.Lost():
		time.Sleep(keeperGrace)
		return orphaned
	}
}

func (s *server) leave(why ending) {
	select {
	case s.end <- why:
	default:
	}
}

func (s *server) farewell() {
	done := make(chan struct{})
	go func() {
		s.serving.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(farewellLimit):
	}
}

func (s *server) accept(ctx context.Context, listener *net.UnixListener) {
	answerer := &rpc.Server{Calls: &s.mux, Version: version.String(), UnderAgent: s.panes.UnderAgent}
	for {
		socket, err := listener.AcceptUnix()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			slog.Error("cannot accept a connection", "cause", err)
			time.Sleep(100 * time.Millisecond) // out of descriptors, most likely
			continue
		}
		s.countClient(1)
		s.serving.Go(func() {
			defer s.countClient(-1)
			answerer.Serve(ctx, socket)
		})
	}
}

func (s *server) countClient(delta int64) {
	s.clients.Add(delta)
	s.activity.Notify()
}

func (s *server) endWhenIdle(ctx context.Context) {
	isIdle := func() bool {
		return s.clients.Load() == 0 && !slices.ContainsFunc(s.panes.Panes(), func(p api.Pane) bool { return p.StaleSince == nil })
	}
	timer := time.AfterFunc(idleLimit, func() {
		if isIdle() && s.panes.Stop(false) == nil {
			s.leave(stopped)
		}
	})
	defer timer.Stop()
	defer s.panes.Watch(s.activity.Notify)()
	wasIdle := true
	_ = notice.Each(ctx, s.activity.Add, func() error {
		idle := isIdle()
		if !idle {
			timer.Stop()
		} else if !wasIdle {
			timer.Reset(idleLimit)
		}
		wasIdle = idle
		return nil
	})
}
