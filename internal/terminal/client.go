package terminal

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
)

const (
	// patience is how long the screen stays frozen for a server that is away.
	// After it the terminal is restored, so that Ctrl+C works.
	patience = 2 * time.Second
	// An interface that fails maxFailures times running, each time sooner than
	// settled, is not tried again.
	maxFailures = 5
	settled     = 5 * time.Second
	redialPause = 20 * time.Millisecond
)

// ErrServerStopped says that the interface ended because its server did.
var ErrServerStopped = errors.New("the server stopped")

type client struct {
	terminal *Terminal
	start    api.Start
	resized  chan os.Signal
	stopped  chan os.Signal
}

// Run shows the interface on the terminal until the person detaches or ctx
// ends, and restores the terminal whatever happens. It closes conn; when that
// is lost it calls redial, and carries on at the same pane.
func Run(ctx context.Context, terminal *Terminal, conn *rpc.Conn, redial func() (*rpc.Conn, error), start api.Start) error {
	c := client{terminal, start, make(chan os.Signal, 1), make(chan os.Signal, 1)}
	signal.Notify(c.resized, unix.SIGWINCH)
	defer signal.Stop(c.resized)
	signal.Notify(c.stopped, unix.SIGTSTP)
	defer signal.Stop(c.stopped)
	ctx, cancel := signal.NotifyContext(ctx, unix.SIGQUIT)
	defer cancel()
	defer terminal.Restore()

	for failures := 0; ; {
		began := time.Now()
		then, err := c.visit(ctx, conn)
		_ = conn.Close()
		if time.Since(began) > settled {
			failures = 0
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case api.CodeOf(err) == api.CodeDisconnected:
			time.Sleep(redialPause)
		case then == api.SequelReconnect && failures < maxFailures:
			failures++
		case then == api.SequelSuspend:
			c.suspend(ctx)
		default:
			return err
		}
		if conn, err = redial(); api.CodeOf(err) == api.CodeNoServer {
			return ErrServerStopped
		} else if err != nil {
			return err
		}
	}
}

// visit lends the terminal for one Attach call.
func (c *client) visit(ctx context.Context, conn *rpc.Conn) (api.Sequel, error) {
	if err := c.awaitServer(ctx, conn); err != nil {
		return "", err
	}
	if err := c.terminal.Take(FullScreen); err != nil {
		return "", err
	}
	fd, done, err := c.terminal.lend()
	if err != nil {
		return "", err
	}
	defer done()

	dir, _ := os.Getwd() // without one, new panes start at home
	v := visit{client: c, conn: conn, name: rand.Text(), accepted: make(chan struct{})}
	params := api.AttachParams{Start: c.start, Size: c.terminal.Size(), Terminal: v.name, Dir: dir}
	ended := make(chan error, 1)
	go func() {
		// The call outlives ctx: only its end says that the server has let go.
		ended <- api.Attach.Each(rpc.WithFDs(context.WithoutCancel(ctx), fd), conn, params, func(r api.TerminalRequest) error {
			v.serve(ctx, r)
			return nil
		})
	}()
	suspended, err := v.attend(ctx, ended)
	if suspended {
		return api.SequelSuspend, nil
	}
	return v.then, err
}

func (c *client) awaitServer(ctx context.Context, conn *rpc.Conn) error {
	soon, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, err := conn.Hello(soon)
	if errors.Is(err, context.DeadlineExceeded) {
		c.terminal.Restore()
		fmt.Fprintln(os.Stderr, "hailmux: waiting for the server; Ctrl+C gives up, and `hailmux server logs` says why")
		_, err = conn.Hello(ctx)
	}
	return err
}

// suspend stops this job as Ctrl+Z would, unless no shell could continue it.
func (c *client) suspend(ctx context.Context) {
	if session, err := unix.Getsid(0); err != nil || session == unix.Getpgrp() {
		return
	}
	c.terminal.Restore()
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, unix.SIGCONT)
	defer signal.Stop(continued)
	signal.Ignore(unix.SIGTSTP)
	defer signal.Notify(c.stopped, unix.SIGTSTP)
	_ = unix.Kill(0, unix.SIGTSTP) // for a wrapper such as `go run`
	_ = unix.Kill(os.Getpid(), unix.SIGSTOP)
	select {
	case <-continued:
	case <-ctx.Done():
	}
}

// visit is one Attach call.
type visit struct {
	*client
	conn     *rpc.Conn
	name     string
	accepted chan struct{} // closed by the first request
	served   bool
	then     api.Sequel
}

func (v *visit) serve(ctx context.Context, r api.TerminalRequest) {
	if !v.served {
		v.served = true
		close(v.accepted)
	}
	v.start = api.Start{Focus: cmp.Or(r.Focus, v.start.Focus)}
	v.then = cmp.Or(r.Then, v.then)
	if r.Copy != "" {
		go func() { v.tell(api.TerminalNews{Copied: new(copyWithTool(ctx, r.Copy))}) }()
	}
}

// attend passes on signals until the call has ended.
func (v *visit) attend(ctx context.Context, ended <-chan error) (suspended bool, err error) {
	var resized <-chan os.Signal
	for accepted := v.accepted; ; {
		select {
		case err := <-ended:
			return false, err
		case <-accepted:
			accepted, resized = nil, v.resized
		case <-resized:
			v.tell(api.TerminalNews{Size: new(v.terminal.Size())})
		case <-v.stopped:
			return true, v.release(ended)
		case <-ctx.Done():
			return false, v.release(ended)
		}
	}
}

// release asks for the terminal back, and cuts off a server that does not answer.
func (v *visit) release(ended <-chan error) error {
	defer time.AfterFunc(patience, func() { _ = v.conn.Close() }).Stop()
	select {
	case <-v.accepted:
		v.tell(api.TerminalNews{Release: true})
		return <-ended
	case err := <-ended:
		return err
	}
}

// tell has no error to return: a lost connection also ends the call.
func (v *visit) tell(news api.TerminalNews) {
	news.Terminal = v.name
	_ = rpc.Notify(v.conn, api.Tell, news)
}
