package history

import (
	"context"
	"sync"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/memory"
	"github.com/hailmux/hailmux/internal/sys/notice"
	"github.com/hailmux/hailmux/vault"
)

const (
	// sweepLife is how long one sweep serves the keystrokes of a view.
	sweepLife = 2 * time.Second
	// echoTime is how long the views may take to ask again after they were told of a change.
	echoTime = time.Second
	// firstSweepTimeout is how long a view's first query waits for an index that is behind.
	firstSweepTimeout = 500 * time.Millisecond
	// releaseDelay is how long the index stays open after its last use.
	releaseDelay = 10 * time.Second
)

// A follower keeps the server's vault up to date. It acts only after a change
// on disk or a query. A sweep is a look at all transcripts.
//
// Most of the time nobody looks at history. The first change then only sets a
// time for the indexer, and the follower stops watching until that time. So the
// server has no index open, and does nothing for the lines that agents write.
// While a view is open, the follower is live: it indexes each change at once,
// and leaves only the copies and any large backlog to the indexer.
//
// The methods that a command's service calls accept nil.
type follower struct {
	service *Service
	wakeups chan struct{}
	indexer indexer
	news    notice.Watchers
	// unused fires releaseDelay after the last use of the index.
	unused *time.Timer

	// Only Run touches these.
	watched    *vault.Vault // nil while nothing is watched
	watcher    *vault.Watcher
	indexerDue <-chan time.Time // nil while no change waits for the indexer
	dueAt      time.Time

	mu      sync.Mutex
	pending work
	// firstSweep is nil unless the follower is live. It is closed once that has had a sweep.
	firstSweep chan struct{}
	// sweepAfterIndexer is set for what a running indexer may have begun too early to see.
	sweepAfterIndexer bool

	swept       time.Time
	announced   time.Time // when the subscribers were last told of a change
	progress    api.IndexProgress
	problem     string // the last failure of work in the background
	noRoom      string // the last warning of keeping copies
	unerased    string // why the last erasure is unfinished
	subscribers int
	revision    int // the vault's, as the subscribers know it
}

// work is what Run has yet to do.
type work struct {
	files []string
	sweep bool
	// copies is set when a sync has seen transcripts, which may need copying.
	copies bool
	// urgent cuts a long wait for the indexer short.
	urgent bool
	// backlog is set when there is too much to index in the server.
	backlog bool
}

func newFollower(s *Service) *follower {
	f := &follower{service: s, wakeups: make(chan struct{}, 1), unused: time.NewTimer(releaseDelay)}
	f.unused.Stop()
	return f
}

// Run follows the transcripts until ctx ends, and then closes the service.
func (s *Service) Run(ctx context.Context) {
	var panes sync.WaitGroup
	panes.Go(func() { s.followPanes(ctx) })
	s.follower.run(ctx)
	panes.Wait()
	s.follower.indexer.wait()
	s.follower.stopWatching()
	_ = s.Close()
}

func (f *follower) run(ctx context.Context) {
	f.scheduleIndexer(false) // Anything may have changed while no server ran.
	for {
		select {
		case <-ctx.Done():
			return
		case <-f.wakeups:
			f.doPending(ctx)
		case <-f.indexerDue:
			f.indexerDue = nil
			// The watches come first, so that they hear of whatever the indexer is too early for.
			if hasWork := f.resumeWatching(); hasWork {
				f.startIndexer(ctx)
			}
		case <-f.unused.C:
			f.release()
		}
	}
}

// request adds to what Run has to do.
func (f *follower) request(add func(*work)) {
	if f == nil {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	add(&f.pending)
	f.wake()
}

// changed asks Run to look at some transcripts, or with nil at all of them.
func (f *follower) changed(files []string) {
	f.request(func(w *work) {
		w.files = append(w.files, files...)
		w.sweep = w.sweep || files == nil
	})
}

func (f *follower) wake() {
	select {
	case f.wakeups <- struct{}{}:
	default:
	}
}

func (f *follower) doPending(ctx context.Context) {
	f.mu.Lock()
	todo := f.pending
	f.pending = work{}
	firstSweep := f.firstSweep
	f.mu.Unlock()

	hasChanges := todo.sweep || todo.files != nil
	isLive := firstSweep != nil
	switch {
	case hasChanges && isLive:
		f.indexChanges(ctx, todo)
		if !isClosed(firstSweep) {
			close(firstSweep)
		}
	case hasChanges:
		f.stopWatching()
	}
	leavesIndexing := hasChanges && !isLive
	if leavesIndexing || todo.copies && f.service.vaultSettings().KeepCopies {
		f.scheduleIndexer(todo.urgent)
	}
	if todo.backlog && !f.indexer.failedRecently() {
		f.startIndexer(ctx)
	}
}

func isClosed(c chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// indexChanges is what a live follower does.
func (f *follower) indexChanges(ctx context.Context, todo work) {
	isNewWatcher := f.watchCurrentVault()
	options := vault.SyncOptions{Watcher: f.watcher}
	if !todo.sweep && !isNewWatcher {
		options.Files = todo.files
	}
	_, err := f.sync(ctx, options)
	f.recordOutcome(ctx, err)
}

// watchCurrentVault makes a watcher if there is none, or if the config has
// given the service another vault. A new one has yet to be started.
func (f *follower) watchCurrentVault() (isNew bool) {
	current := f.service.Vault()
	if current == f.watched {
		return false
	}
	f.watcher.Close()
	f.watched = current
	f.watcher = current.Watch(f.changed)
	return true
}

func (f *follower) stopWatching() {
	f.watcher.Close()
	f.watcher = nil
	f.watched = nil
}

// resumeWatching returns false if there is no history at all.
func (f *follower) resumeWatching() (hasWork bool) {
	if isNew := f.watchCurrentVault(); !isNew {
		return true
	}
	hasTranscripts := f.watcher.Start()
	return hasTranscripts || f.watched.HasStored()
}

// scheduleIndexer sets a time for the indexer, unless one is set that will do.
func (f *follower) scheduleIndexer(urgent bool) {
	isTooLate := urgent && time.Until(f.dueAt) > firstDelay
	if f.indexerDue != nil && !isTooLate {
		return
	}
	delay := f.indexer.nextDelay(urgent)
	f.dueAt = time.Now().Add(delay)
	f.indexerDue = time.After(delay)
}

func (f *follower) startIndexer(ctx context.Context) {
	r := run{binary: f.service.Dirs.Binary(), settings: f.service.vaultSettings(), report: f.takeReport}
	r.done = func(err error) {
		f.recordOutcome(ctx, err)
		f.indexerEnded()
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if started := f.indexer.start(ctx, r); !started {
		f.sweepAfterIndexer = true
	}
}

func (f *follower) indexerEnded() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.sweepAfterIndexer {
		f.sweepAfterIndexer = false
		f.pending.sweep = true
		f.wake()
	}
}

// sync does what can be done quickly, and leaves the rest to the indexer.
func (f *follower) sync(ctx context.Context, options vault.SyncOptions) (api.IndexProgress, error) {
	options.Quick = true
	progress, err := f.service.Vault().Sync(ctx, options)
	if err != nil {
		return progress, err
	}
	if options.Files == nil {
		f.finishErasing(ctx)
	}
	f.mu.Lock()
	if options.Files == nil {
		f.progress = progress
		f.swept = time.Now()
	}
	if progress.Done < progress.Total {
		f.pending.backlog = true
		f.sweepAfterIndexer = true
	}
	if progress.Total > 0 {
		f.pending.copies = true
		f.wake()
	}
	hasSubscribers := f.subscribers > 0
	f.mu.Unlock()
	if hasSubscribers {
		f.announceIfChanged(ctx)
	}
	return progress, nil
}

// goLive has each change indexed at once, until the index is released. It
// returns a channel that is closed once the index has caught up. It needs f.mu.
func (f *follower) goLive() chan struct{} {
	if f.firstSweep == nil {
		f.firstSweep = make(chan struct{})
		f.swept = time.Now()
		f.pending.sweep = true
		f.wake()
	}
	return f.firstSweep
}

// serveView readies the index for a view's query, and reports whether it has caught up.
func (f *follower) serveView(ctx context.Context, isKeystroke bool) bool {
	f.unused.Reset(releaseDelay)
	f.mu.Lock()
	firstSweep := f.goLive()
	f.mu.Unlock()
	f.sweepIfStale(isKeystroke)
	if isClosed(firstSweep) {
		return true
	}
	select {
	case <-firstSweep:
		return true
	case <-ctx.Done():
	case <-time.After(firstSweepTimeout):
	}
	return false
}

// sweepIfStale has a sweep made if the last one is old, and does not wait for it.
// A view that only asks again after a change needs none, or each line of a live
// session would cost a look at all the others. A keystroke always counts.
func (f *follower) sweepIfStale(isKeystroke bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	isEcho := !isKeystroke && time.Since(f.announced) < echoTime
	if !isEcho && time.Since(f.swept) > sweepLife {
		f.swept = time.Now()
		f.pending.sweep = true
		f.wake()
	}
}

// release closes the index and gives its memory back, unless a view is open.
func (f *follower) release() {
	f.mu.Lock()
	if f.subscribers > 0 {
		f.mu.Unlock()
		return
	}
	f.firstSweep = nil
	f.mu.Unlock()
	_ = f.service.Close() // Every write was committed.
	memory.Shed()
}
