package history

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/notice"
	"github.com/hailmux/hailmux/vault"
)

const (
	// firstSweepDelay keeps the first sweep out of the server's start.
	firstSweepDelay = 500 * time.Millisecond
	// sweepLife is how long one sweep serves the keystrokes of a view.
	sweepLife = 2 * time.Second
	// echoTime is how long the views may take to ask again after they were told of a change.
	echoTime = time.Second

	// Copies are made keepDelayFactor times as long after a change as the last
	// copying took, within these bounds.
	minKeepDelay    = 2 * time.Second
	maxKeepDelay    = 5 * time.Minute
	keepDelayFactor = 50
)

// A follower keeps the server's vault up to date. It acts only after a change
// on disk or a query. A sweep is a look at all transcripts. The methods that a
// command's service calls accept nil.
type follower struct {
	service *Service
	wakeups chan struct{}
	indexer indexer
	news    notice.Watchers

	// Only Run touches these.
	watched *vault.Vault
	watcher *vault.Watcher

	mu      sync.Mutex
	pending work
	// needsKeep is set when a sync has seen transcripts, which may need copying.
	needsKeep bool
	// sweepAfterIndexer is set for a backlog, which a running indexer may have begun too early to see.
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
	files   []string
	sweep   bool
	backlog bool // there is too much to index in the server
}

func newFollower(s *Service) *follower {
	return &follower{service: s, wakeups: make(chan struct{}, 1)}
}

// Run follows the transcripts until ctx ends, and then closes the service.
func (s *Service) Run(ctx context.Context) {
	var panes sync.WaitGroup
	panes.Go(func() { s.followPanes(ctx) })
	s.follower.run(ctx)
	panes.Wait()
	s.follower.indexer.wait()
	s.follower.watcher.Close()
	_ = s.Close()
}

func (f *follower) run(ctx context.Context) {
	firstSweep := time.After(firstSweepDelay)
	keepDelay := minKeepDelay
	var keepDue <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-firstSweep:
			f.changed(nil)
		case <-f.wakeups:
			f.watchCurrentVault()
			f.doPending(ctx)
			if needed := f.takeNeedsKeep(); needed && keepDue == nil {
				keepDue = time.After(keepDelay)
			}
		case <-keepDue:
			if f.indexer.isRunning() {
				keepDue = time.After(keepDelay)
				continue
			}
			keepDue = nil
			took := f.keep(ctx)
			keepDelay = min(max(minKeepDelay, keepDelayFactor*took), maxKeepDelay)
		}
	}
}

// watchCurrentVault moves the watcher when the config has given the service another vault.
func (f *follower) watchCurrentVault() {
	current := f.service.Vault()
	if current == f.watched {
		return
	}
	f.watcher.Close()
	f.watched = current
	f.watcher = current.Watch(f.changed)
	f.changed(nil)
}

// changed asks Run to look at some transcripts, or with nil at all of them.
func (f *follower) changed(files []string) {
	if f == nil {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.pending.files = append(f.pending.files, files...)
	if files == nil {
		f.pending.sweep = true
	}
	f.wake()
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
	f.mu.Unlock()

	if todo.backlog {
		f.startIndexer(ctx)
	}
	if !todo.sweep && todo.files == nil {
		return
	}
	options := vault.SyncOptions{Watcher: f.watcher}
	if !todo.sweep {
		options.Files = todo.files
	}
	_, err := f.sync(ctx, options)
	f.recordOutcome(ctx, err)
}

func (f *follower) takeNeedsKeep() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	needed := f.needsKeep
	f.needsKeep = false
	return needed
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
		f.needsKeep = true
		f.wake()
	}
	hasSubscribers := f.subscribers > 0
	f.mu.Unlock()
	if hasSubscribers {
		f.announceIfChanged(ctx)
	}
	return progress, nil
}

// finishErasing fails no query, but has each show its failure.
func (f *follower) finishErasing(ctx context.Context) {
	err := f.service.finishErasing(ctx)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.unerased = ""
	if err != nil && ctx.Err() == nil {
		f.unerased = err.Error()
	}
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

func (f *follower) currentProgress() api.IndexProgress {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.progress
}

// keep updates the kept copies, and returns how long that takes.
func (f *follower) keep(ctx context.Context) time.Duration {
	began := time.Now()
	keeping, err := f.service.Vault().Keep(ctx, true)
	f.recordOutcome(ctx, err)
	if keeping.More {
		return f.startIndexer(ctx)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.noRoom = keeping.Warning
	return time.Since(began)
}

func (f *follower) startIndexer(ctx context.Context) (lastTook time.Duration) {
	done := func(err error) {
		f.recordOutcome(ctx, err)
		f.indexerEnded()
	}
	return f.indexer.start(ctx, f.service.Dirs.Binary(), f.indexerProgressed, done)
}

func (f *follower) indexerProgressed(progress api.IndexProgress) {
	f.mu.Lock()
	f.progress = progress
	f.mu.Unlock()
	f.announce()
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

// recordOutcome keeps the failure of work in the background for the next query to show.
func (f *follower) recordOutcome(ctx context.Context, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err == nil || ctx.Err() != nil {
		// A small sync that works does not show that the indexer would.
		if !f.indexer.failedRecently() {
			f.problem = ""
		}
		return
	}
	if f.problem != err.Error() {
		f.problem = err.Error()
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
	return slices.DeleteFunc([]string{f.problem, f.unerased, f.noRoom}, func(text string) bool { return text == "" })
}

// announceIfChanged tells the subscribers if the sessions differ from those
// that they were last told of, whichever process changed them.
func (f *follower) announceIfChanged(ctx context.Context) {
	revision, err := f.service.Vault().Revision(ctx)
	if err != nil {
		return
	}
	f.mu.Lock()
	changed := revision != f.revision
	f.revision = revision
	if changed {
		f.announced = time.Now()
	}
	f.mu.Unlock()
	if changed {
		f.announce()
	}
}

func (f *follower) announce() {
	if f != nil {
		f.news.Notify()
	}
}

// subscribe implements the feed [api.HistoryChanges].
func (f *follower) subscribe(ctx context.Context, _ api.Nothing, send func(api.IndexProgress) error) error {
	f.countSubscriber(1)
	defer f.countSubscriber(-1)
	return notice.Each(ctx, f.news.Add, func() error { return send(f.currentProgress()) })
}

func (f *follower) countSubscriber(delta int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.subscribers += delta
}
