package watch

import (
	"context"
	"time"
)

// maxSettles keeps changes that never pause from putting a look off for good.
const maxSettles = 10

// Follow calls look now, and again after each change, until ctx ends. Look names
// its paths to the watcher and then reads them. The next call waits until
// nothing has changed for the settle time.
//
// Hints says when else to look. That is for a system that has run out of
// watches, where it is the only way to hear of anything.
func Follow(ctx context.Context, settle time.Duration, hints func(hint func()) (stop func()), look func(*Watcher)) {
	changed := make(chan struct{}, 1)
	notify := func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
	stop := hints(notify)
	defer stop()
	for ctx.Err() == nil {
		w := New(func(Change) { notify() })
		look(w)
		select {
		case <-changed:
			awaitQuiet(ctx, changed, settle)
		case <-ctx.Done():
		}
		w.Close()
	}
}

func awaitQuiet(ctx context.Context, changed <-chan struct{}, settle time.Duration) {
	latest := time.After(maxSettles * settle)
	for {
		select {
		case <-changed:
			continue
		case <-time.After(settle):
		case <-latest:
		case <-ctx.Done():
		}
		return
	}
}
