package app

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/inbox"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/panes"
	"github.com/hailmux/hailmux/ui/internal/copies"
	"github.com/hailmux/hailmux/ui/internal/display"
)

// server stands in for the panes' manager, with the real calls on the layout.
// On its event feed nothing happens.
type server struct {
	mux    api.Mux
	screen *engine.Terminal // of every pane

	mu      sync.Mutex
	panes   []api.Pane
	layout  layout.Layout
	absence inbox.Absence
}

func newServer(open []api.Pane) *server {
	s := &server{panes: open}
	for _, pane := range open {
		s.layout.Add(pane.ID, layout.Placement{})
	}
	panes.RegisterLayoutCalls(&s.mux, s.Layout, func(change func(*layout.Layout)) {
		s.change(func(s *server) { change(&s.layout) })
	})
	api.Events.Handle(&s.mux, func(ctx context.Context, _ api.EventsParams, _ func(api.Event) error) error {
		<-ctx.Done()
		return nil
	})
	return s
}

func (s *server) options(t testing.TB, terminal display.Terminal, viewer Viewer) Options {
	home := t.TempDir()
	t.Setenv("HAILMUX_HOME", home)
	return Options{
		Terminal: terminal,
		Panes:    s,
		Viewer:   viewer,
		Caller:   &s.mux,
		Copies:   new(copies.List),
		Dir:      home,
		Env:      []string{"HOME=" + home},
		Config:   config.Open(filepath.Join(home, "config.toml"), builtin.Agents()),
	}
}

func (s *server) change(alter func(*server)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	alter(s)
}

func (s *server) Panes() []api.Pane {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.panes)
}

func (s *server) Layout() layout.Layout {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.layout.Clone()
}

func (s *server) Watch(func()) func()            { return func() {} }
func (s *server) Screen(string) *engine.Terminal { return s.screen }
func (s *server) Looking(string) bool            { return false }
func (s *server) TerminalEnv() []string          { return nil }
func (s *server) Absence() inbox.Absence         { return s.absence }
func (s *server) Warnings() []string             { return nil }
