package hosts

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/notice"
)

const (
	firstPause   = 250 * time.Millisecond
	longestPause = 30 * time.Second
)

// link keeps one host connected.
type link struct {
	set     *Set
	name    string
	host    config.Host
	life    context.Context
	stop    context.CancelFunc
	retry   chan struct{} // cuts a pause short
	changes notice.Watchers

	mu       sync.Mutex
	conn     *rpc.Conn // nil while it is down
	since    time.Time // up, or down
	version  string
	problem  string
	attempts int // that have come to an end, either way
	panes    []api.Pane
	shown    map[string]api.ShowParams
	mirrors  map[string]*mirror
}

func newLink(set *Set, name string, host config.Host, known []api.Pane) *link {
	l := &link{set: set, name: name, host: host, since: time.Now(), retry: make(chan struct{}, 1), mirrors: map[string]*mirror{}}
	l.life, l.stop = context.WithCancel(context.Background())
	l.panes = slices.DeleteFunc(slices.Clone(known), func(p api.Pane) bool { return string(p.Host) != name })
	return l
}

func (l *link) run() {
	defer l.changes.Notify() // for those who wait for the next connection
	for pause := firstPause; l.life.Err() == nil; pause = min(2*pause, longestPause) {
		began := time.Now()
		err := l.serve()
		l.update(func() {
			if l.conn != nil {
				l.conn, l.since = nil, time.Now()
			}
			if l.life.Err() == nil && l.problem == "" {
				slog.Warn("a host is out of reach", "host", l.name, "cause", err)
			}
			l.problem = err.Error()
			l.attempts++
		})
		if time.Since(began) > longestPause {
			pause = firstPause
		}
		l.pause(firstPause, nil) // however eager the callers, sshd is not hammered
		l.pause(pause-firstPause, l.retry)
	}
}

func (l *link) pause(period time.Duration, cutShort <-chan struct{}) {
	select {
	case <-time.After(period):
	case <-cutShort:
	case <-l.life.Done():
	}
}

// serve follows the host's panes and events for as long as one ssh lasts.
func (l *link) serve() error {
	far, err := Dial(l.life, l.set.dirs, l.name, l.host)
	if err != nil {
		return err
	}
	both, ctx := errgroup.WithContext(l.life)
	started := make(chan struct{})
	both.Go(func() error { return l.copyEvents(ctx, far.Conn, sync.OnceFunc(func() { close(started) })) })
	both.Go(func() error {
		// Nothing is done on the host until its events have a cursor, so none is missed.
		select {
		case <-started:
		case <-ctx.Done():
		}
		return ended(watchPanes.Each(ctx, far, api.Nothing{}, func(listed json.RawMessage) error {
			l.takePanes(far, l.localisePanes(listed))
			return nil
		}))
	})
	return far.Finish(both.Wait())
}

// ended makes an error of a feed that should have gone on.
func ended(err error) error {
	if err == nil {
		return api.Errorf(api.CodeDisconnected, "it stopped reporting")
	}
	return err
}

func (l *link) copyEvents(ctx context.Context, conn *rpc.Conn, started func()) error {
	params := api.EventsParams{Follow: true}
	if cursor, known := l.set.events.LastFrom(l.name); known {
		params.Since = &cursor
		started()
	} else {
		params.Snapshot = true
	}
	return ended(followEvents.Each(ctx, conn, params, func(raw json.RawMessage) error {
		defer started()
		switch event := readEvent(raw); {
		case event.Type == api.EventSnapshot:
			l.set.events.SetLastFrom(l.name, event.Seq)
		case event.Host == "": // its own hosts are its own affair
			event.Host, event.HostSeq = l.name, event.Seq
			if event.Pane != "" {
				event.Pane = api.NullString(l.qualify(string(event.Pane)))
			}
			l.set.events.Append(event)
		}
		return nil
	}))
}

func (l *link) takePanes(far *Far, panes []api.Pane) {
	l.update(func() {
		if l.panes = panes; l.conn == nil {
			l.conn, l.since, l.version, l.problem = far.Conn, time.Now(), far.Version, ""
			l.attempts++
		}
	})
}

func (l *link) update(change func()) {
	l.mu.Lock()
	change()
	l.fitMirrors()
	l.mu.Unlock()
	l.changes.Notify()
	l.set.changed()
}

func (l *link) describePanes() []api.Pane {
	l.mu.Lock()
	defer l.mu.Unlock()
	panes := slices.Clone(l.panes)
	for i := range panes {
		if l.conn == nil {
			panes[i].StaleSince = new(l.since)
		}
	}
	return panes
}

func (l *link) describePane(id string) (api.Pane, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.pane(id)
}

// pane needs l.mu.
func (l *link) pane(id string) (api.Pane, bool) {
	if i := slices.IndexFunc(l.panes, func(p api.Pane) bool { return p.ID == id }); i >= 0 {
		return l.panes[i], true
	}
	return api.Pane{}, false
}

func (l *link) describe() api.Host {
	l.mu.Lock()
	defer l.mu.Unlock()
	return api.Host{
		Name: l.name, SSH: l.host.SSH, Connected: l.conn != nil, Since: new(l.since),
		Version: api.NullString(l.version), Problem: api.NullString(l.problem),
	}
}

func (l *link) connection() (*rpc.Conn, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.conn == nil {
		return nil, api.Errorf(api.CodeHostDown, "%s is out of reach since %s: %s", l.name, l.since.Format(time.TimeOnly), cmp.Or(l.problem, "connecting"))
	}
	return l.conn, nil
}

// connectionAfter waits for the connection that follows a lost one.
func (l *link) connectionAfter(ctx context.Context, lost *rpc.Conn) (conn *rpc.Conn, err error) {
	waited := notice.Until(ctx, l.changes.Add, func() bool {
		conn, err = l.connection()
		return err == nil && conn != lost || err != nil && l.life.Err() != nil
	})
	return conn, cmp.Or(waited, err)
}

// reach is connection for a caller that can wait for one more attempt.
func (l *link) reach(ctx context.Context) (*rpc.Conn, error) {
	attempts := func() int {
		l.mu.Lock()
		defer l.mu.Unlock()
		return l.attempts
	}
	before := attempts()
	if conn, err := l.connection(); err == nil {
		return conn, nil
	}
	select {
	case l.retry <- struct{}{}:
	default:
	}
	if err := notice.Until(ctx, l.changes.Add, func() bool { return attempts() > before || l.life.Err() != nil }); err != nil {
		return nil, err
	}
	return l.connection()
}
