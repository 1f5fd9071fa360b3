package panes

import (
	"context"
	"sync"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/notice"
)

func (m *Manager) watch(ctx context.Context, _ api.Nothing, send func([]api.Pane) error) error {
	return notice.Each(ctx, m.Watch, func() error { return send(m.Panes()) })
}

func (m *Manager) sendEvents(ctx context.Context, params api.EventsParams, send func(api.Event) error) error {
	var cursor int64
	if params.Since != nil {
		cursor = *params.Since
	}
	if params.Snapshot {
		// The cursor first: a change may then be told twice, but never missed.
		cursor = m.events.Last()
		if err := send(api.Event{Seq: cursor, Time: time.Now(), Type: api.EventSnapshot, Panes: m.Panes()}); err != nil {
			return err
		}
	}
	return m.events.Read(ctx, cursor, params.Follow, send)
}

// follow ends without an error when the pane closes.
func (m *Manager) follow(ctx context.Context, ref api.PaneRef, send func(api.Update) error) error {
	p, err := m.find(ref.Pane)
	if err != nil {
		return err
	}
	follower := p.term.Follow()
	defer follower.Close()
	ctx, stop := context.WithCancel(ctx)
	defer context.AfterFunc(p.life, stop)()

	told := p.info.Load()
	next := func(info *api.Pane) error {
		u, err := follower.Next(ctx)
		if err != nil {
			return err
		}
		return send(api.Update{Reset: u.Snapshot, Cols: u.Cols, Rows: u.Rows, Data: u.Data, Pane: info})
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

func (p *pane) sendDescriptions(ctx context.Context, told *api.Pane, send func(api.Update) error) {
	_ = notice.Each(ctx, p.m.Watch, func() error { // a caller that has gone ends ctx too
		if info := p.info.Load(); info != told {
			told = info
			return send(api.Update{Pane: info})
		}
		return nil
	})
}
