package rpc

import (
	"context"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// Retry runs use on a connection from dial, and again on a new one whenever
// the link is lost, as it is when the server restarts. use must be safe to repeat.
func Retry(ctx context.Context, dial func() (*Conn, error), use func(*Conn) error) error {
	const pause, patience = 50 * time.Millisecond, 20
	for failures := 1; ; failures++ {
		conn, err := dial()
		if err != nil {
			return err
		}
		began := time.Now()
		err = use(conn)
		_ = conn.Close()
		if time.Since(began) > time.Second {
			failures = 0
		}
		if api.CodeOf(err) != api.CodeDisconnected || failures == patience {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Duration(failures) * pause):
		}
	}
}

// CallAgain is [api.Method.Call] under [Retry].
func CallAgain[P, R any](ctx context.Context, dial func() (*Conn, error), m api.Method[P, R], params P) (result R, err error) {
	err = Retry(ctx, dial, func(conn *Conn) error {
		result, err = m.Call(ctx, conn, params)
		return err
	})
	return result, err
}
