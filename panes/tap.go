package panes

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/notice"
)

// What waits at most for a reader of a pane's exact output.
const (
	tapBytes  = 4 << 20
	tapFrames = 1024
)

// tap keeps a pane's exact output for one reader, and never makes the pane wait for it.
type tap struct {
	changes notice.Watchers

	mu         sync.Mutex
	frames     [][]byte
	bytes      int
	ended      bool
	overflowed bool
}

func newTap(term *engine.Terminal) *tap {
	t := &tap{}
	term.Tap(func(u engine.Update) {
		if len(u.Data) > 0 && !u.Snapshot {
			t.add(u.Data)
		}
	})
	return t
}

func (t *tap) add(data []byte) {
	defer t.changes.Notify()
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.ended:
	case t.bytes+len(data) > tapBytes || len(t.frames) == tapFrames:
		t.ended, t.overflowed = true, true
	default:
		t.frames, t.bytes = append(t.frames, slices.Clone(data)), t.bytes+len(data)
	}
}

func (t *tap) end() {
	if t != nil {
		t.mu.Lock()
		t.ended = true
		t.mu.Unlock()
		t.changes.Notify()
	}
}

// take returns the oldest frame. With none, it returns io.EOF or an overflow once no more will come.
func (t *tap) take() (frame []byte, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case len(t.frames) > 0:
		frame, t.frames, t.bytes = t.frames[0], t.frames[1:], t.bytes-len(t.frames[0])
	case t.overflowed:
		err = api.Errorf(api.CodeOverflow, "the mirror fell more than %d MiB or %d frames behind the agent", tapBytes>>20, tapFrames)
	case t.ended:
		err = io.EOF
	}
	return frame, err
}

func (m *Manager) output(ctx context.Context, ref api.PaneRef, send func([]byte) error) error {
	p, err := m.find(ref.Pane)
	if err != nil {
		return err
	}
	if p.tap == nil {
		return api.Errorf(api.CodeRefused, "the exact output of pane %s was not kept; use `hailmux head`", p.id)
	}
	err = notice.Each(ctx, p.tap.changes.Add, func() error {
		for {
			frame, err := p.tap.take()
			if frame == nil {
				return err
			}
			if err := send(frame); err != nil {
				return err
			}
		}
	})
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
