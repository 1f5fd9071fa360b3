package rpc

import (
	"context"
	"encoding/json"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

const (
	// retryStep is how much longer each pause between two attempts is than the last.
	retryStep = 50 * time.Millisecond
	// maxAttempts ends a call whose connections keep failing at once.
	maxAttempts = 20
	// healthyAfter is how long a connection must last for the count to start anew.
	healthyAfter = time.Second
)

// Dialer opens a connection. As an [api.Caller] it gives each call a connection
// of its own, and repeats a call that declares it safe when the connection is
// lost, as it is when the server restarts.
type Dialer func() (*Conn, error)

// DialerFor returns a dialer that calls [Dial].
func DialerFor(socket string, env []string) Dialer {
	return func() (*Conn, error) { return Dial(socket, env) }
}

// Invoke makes a call.
func (d Dialer) Invoke(ctx context.Context, request api.Request) (json.RawMessage, error) {
	var result json.RawMessage
	err := d.repeat(ctx, request.MayRepeat, func(conn *Conn) error {
		var err error
		result, err = conn.Invoke(ctx, request)
		return err
	})
	return result, err
}

// Events is the feed [api.Events] across restarts of the server. It goes on
// after the last event that fn was given, so each comes once and in order.
func (d Dialer) Events(ctx context.Context, params api.EventsParams, fn func(api.Event) error) error {
	always := func() bool { return true }
	return d.repeat(ctx, always, func(conn *Conn) error {
		return api.Events.Each(ctx, conn, params, func(event api.Event) error {
			params.Snapshot = false
			params.Since = &event.Seq
			return fn(event)
		})
	})
}

// repeat runs use on a new connection, and again each time that it is lost.
func (d Dialer) repeat(ctx context.Context, allowed func() bool, use func(*Conn) error) error {
	for failures := 1; ; failures++ {
		conn, err := d()
		if err != nil {
			return err
		}
		began := time.Now()
		err = use(conn)
		_ = conn.Close()
		if api.CodeOf(err) != api.CodeDisconnected || !allowed() {
			return err
		}
		if time.Since(began) > healthyAfter {
			failures = 0
		}
		if failures == maxAttempts {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Duration(failures) * retryStep):
		}
	}
}
