package server

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/history"
	"github.com/hailmux/hailmux/cmd/hailmux/internal/messages"
	"github.com/hailmux/hailmux/cmd/hailmux/internal/run"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/notify"
	"github.com/hailmux/hailmux/internal/project"
	"github.com/hailmux/hailmux/internal/sys/version"
	"github.com/hailmux/hailmux/ui"
)

// openHistory comes before the panes start, since they use it.
func (s *server) openHistory(settings *config.Live) {
	s.history = history.New(history.Options{
		Dirs: s.keeper.Dirs(), Config: settings.Get, ConfigErr: settings.Err, EraseRuns: run.Erase, Server: &s.mux, Hosts: s.hosts.Callers,
	})
	s.history.Register(&s.mux)
}

// assemble registers every part's calls, and starts the parts that work by themselves.
func (s *server) assemble(ctx context.Context, settings *config.Live) {
	s.panes.Register(&s.mux)
	s.hosts.Register(&s.mux)
	project.Register(&s.mux, s.keeper.Dirs())
	ui.Register(&s.mux, s.panes, settings)
	agents := func() agent.Registry { return settings.Get().Agents }
	messages.Service{Server: &s.mux, Agents: agents, WatchPanes: s.panes.Watch}.Register(&s.mux)
	api.Status.Handle(&s.mux, s.status)
	api.Calls.Handle(&s.mux, func(context.Context, api.Nothing) ([]string, error) { return s.mux.Names(), nil })
	api.Usage.Handle(&s.mux, usage)
	api.Upgrade.Handle(&s.mux, s.upgrade)
	api.Stop.Handle(&s.mux, s.stop)
	s.panes.FinishHandoffs()
	go s.followConfig(ctx, settings)
	s.serving.Go(func() { s.history.Run(ctx) })
	go run.ClearOldFolders(s.keeper.Dirs())
	go notify.Serve(ctx, &s.mux, s.panes, s.panes.DesktopEnv, settings)
}

func (s *server) status(context.Context, api.Nothing) (api.ServerStatus, error) {
	return api.ServerStatus{
		Running:     true,
		PID:         new(os.Getpid()),
		KeeperPID:   new(os.Getppid()),
		Version:     api.NullString(version.String()),
		Socket:      s.keeper.Dirs().Socket(),
		Panes:       len(s.panes.Panes()),
		Warnings:    s.panes.Warnings(),
		BadPayloads: s.panes.BadPayloads(),
	}, nil
}

func usage(context.Context, api.Nothing) (api.ServerUsage, error) {
	var memory runtime.MemStats
	debug.FreeOSMemory()
	runtime.ReadMemStats(&memory)
	return api.ServerUsage{Goroutines: runtime.NumGoroutine(), HeapBytes: memory.HeapAlloc}, nil
}

// upgrade takes no more connections before it answers, so the caller's next one reaches the successor.
func (s *server) upgrade(ctx context.Context, params api.UpgradeParams) (api.Nothing, error) {
	if err := s.panes.Save(); err != nil {
		return api.Nothing{}, err
	}
	if err := keeper.Propose(s.keeper.Dirs(), params.Binary); err != nil {
		return api.Nothing{}, fmt.Errorf("cannot take %s as the new binary: %w", params.Binary, err)
	}
	s.shutDown(replaced)
	<-ctx.Done()
	return api.Nothing{}, nil
}

func (s *server) stop(ctx context.Context, params api.StopParams) (api.Nothing, error) {
	if err := s.panes.Stop(params.Force); err != nil {
		return api.Nothing{}, err
	}
	s.shutDown(stopped)
	<-ctx.Done()
	return api.Nothing{}, nil
}
