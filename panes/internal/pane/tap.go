package pane

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
)

// What waits at most for a reader of a pane's exact output.
const (
	tapBytes  = 4 << 20
	tapFrames = 1024
)

var errOverflow = api.Errorf(api.CodeOverflow, "the mirror fell more than %d MiB or %d frames behind the agent", tapBytes>>20, tapFrames)

// tap keeps a pane's exact output for one reader, and never makes the pane wait for it.
type tap struct {
	frames chan []byte
	bytes  atomic.Int64
	// open ends when no more frames will come. Its cause may be errOverflow.
	open  context.Context
	close context.CancelCauseFunc
}

func newTap(terminal *engine.Terminal) *tap {
	t := &tap{frames: make(chan []byte, tapFrames)}
	t.open, t.close = context.WithCancelCause(context.Background())
	terminal.Tap(func(u engine.Update) {
		if len(u.Data) > 0 && !u.Snapshot && t.open.Err() == nil {
			t.add(u.Data)
		}
	})
	return t
}

func (t *tap) add(data []byte) {
	if t.bytes.Add(int64(len(data))) > tapBytes || len(t.frames) == tapFrames {
		t.close(errOverflow)
		return
	}
	t.frames <- slices.Clone(data)
}

func (t *tap) end() {
	if t != nil {
		t.close(nil)
	}
}

// each sends every frame, and returns once no more will come.
func (t *tap) each(ctx context.Context, send func([]byte) error) error {
	for t.open.Err() == nil || len(t.frames) > 0 {
		select {
		case frame := <-t.frames:
			t.bytes.Add(-int64(len(frame)))
			if err := send(frame); err != nil {
				return err
			}
		case <-t.open.Done():
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if cause := context.Cause(t.open); api.CodeOf(cause) == api.CodeOverflow {
		return cause
	}
	return nil
}

// Output sends the exact output of a pane that was opened with a tap.
func (p *Pane) Output(ctx context.Context, send func([]byte) error) error {
	if p.tap == nil {
		return api.Errorf(api.CodeRefused, "the exact output of pane %s was not kept; use `hailmux head`", p.ID)
	}
	return p.tap.each(ctx, send)
}
