package history

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/notice"
)

func (f *follower) currentProgress() api.IndexProgress {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.progress
}

func (f *follower) takeReport(r report) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if r.Progress != nil {
		f.progress = *r.Progress
		f.news.Notify()
	}
	if r.NoRoom != nil && *r.NoRoom != f.noRoom {
		f.noRoom = *r.NoRoom
		f.news.Notify()
	}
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
	if f.subscribers > 0 {
		f.goLive()
	} else {
		f.unused.Reset(releaseDelay)
	}
}
