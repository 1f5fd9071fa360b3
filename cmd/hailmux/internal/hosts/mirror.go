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

// mirror is a local terminal that follows a far one. It lasts as long as the far pane.
type mirror struct {
	link *link
	id   string
	term *engine.Terminal
	// stream is nil unless the pane is on show and the link is up.
	stream atomic.Pointer[stream]
}

// stream is one spell of following. What it queues only ever goes to its own connection.
type stream struct {
	conn *rpc.Conn
	stop context.CancelFunc
	out  chan func() error
	told api.ShowParams
}

func (l *link) mirrorOf(id string) *mirror {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.mirror(id)
}

// mirror needs l.mu.
func (l *link) mirror(id string) *mirror {
	if p, found := l.pane(id); found && l.mirrors[id] == nil {
		m := &mirror{link: l, id: id, term: engine.New(p.Cols, p.Rows, l.set.config.Get().Scrollback)}
		m.term.Connect(m, nil)
		l.mirrors[id] = m
	}
	return l.mirrors[id]
}

func (l *link) show(shown map[string]api.ShowParams) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.shown = shown
	l.fitMirrors()
}

// fitMirrors follows exactly the panes that are on show. It needs l.mu.
func (l *link) fitMirrors() {
	for id := range l.shown {
		l.mirror(id)
	}
	for id, m := range l.mirrors {
		p, exists := l.pane(id)
		how, shown := l.shown[id]
		if s := m.stream.Load(); s != nil && (!exists || !shown || s.conn != l.conn) {
			s.stop()
			m.stream.Store(nil)
		}
		if !exists {
			delete(l.mirrors, id)
		} else if shown && l.conn != nil {
			how.Pane = l.farRef(id)
			m.show(l.conn, how, p.Unseen)
		}
	}
}

func (m *mirror) show(conn *rpc.Conn, how api.ShowParams, unseen bool) {
	s := m.stream.Load()
	if s == nil {
		s = m.follow(conn, how.Pane)
		m.stream.Store(s)
	}
	if how != s.told || unseen && how.Focused {
		s.told = how
		_ = s.send(func() error { return rpc.Notify(conn, api.Show, how) })
	}
}

func (m *mirror) follow(conn *rpc.Conn, farID string) *stream {
	ctx, stop := context.WithCancel(m.link.life)
	s := &stream{conn: conn, stop: stop, out: make(chan func() error, maxWaitingInput)}
	go func() {
		_ = api.Follow.Each(ctx, conn, api.PaneRef{Pane: farID}, func(u api.Update) error {
			if ctx.Err() == nil {
				m.term.Apply(engine.Update{Snapshot: u.Reset, Cols: u.Cols, Rows: u.Rows, Data: u.Data})
			}
			return ctx.Err()
		})
	}()
	go func() {
		for {
			select {
			case send := <-s.out:
				_ = send() // the link reports its own end
			case <-ctx.Done():
				if len(s.out) == 0 { // keys that came just before the pane was hidden still count
					return
				}
			}
		}
	}()
	return s
}

func (s *stream) send(write func() error) error {
	select {
	case s.out <- write:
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
	return len(data), s.send(func() (err error) {
		for chunk := range slices.Chunk(owned, inputChunk) {
			err = errors.Join(err, rpc.Notify(s.conn, api.Write, api.WriteParams{Pane: m.link.farRef(m.id), Data: chunk}))
		}
		return err
	})
}
