package ui

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/attach"
	"github.com/hailmux/hailmux/internal/wire"
	"github.com/hailmux/hailmux/themes"
	"github.com/hailmux/hailmux/ui/internal/display"
	"github.com/hailmux/hailmux/ui/internal/mirror"
)

// refollowPause is the wait before asking again for a pane that was out of reach.
const refollowPause = 200 * time.Millisecond

var errPaneClosed = errors.New("the pane closed")

// Head is a view-only mirror of a pane, drawn by the process that runs it.
type Head struct {
	Pane  wire.Pane
	Dial  func() (*wire.Conn, error)
	Theme func(themes.Terminal) *themes.Theme
}

// Run shows the pane until it closes, and restores the terminal. Ctrl+C gives
// context.Canceled.
func (h Head) Run(ctx context.Context, terminal *attach.Terminal) error {
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	defer signal.Stop(resized)
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGQUIT)
	defer stop()
	defer terminal.Restore()
	if err := terminal.Take(attach.FullScreen); err != nil {
		return err
	}
	device, done, err := terminal.Device()
	if err != nil {
		return err
	}
	defer done()

	tasks, ctx := errgroup.WithContext(ctx)
	screen := engine.New(h.Pane.Cols, h.Pane.Rows, 0)
	session := display.NewSession(ctx, device, terminal.Size(), os.Environ(), mirror.Host(screen))
	tasks.Go(func() error { return h.follow(ctx, screen, session) })
	tasks.Go(func() error {
		if err := session.Run(mirror.New(h.Pane, h.Theme)); err != nil {
			return err
		}
		return context.Canceled
	})
	for ctx.Err() == nil {
		select {
		case <-resized:
			session.Resize(terminal.Size())
		case <-ctx.Done():
		}
	}
	if err := tasks.Wait(); !errors.Is(err, errPaneClosed) {
		return err
	}
	return nil
}

// follow keeps screen equal to the pane's, across restarts of the server.
func (h Head) follow(ctx context.Context, screen *engine.Terminal, session *display.Session) error {
	for {
		conn, err := h.Dial()
		if err != nil {
			return err
		}
		err = wire.Follow.Each(ctx, conn, wire.PaneRef{Pane: h.Pane.ID}, func(u wire.Update) error {
			screen.Apply(engine.Update{Snapshot: u.Reset, Cols: u.Cols, Rows: u.Rows, Data: u.Data})
			if u.Pane != nil {
				session.Send(*u.Pane)
			}
			return nil
		})
		_ = conn.Close()
		switch wire.CodeOf(err) {
		case "", wire.CodeNotFound:
			return errPaneClosed
		case wire.CodeDisconnected, wire.CodeHostDown:
			time.Sleep(refollowPause)
		default:
			return err
		}
	}
}
