package panes

import (
	"context"
	"reflect"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/notice"
	"github.com/hailmux/hailmux/panes/internal/pane"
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
		// The cursor comes first. A change may then be told twice, but never missed.
		cursor = m.shared.Events.Last()
		if err := send(api.Event{Seq: cursor, Time: time.Now(), Type: api.EventSnapshot, Panes: m.Panes()}); err != nil {
			return err
		}
	}
	return m.shared.Events.Read(ctx, cursor, params.Follow, send)
}

func (m *Manager) output(ctx context.Context, ref api.PaneRef, send func([]byte) error) error {
	p, err := m.find(ref.Pane)
	if err != nil {
		return err
	}
	return p.Output(ctx, send)
}

// follow sends a pane's screen and its description, and ends without an error when the pane closes.
func (m *Manager) follow(ctx context.Context, ref api.PaneRef, send func(api.Update) error) error {
	p, err := m.find(ref.Pane)
	if err != nil {
		return err
	}
	defer p.AddViewer()()
	follower := p.Terminal.Follow()
	defer follower.Close()
	ctx, stop := context.WithCancel(ctx)
	defer context.AfterFunc(p.Active(), stop)()
	var describing errgroup.Group
	defer func() { _ = describing.Wait() }() // it fails only when this feed does too
	defer stop()

	// The screen is sent on the call's own goroutine, where a panic in the emulator fails only the call.
	sendScreen := func(info *api.Pane) error {
		u, err := follower.Next(ctx)
		if err != nil {
			return err
		}
		return send(api.Update{Reset: u.Snapshot, Cols: u.Cols, Rows: u.Rows, Data: u.Data, Pane: info})
	}
	first := p.Snapshot().Info
	if err = sendScreen(&first); err == nil {
		describing.Go(func() error { return m.sendDescriptions(ctx, p, first, send) })
	}
	for err == nil {
		err = sendScreen(nil)
	}
	switch gone := context.Cause(p.Active()); {
	case api.CodeOf(gone) == api.CodeNotFound:
		return nil
	case gone != nil:
		return gone
	}
	return err
}

func (m *Manager) sendDescriptions(ctx context.Context, p *pane.Pane, told api.Pane, send func(api.Update) error) error {
	return notice.Each(ctx, m.Watch, func() error {
		info := p.Snapshot().Info
		if reflect.DeepEqual(info, told) {
			return nil
		}
		told = info
		return send(api.Update{Pane: &info})
	})
}
