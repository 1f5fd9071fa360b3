package terminal

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/memory"
)

const (
	// helloTimeout is how long the screen stays frozen for a server that is
	// away. After it the terminal is restored, so that Ctrl+C works.
	helloTimeout = 2 * time.Second
	// releaseTimeout is how long a server may take to give the terminal back.
	releaseTimeout = 2 * time.Second
	redialPause    = 20 * time.Millisecond

	// An interface that fails maxFailures times running is not tried again.
	// One that has run for healthyRun starts the count anew.
	maxFailures = 5
	healthyRun  = 5 * time.Second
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
	c := client{
		terminal: terminal,
		start:    start,
		resized:  make(chan os.Signal, 1),
		stopped:  make(chan os.Signal, 1),
	}
	signal.Notify(c.resized, unix.SIGWINCH)
	defer signal.Stop(c.resized)
	signal.Notify(c.stopped, unix.SIGTSTP)
	defer signal.Stop(c.stopped)
	ctx, cancel := signal.NotifyContext(ctx, unix.SIGQUIT)
	defer cancel()
	defer terminal.Restore()
	memory.ShedSoon()

	failures := 0
	for {
		began := time.Now()
		sequel, err := c.attach(ctx, conn)
		_ = conn.Close()
		if time.Since(began) > healthyRun {
			failures = 0
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case api.CodeOf(err) == api.CodeDisconnected:
			time.Sleep(redialPause)
		case sequel == api.SequelReconnect && failures < maxFailures:
			failures++
		case sequel == api.SequelSuspend:
			c.suspend(ctx)
		default:
			return err
		}
		conn, err = redial()
		if api.CodeOf(err) == api.CodeNoServer {
			return ErrServerStopped
		}
		if err != nil {
			return err
		}
	}
}

// attach lends the terminal for one Attach call.
func (c *client) attach(ctx context.Context, conn *rpc.Conn) (api.Sequel, error) {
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

	dir, _ := os.Getwd() // Without one, new panes start at home.
	a := attachment{client: c, conn: conn, name: rand.Text(), accepted: make(chan struct{})}
	params := api.AttachParams{Start: c.start, Size: c.terminal.Size(), Terminal: a.name, Dir: dir}
	// The call outlives ctx, because only its end says that the server has let go.
	callCtx := rpc.WithFDs(context.WithoutCancel(ctx), fd)
	ended := make(chan error, 1)
	go func() {
		ended <- api.Attach.Each(callCtx, conn, params, func(request api.TerminalRequest) error {
			a.serve(ctx, request)
			return nil
		})
	}()
	suspended, err := a.forwardSignals(ctx, ended)
	if suspended {
		return api.SequelSuspend, nil
	}
	return a.sequel, err
}

func (c *client) awaitServer(ctx context.Context, conn *rpc.Conn) error {
	soon, cancel := context.WithTimeout(ctx, helloTimeout)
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
	_ = unix.Kill(0, unix.SIGTSTP) // This stops a wrapper such as `go run` too.
	_ = unix.Kill(os.Getpid(), unix.SIGSTOP)
	select {
	case <-continued:
	case <-ctx.Done():
	}
}

// attachment is one Attach call.
type attachment struct {
	*client
	conn       *rpc.Conn
	name       string        // by which the server knows this terminal
	accepted   chan struct{} // closed by the server's first request
	acceptOnce sync.Once
	sequel     api.Sequel // what the server asked for after the call
}

func (a *attachment) serve(ctx context.Context, request api.TerminalRequest) {
	a.acceptOnce.Do(func() { close(a.accepted) })
	// A later attach starts on the focused pane, and in no view that lay over the panes.
	if a.start.View != api.ViewInbox {
		a.start = api.Start{Focus: cmp.Or(request.Focus, a.start.Focus)}
	}
	a.sequel = cmp.Or(request.Then, a.sequel)
	if request.Copy != "" {
		go func() {
			tool := copyWithTool(ctx, request.Copy)
			a.tell(api.TerminalNews{Copied: &tool})
		}()
	}
}

// forwardSignals acts on signals until the call has ended.
func (a *attachment) forwardSignals(ctx context.Context, ended <-chan error) (suspended bool, err error) {
	// A resize waits in its channel until the server knows this terminal.
	var resized <-chan os.Signal
	accepted := a.accepted
	for {
		select {
		case err := <-ended:
			return false, err
		case <-accepted:
			accepted = nil
			resized = a.resized
		case <-resized:
			a.tell(api.TerminalNews{Size: new(a.terminal.Size())})
		case <-a.stopped:
			return true, a.release(ended)
		case <-ctx.Done():
			return false, a.release(ended)
		}
	}
}

// release asks for the terminal back, and cuts off a server that does not answer.
func (a *attachment) release(ended <-chan error) error {
	cutOff := time.AfterFunc(releaseTimeout, func() { _ = a.conn.Close() })
	defer cutOff.Stop()
	select {
	case <-a.accepted:
		a.tell(api.TerminalNews{Release: true})
		return <-ended
	case err := <-ended:
		return err
	}
}

// tell has no error to return, since a lost connection also ends the call.
func (a *attachment) tell(news api.TerminalNews) {
	news.Terminal = a.name
	_ = rpc.Notify(a.conn, api.Tell, news)
}
