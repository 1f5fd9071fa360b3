package history

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/notice"
	"github.com/hailmux/hailmux/vault"
)

const (
	// warmUp keeps the first sweep out of the server's start.
	warmUp = 500 * time.Millisecond
	// sweepLife is how long one sweep serves the keystrokes of a view.
	sweepLife = 2 * time.Second
	// Copies are made this long after a change, or keepRest times as long as
	// the last copying took, up to keepLatest.
	keepSoonest, keepLatest = 2 * time.Second, 5 * time.Minute
	keepRest                = 50
)

// A follower keeps the server's vault up to date. It acts only after a change
// on disk or a query. The methods that a command's service calls accept nil.
type follower struct {
	service *Service
	wake    chan struct{}
	indexer indexer
	news    notice.Watchers

	mu sync.Mutex
	// What Run has yet to do.
	files          []string
	sweep, backlog bool
	unkept         bool // a sync has seen transcripts, which may need copying
	// missed asks for a sweep when the indexer ends: it may have begun too early for a backlog.
	missed bool

	swept       time.Time
	progress    api.IndexProgress
	trouble     string
	subscribers int
	revision    int
}

func newFollower(s *Service) *follower {
	return &follower{service: s, wake: make(chan struct{}, 1)}
}

// Run follows the transcripts until ctx ends.
func (s *Service) Run(ctx context.Context) {
	f := s.follower
	var watching *vault.Vault
	var watcher *vault.Watcher
	defer func() { _, _ = watcher.Close(), s.Close() }()
	defer f.indexer.wait()
	var panes sync.WaitGroup
	panes.Go(func() { s.followPanes(ctx) })
	defer panes.Wait()

	start, rest := time.After(warmUp), keepSoonest
	var keep <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-start:
			f.changed(nil)
		case <-keep:
			if keep = nil; f.indexer.running() {
				keep = time.After(rest)
			} else {
				rest = min(max(keepSoonest, keepRest*f.keep(ctx)), keepLatest)
			}
		case <-f.wake:
			if v := s.Vault(); v != watching {
				_ = watcher.Close()
				var err error
				if watcher, err = v.Watch(f.changed); err != nil {
					slog.Warn("transcripts are not watched; history catches up when it is asked", "err", err)
				}
				watching = v
				f.changed(nil)
			}
			if f.step(ctx, watcher) && keep == nil {
				keep = time.After(rest)
			}
		}
	}
}

// changed asks Run to look at some transcripts, or with nil at all of them.
func (f *follower) changed(files []string) {
	if f == nil {
		return
	}
	f.mu.Lock()
	f.files, f.sweep = append(f.files, files...), f.sweep || files == nil
	f.mu.Unlock()
	nudge(f.wake)
}

func nudge(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// step does what was asked for, and reports whether there are transcripts to keep.
func (f *follower) step(ctx context.Context, watcher *vault.Watcher) (unkept bool) {
	f.mu.Lock()
	files, sweep, backlog := f.files, f.sweep, f.backlog
	f.files, f.sweep, f.backlog = nil, false, false
	f.mu.Unlock()
	if backlog {
		f.startIndexer(ctx)
	}
	if sweep {
		files = nil
	}
	if sweep || files != nil {
		_, err := f.sync(ctx, vault.SyncOptions{Files: files, Watcher: watcher})
		f.report(ctx, err)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	unkept, f.unkept = f.unkept, false
	return unkept
}

// sync does what can be done quickly, and leaves the rest to the indexer.
func (f *follower) sync(ctx context.Context, o vault.SyncOptions) (api.IndexProgress, error) {
	o.Quick = true
	progress, err := f.service.Vault().Sync(ctx, o)
	if err != nil {
		return progress, err
	}
	f.mu.Lock()
	if o.Files == nil {
		f.progress, f.swept = progress, time.Now()
	}
	if progress.Done < progress.Total {
		f.backlog, f.missed = true, true
	}
	if progress.Total > 0 {
		f.unkept = true
		nudge(f.wake)
	}
	watched := f.subscribers > 0
	f.mu.Unlock()
	if watched {
		f.announceNews(ctx)
	}
	return progress, nil
}

// glance returns the progress at once, and has a sweep made if the last one is old.
func (f *follower) glance() api.IndexProgress {
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Since(f.swept) > sweepLife {
		f.swept, f.sweep = time.Now(), true
		nudge(f.wake)
	}
	return f.progress
}

// keep updates the kept copies, and returns what that costs.
func (f *follower) keep(ctx context.Context) time.Duration {
	began := time.Now()
	more, err := f.service.Vault().Keep(ctx, true)
	if f.report(ctx, err); more {
		return f.startIndexer(ctx)
	}
	return time.Since(began)
}

func (f *follower) startIndexer(ctx context.Context) (lastTook time.Duration) {
	return f.indexer.start(ctx, f.service.Dirs.Binary(), func(progress api.IndexProgress) {
		f.mu.Lock()
		f.progress = progress
		f.mu.Unlock()
		f.announce()
	}, func(err error) {
		f.report(ctx, err)
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.sweep = f.sweep || f.missed; f.sweep {
			f.missed = false
			nudge(f.wake)
		}
	})
}

// report keeps the outcome of background work for the next query to show.
func (f *follower) report(ctx context.Context, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err == nil || ctx.Err() != nil {
		if !f.indexer.resting() {
			f.trouble = ""
		}
	} else if f.trouble != err.Error() {
		f.trouble = err.Error()
		slog.Warn("history", "err", err)
		f.news.Notify()
	}
}

func (f *follower) warnings() []string {
	if f == nil {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.trouble == "" {
		return nil
	}
	return []string{f.trouble}
}

// announceNews tells the subscribers if the sessions differ from those that
// they were last told of, whichever process changed them.
func (f *follower) announceNews(ctx context.Context) {
	revision, err := f.service.Vault().Revision(ctx)
	f.mu.Lock()
	news := err == nil && revision != f.revision
	f.revision = revision
	f.mu.Unlock()
	if news {
		f.announce()
	}
}

func (f *follower) announce() {
	if f != nil {
		f.news.Notify()
	}
}

// subscribe implements the feed [Changes].
func (f *follower) subscribe(ctx context.Context, _ api.Nothing, send func(api.IndexProgress) error) error {
	count := func(n int) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.subscribers += n
	}
	count(1)
	defer count(-1)
	return notice.Each(ctx, f.news.Add, func() error {
		f.mu.Lock()
		progress := f.progress
		f.mu.Unlock()
		return send(progress)
	})
}
