package hosts

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
)

const (
	maxWaitingInput = 4096 // writes, behind a slow link
	inputChunk      = 8 << 20
)

var errSlowLink = errors.New("the link is too slow to take more input")

// mirror is a local terminal that follows a remote one. It lasts as long as the remote pane.
type mirror struct {
	link *link
	id   string
	term *engine.Terminal
	// stream is nil unless the pane is on show and the link is up.
	stream atomic.Pointer[stream]
}

// stream is one spell of following. What it queues only ever goes to its own
// connection, so input is never delivered after a reconnect.
type stream struct {
	conn   *rpc.Conn
	stop   context.CancelFunc
	writes chan func()
	told   api.ShowParams // how the host last heard that the pane is shown
}

func (l *link) mirrorOf(id string) *mirror {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ensureMirror(id)
	return l.mirrors[id]
}

// ensureMirror gives a pane its mirror, if the pane exists. It needs l.mu.
func (l *link) ensureMirror(id string) {
	p, exists := l.pane(id)
	if !exists || l.mirrors[id] != nil {
		return
	}
	m := &mirror{link: l, id: id, term: engine.New(p.Cols, p.Rows, l.set.config.Get().Scrollback)}
	m.term.Connect(m, nil)
	l.mirrors[id] = m
}

func (l *link) show(shown map[string]api.ShowParams) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.shown = shown
	l.updateMirrors()
}

// updateMirrors follows exactly the panes that are on show. It needs l.mu.
func (l *link) updateMirrors() {
	for id := range l.shown {
		l.ensureMirror(id)
	}
	for id, m := range l.mirrors {
		p, exists := l.pane(id)
		how, shown := l.shown[id]
		switch {
		case !exists:
			m.stopFollowing()
			delete(l.mirrors, id)
		case !shown || l.conn == nil:
			m.stopFollowing()
		default:
			how.Pane = l.remoteRef(id)
			m.show(l.conn, how, p.Unseen)
		}
	}
}

func (m *mirror) stopFollowing() {
	if s := m.stream.Swap(nil); s != nil {
		s.stop()
	}
}

func (m *mirror) show(conn *rpc.Conn, how api.ShowParams, unseen bool) {
	s := m.stream.Load()
	if s == nil || s.conn != conn {
		m.stopFollowing()
		s = m.follow(conn, how.Pane)
		m.stream.Store(s)
	}
	// Showing a pane with the focus is also what marks it as seen.
	if how != s.told || (unseen && how.Focused) {
		s.told = how
		_ = s.enqueue(func() { _ = rpc.Notify(conn, api.Show, how) })
	}
}

// follow starts a stream. Its calls report no failure, since the link reports its own end.
func (m *mirror) follow(conn *rpc.Conn, remoteID string) *stream {
	ctx, stop := context.WithCancel(m.link.ctx)
	s := &stream{conn: conn, stop: stop, writes: make(chan func(), maxWaitingInput)}
	go s.sendWrites(ctx)
	go func() {
		_ = api.Follow.Each(ctx, checked{conn}, api.PaneRef{Pane: remoteID}, func(u api.Update) error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			m.term.Apply(engine.Update{Snapshot: u.Reset, Cols: u.Cols, Rows: u.Rows, Data: u.Data})
			return nil
		})
	}()
	return s
}

func (s *stream) sendWrites(ctx context.Context) {
	for {
		select {
		case write := <-s.writes:
			write()
		case <-ctx.Done():
			// Keys that came just before the pane was hidden still count.
			if len(s.writes) == 0 {
				return
			}
		}
	}
}

func (s *stream) enqueue(write func()) error {
	select {
	case s.writes <- write:
		return nil
	default:
		return errSlowLink
	}
}

// Write passes encoded input on without blocking, or refuses it while the link is down.
func (m *mirror) Write(data []byte) (int, error) {
	s := m.stream.Load()
	if s == nil {
		return 0, api.Errorf(api.CodeHostDown, "%s is out of reach, so that was not sent", m.link.name)
	}
	owned := slices.Clone(data)
	err := s.enqueue(func() {
		for chunk := range slices.Chunk(owned, inputChunk) {
			_ = rpc.Notify(s.conn, api.Write, api.WriteParams{Pane: m.link.remoteRef(m.id), Data: chunk})
		}
	})
	return len(data), err
}
