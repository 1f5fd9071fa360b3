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
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/terminal"
	"github.com/hailmux/hailmux/themes"
	"github.com/hailmux/hailmux/ui/internal/app/mirror"
	"github.com/hailmux/hailmux/ui/internal/display"
)

// refollowPause is the wait before asking again for a pane that was out of reach.
const refollowPause = 200 * time.Millisecond

var errPaneClosed = errors.New("the pane closed")

// Head is a view-only mirror of a pane, drawn by the process that runs it.
type Head struct {
	Pane  api.Pane
	Dial  func() (*rpc.Conn, error)
	Theme func(themes.Terminal) *themes.Theme
}

// Run shows the pane until it closes, and restores the terminal. Ctrl+C gives
// context.Canceled.
func (h Head) Run(ctx context.Context, tty *terminal.Terminal) error {
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	defer signal.Stop(resized)
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGQUIT)
	defer stop()
	defer tty.Restore()
	if err := tty.Take(terminal.FullScreen); err != nil {
		return err
	}
	device, done, err := tty.Device()
	if err != nil {
		return err
	}
	defer done()

	tasks, ctx := errgroup.WithContext(ctx)
	screen := engine.New(h.Pane.Cols, h.Pane.Rows, 0)
	session := display.NewSession(ctx, device, tty.Size(), os.Environ(), mirror.Host(screen))
	tasks.Go(func() error { return h.follow(ctx, screen, session) })
	tasks.Go(func() error {
		if err := session.Run(mirror.New(h.Pane, h.Theme)); err != nil {
			return err
		}
		return context.Canceled // The person pressed Ctrl+C.
	})
	for ctx.Err() == nil {
		select {
		case <-resized:
			session.Resize(tty.Size())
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
		err = api.Follow.Each(ctx, conn, api.PaneRef{Pane: h.Pane.ID}, func(u api.Update) error {
			screen.Apply(engine.Update{Snapshot: u.Reset, Cols: u.Cols, Rows: u.Rows, Data: u.Data})
			if u.Pane != nil {
				session.Send(*u.Pane)
			}
			return nil
		})
		_ = conn.Close()
		switch api.CodeOf(err) {
		case "", api.CodeNotFound: // The feed ends without an error when its pane closes.
			return errPaneClosed
		case api.CodeDisconnected, api.CodeHostDown:
			time.Sleep(refollowPause)
		default:
			return err
		}
	}
}
