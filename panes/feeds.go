package panes

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hailmux/hailmux/internal/notice"
	"github.com/hailmux/hailmux/internal/wire"
)

func (m *Manager) watch(ctx context.Context, _ wire.Nothing, send func([]wire.Pane) error) error {
	return notice.Each(ctx, m.Watch, func() error { return send(m.Panes()) })
}

func (m *Manager) sendEvents(ctx context.Context, params wire.EventsParams, send func(wire.Event) error) error {
	var cursor int64
	if params.Since != nil {
		cursor = *params.Since
	}
	if params.Snapshot {
		// The cursor first: a change may then be told twice, but never missed.
		cursor = m.events.Last()
		if err := send(wire.Event{Seq: cursor, Time: time.Now(), Type: wire.EventSnapshot, Panes: m.Panes()}); err != nil {
			return err
		}
	}
	return m.events.Read(ctx, cursor, params.Follow, send)
}

// follow ends without an error when the pane closes.
func (m *Manager) follow(ctx context.Context, ref wire.PaneRef, send func(wire.Update) error) error {
	p, err := m.find(ref.Pane)
	if err != nil {
		return err
	}
	follower := p.term.Follow()
	defer follower.Close()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(p.life, stop)()
	both, ctx := errgroup.WithContext(ctx)

	told := p.info.Load()
	next := func(info *wire.Pane) error {
		u, err := follower.Next(ctx)
		if err != nil {
			return err
		}
		return send(wire.Update{Reset: u.Snapshot, Cols: u.Cols, Rows: u.Rows, Data: u.Data, Pane: info})
	}
	if err := next(told); err != nil {
		return err
	}
	both.Go(func() error {
		return notice.Each(ctx, m.Watch, func() error {
			if info := p.info.Load(); info != told {
				told = info
				return send(wire.Update{Pane: info})
			}
			return nil
		})
	})
	both.Go(func() (err error) {
		for err == nil {
			err = next(nil)
		}
		return err
	})
	if err := both.Wait(); p.life.Err() == nil {
		return err
	}
	return nil
}
