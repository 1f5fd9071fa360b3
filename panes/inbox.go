package panes

import (
	"context"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/inbox"
)

func (m *Manager) listInbox(_ context.Context, params api.InboxParams) ([]api.Item, error) {
	if params.All {
		return inbox.All(m.Panes(), time.Now()), nil
	}
	return inbox.Waiting(m.Panes(), time.Now()), nil
}

// dealingWithTurn has a step of a landing take the finished turn out of the inbox.
func dealingWithTurn[P, R any](step func(*lander, context.Context, P) (R, error)) func(*lander, context.Context, P) (R, error) {
	return func(l *lander, ctx context.Context, params P) (result R, err error) {
		err = l.pane.DealWithTurn(func() (err error) {
			result, err = step(l, ctx, params)
			return err
		})
		return result, err
	}
}
