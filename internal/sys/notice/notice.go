// Package notice tells any number of watchers that something changed.
package notice

import (
	"context"
	"errors"
	"sync"
)

// Watchers is a set of callbacks. The zero value is empty.
type Watchers struct {
	callbacks sync.Map // *func() → struct{}
}

// Add calls changed after each change, until stop. It must not block.
func (w *Watchers) Add(changed func()) (stop func()) {
	w.callbacks.Store(&changed, struct{}{})
	return func() { w.callbacks.Delete(&changed) }
}

// Notify reports a change.
func (w *Watchers) Notify() {
	for changed := range w.callbacks.Range {
		(*changed.(*func()))()
	}
}

// Each calls look now and after changes, until it fails or ctx ends. Changes
// that come while it runs cause one more call, so a slow watcher has no backlog.
func Each(ctx context.Context, watch func(changed func()) (stop func()), look func() error) error {
	pending := make(chan struct{}, 1)
	stop := watch(func() {
		select {
		case pending <- struct{}{}:
		default:
		}
	})
	defer stop()
	for {
		if err := look(); err != nil {
			return err
		}
		select {
		case <-pending:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Until returns when done is true, or when ctx ends.
func Until(ctx context.Context, watch func(changed func()) (stop func()), done func() bool) error {
	reached := errors.New("reached")
	err := Each(ctx, watch, func() error {
		if done() {
			return reached
		}
		return nil
	})
	if errors.Is(err, reached) {
		return nil
	}
	return err
}
