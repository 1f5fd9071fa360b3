// Package ui is hailmux's interface.
//
// In the server, [Register] answers the calls of internal/terminal: each lent
// terminal gets a display session (internal/display: input, compositor, copy
// mode) that runs one model of the main screen (internal/app), which opens the
// views (internal/views). Both draw with internal/widget, and all terminals share
// one paste buffer (internal/copies). In a client, [Head]
// draws a mirror of one pane with the same display.
//
//	ui.go      the calls by which a terminal is lent, and its session
//	client.go  what the server and the terminal's owner tell each other meanwhile
//	head.go    the mirror
package ui

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/internal/terminal"
	"github.com/hailmux/hailmux/panes"
	"github.com/hailmux/hailmux/ui/internal/app"
	"github.com/hailmux/hailmux/ui/internal/copies"
	"github.com/hailmux/hailmux/ui/internal/display"
)

type server struct {
	calls   api.Caller
	panes   *panes.Manager
	config  *config.Live
	copies  copies.List
	clients sync.Map // a terminal's name → *client
}

// Register adds the calls by which a client lends its terminal. The interface
// makes its own calls on mux too.
func Register(mux *api.Mux, manager *panes.Manager, live *config.Live) {
	s := &server{calls: mux, panes: manager, config: live}
	api.Attach.Handle(mux, s.attach)
	api.Tell.Handle(mux, func(_ context.Context, news api.TerminalNews) (api.Nothing, error) {
		if c, ok := s.clients.Load(news.Terminal); ok {
			c.(*client).takeNews(news)
		}
		return api.Nothing{}, nil
	})
}

func (s *server) attach(ctx context.Context, params api.AttachParams, send func(api.TerminalRequest) error) error {
	fds := rpc.TakeFDs(ctx)
	if len(fds) != 1 {
		for _, fd := range fds {
			_ = unix.Close(fd)
		}
		return api.Errorf(api.CodeUsage, "%s needs one terminal's descriptor; run `hailmux attach`", api.Attach.Name)
	}
	device, err := terminal.NewDevice(fds[0])
	if err != nil {
		return err
	}
	defer device.Close()

	var last api.TerminalRequest
	err = s.serve(ctx, device, params, send)
	switch {
	case errors.Is(err, errReleased):
		err = nil
	case errors.Is(err, display.ErrSuspended):
		last.Then = api.SequelSuspend
		err = nil
	case errors.Is(err, display.ErrPanic):
		slog.Error("panic in a terminal's interface", "cause", err)
		last.Then = api.SequelReconnect
		err = api.Errorf(api.CodeFailed, "%v; see `hailmux server logs`", display.ErrPanic)
	}
	if sendErr := send(last); sendErr != nil {
		// The client was killed, and cannot restore its terminal.
		_, _ = device.TryWrite([]byte(terminal.Reset))
	}
	return err
}

// serve runs the interface on one terminal.
func (s *server) serve(ctx context.Context, device *terminal.Device, params api.AttachParams, send func(api.TerminalRequest) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v\n%s", display.ErrPanic, cause, debug.Stack())
		}
	}()
	ctx, release := context.WithCancelCause(ctx)
	defer release(nil)
	env := rpc.PeerOf(ctx).Env
	c := newClient(release)
	host := display.Host{
		Screen:    s.panes.Screen,
		Input:     s.panes.Input,
		Used:      s.panes.Present,
		SetColors: func(engine.Colors) {},
		Mouse:     func() bool { return s.config.Get().Mouse },
		Focused:   c.setFocus,
		Copy:      c.copy,
		Keep:      s.copies.Add,
	}
	options := app.Options{
		Panes:  s.panes,
		Caller: s.calls,
		Config: s.config,
		Copies: &s.copies,
		Env:    env,
		Dir:    truepath.Of(params.Dir),
		Pane:   params.Focus,
		View:   params.View,
	}
	// The inbox alone is no viewer, so the panes get neither its size, its colours nor its login.
	if params.View != api.ViewInbox {
		viewer := s.panes.View(env)
		defer viewer.Close()
		host.Used = viewer.Used
		host.SetColors = viewer.SetColors
		options.Viewer = viewer
	}
	c.session = display.NewSession(ctx, device, params.Size, env, host)
	host.Used()
	options.Terminal = c.session
	model := app.New(c.session.Context(), options)
	s.clients.Store(params.Terminal, c)
	defer s.clients.Delete(params.Terminal)
	go c.forward(ctx, send)
	return c.session.Run(model)
}
