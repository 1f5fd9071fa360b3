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

// The pause before the next attempt to connect doubles from the first to the longest.
const (
	firstPause   = 250 * time.Millisecond
	longestPause = 30 * time.Second
)

// link keeps one host connected.
type link struct {
	set  *Set
	name string
	host config.Host

	ctx      context.Context // ends when the host leaves the config
	stop     context.CancelFunc
	retryNow chan struct{} // cuts a pause short
	changes  notice.Watchers

	mu       sync.Mutex
	conn     *rpc.Conn // nil while it is down
	since    time.Time // when it came up, or went down
	version  string
	problem  string
	attempts int // that have come to an end, either way
	panes    []api.Pane
	shown    map[string]api.ShowParams
	mirrors  map[string]*mirror
}

func newLink(set *Set, name string, host config.Host, known []api.Pane) *link {
	l := &link{set: set, name: name, host: host, since: time.Now(), retryNow: make(chan struct{}, 1), mirrors: map[string]*mirror{}}
	l.ctx, l.stop = context.WithCancel(context.Background())
	for _, p := range known {
		if string(p.Host) == name {
			l.panes = append(l.panes, p)
		}
	}
	return l
}

func (l *link) isStopped() bool { return l.ctx.Err() != nil }

// run connects again and again, until the link is stopped.
func (l *link) run() {
	defer l.changes.Notify() // Those who wait for the next connection learn that none will come.
	pause := firstPause
	for !l.isStopped() {
		began := time.Now()
		err := l.serve()
		l.markDown(err)
		if time.Since(began) > longestPause {
			pause = firstPause
		}
		// Nobody can cut the first part short, so eager callers do not hammer sshd.
		l.sleep(firstPause, nil)
		l.sleep(pause-firstPause, l.retryNow)
		pause = min(2*pause, longestPause)
	}
}

func (l *link) sleep(period time.Duration, cutShort <-chan struct{}) {
	select {
	case <-time.After(period):
	case <-cutShort:
	case <-l.ctx.Done():
	}
}

// serve follows the host's panes and events for as long as one ssh lasts, and says why that ended.
func (l *link) serve() error {
	remote, err := Dial(l.ctx, l.set.dirs, l.name, l.host)
	if err != nil {
		return err
	}
	feeds, ctx := errgroup.WithContext(l.ctx)
	hasCursor := make(chan struct{})
	feeds.Go(func() error {
		return l.copyEvents(ctx, remote, sync.OnceFunc(func() { close(hasCursor) }))
	})
	feeds.Go(func() error {
		// Nothing is done on the host until its events have a cursor, so none is missed.
		select {
		case <-hasCursor:
			return l.copyPanes(ctx, remote)
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	err = feeds.Wait()
	remote.Disconnect()
	return remote.failure(err)
}

// errFeedEnded is the error for a feed that should have gone on.
var errFeedEnded = api.Errorf(api.CodeDisconnected, "it stopped reporting")

func (l *link) copyPanes(ctx context.Context, remote *Remote) error {
	err := watchPanes.Each(ctx, remote, api.Nothing{}, func(listed json.RawMessage) error {
		l.markUp(remote, l.localisePanes(listed))
		return nil
	})
	return cmp.Or(err, errFeedEnded)
}

func (l *link) copyEvents(ctx context.Context, remote *Remote, gotCursor func()) error {
	params := api.EventsParams{Follow: true}
	if cursor, known := l.set.events.LastFrom(l.name); known {
		params.Since = &cursor
		gotCursor()
	} else {
		params.Snapshot = true
	}
	err := followEvents.Each(ctx, remote, params, func(raw json.RawMessage) error {
		l.copyEvent(readEvent(raw))
		gotCursor()
		return nil
	})
	return cmp.Or(err, errFeedEnded)
}

func (l *link) copyEvent(event api.Event) {
	if event.Type == api.EventSnapshot {
		l.set.events.SetLastFrom(l.name, event.Seq)
		return
	}
	if event.Host != "" {
		return // The hosts of a host are not shown.
	}
	event.Host = l.name
	event.HostSeq = event.Seq
	if event.Pane != "" {
		event.Pane = api.NullString(l.qualify(string(event.Pane)))
	}
	if event.Item != "" {
		event.Item = l.qualify(event.Item)
	}
	l.set.events.Append(event)
}

// markUp takes a list of the host's panes. The first one completes the connection.
func (l *link) markUp(remote *Remote, panes []api.Pane) {
	l.update(func() {
		l.panes = panes
		if l.conn != nil {
			return
		}
		l.conn = remote.Conn
		l.since = time.Now()
		l.version = remote.Version
		l.problem = ""
		l.attempts++
	})
}

func (l *link) markDown(cause error) {
	l.update(func() {
		if l.conn != nil {
			l.conn = nil
			l.since = time.Now()
		}
		if l.problem == "" && !l.isStopped() {
			slog.Warn("a host is out of reach", "host", l.name, "cause", cause)
		}
		l.problem = cause.Error()
		l.attempts++
	})
}

// update makes a change under the lock, and then tells everyone who watches.
func (l *link) update(change func()) {
	l.mu.Lock()
	change()
	l.updateMirrors()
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

// connection fails at once while the link is down.
func (l *link) connection() (*rpc.Conn, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.conn == nil {
		return nil, api.Errorf(api.CodeHostDown, "%s is out of reach since %s: %s", l.name, l.since.Format(time.TimeOnly), cmp.Or(l.problem, "connecting"))
	}
	return l.conn, nil
}

// connectionAfter waits for the connection that follows a lost one.
func (l *link) connectionAfter(ctx context.Context, lost *rpc.Conn) (*rpc.Conn, error) {
	err := notice.Until(ctx, l.changes.Add, func() bool {
		conn, err := l.connection()
		if err != nil {
			return l.isStopped()
		}
		return conn != lost
	})
	if err != nil {
		return nil, err
	}
	return l.connection()
}

// reach is connection for a caller that can wait for one more attempt.
func (l *link) reach(ctx context.Context) (*rpc.Conn, error) {
	before := l.attemptCount()
	if conn, err := l.connection(); err == nil {
		return conn, nil
	}
	select {
	case l.retryNow <- struct{}{}:
	default:
	}
	err := notice.Until(ctx, l.changes.Add, func() bool { return l.attemptCount() > before || l.isStopped() })
	if err != nil {
		return nil, err
	}
	return l.connection()
}

func (l *link) attemptCount() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.attempts
}
