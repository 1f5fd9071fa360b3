package panes

import (
	"context"
	"sync"
	"time"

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
	defer context.AfterFunc(p.life, stop)()

	told := p.info.Load()
	next := func(info *wire.Pane) error {
		u, err := follower.Next(ctx)
		if err != nil {
			return err
		}
		return send(wire.Update{Reset: u.Snapshot, Cols: u.Cols, Rows: u.Rows, Data: u.Data, Pane: info})
	}
	err = next(told)
	var describing sync.WaitGroup
	defer describing.Wait()
	defer stop()
	if err == nil {
		describing.Go(func() { p.sendDescriptions(ctx, told, send) })
	}
	for err == nil { // on the call's own goroutine, where a panic in the emulator fails only the call
		err = next(nil)
	}
	if p.life.Err() != nil {
		return nil
	}
	return err
}

func (p *pane) sendDescriptions(ctx context.Context, told *wire.Pane, send func(wire.Update) error) {
	_ = notice.Each(ctx, p.m.Watch, func() error { // a caller that has gone ends ctx too
		if info := p.info.Load(); info != told {
			told = info
			return send(wire.Update{Pane: info})
		}
		return nil
	})
}
