package server

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"sync/atomic"
	"time"

	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/sys/notice"
	"github.com/hailmux/hailmux/internal/sys/watch"
)

const (
	// removalSettleTime lets an `rm -r` finish, which would fail if its folder filled again.
	removalSettleTime = 200 * time.Millisecond
	// marksLockTimeout keeps a stopped command that holds the marks from delaying a new socket.
	marksLockTimeout = time.Second
	// keychainPause is the least time between two questions about a locked Keychain.
	keychainPause = 5 * time.Second
)

// followHome puts back what is deleted of the server's files, until ctx ends.
func (s *server) followHome(ctx context.Context) {
	asked := make(chan os.Signal, 1) // by a client that finds no socket
	signal.Notify(asked, keeper.MendSignal)
	var unsure atomic.Bool
	hints := func(hint func()) (stop func()) {
		go hintAtEach(ctx, asked, hint)
		return s.activityWhile(&unsure)(hint)
	}
	watch.Follow(ctx, removalSettleTime, hints, func(w *watch.Watcher) {
		for _, path := range slices.Concat(s.keeper.Paths(), s.panes.Paths()) {
			w.Path(path)
		}
		w.Path(s.history.Vault().MarksPath())
		listener, err := s.keeper.Mend()
		err = errors.Join(err, s.mendMarks(ctx))
		if lost := s.panes.Mend(); lost {
			s.history.StoreAgain()
		}
		// Whoever gets through may count on the files being back.
		if listener != nil {
			s.listen(ctx, listener)
		}
		unsure.Store(err != nil || w.Err() != nil)
		s.warn("mending", "some of hailmux's files were deleted and cannot be put back (%v); the panes go on", err)
	})
}

func (s *server) mendMarks(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, marksLockTimeout)
	defer cancel()
	return s.history.Vault().MendMarks(ctx)
}

func hintAtEach(ctx context.Context, signals <-chan os.Signal, hint func()) {
	for {
		select {
		case <-signals:
			hint()
		case <-ctx.Done():
			return
		}
	}
}

// followKeychain warns of a locked Keychain, until it is found open.
func (s *server) followKeychain(ctx context.Context) {
	_ = notice.Until(ctx, s.activity.Add, func() bool {
		err := keeper.KeychainTrouble(ctx)
		s.warn("the Keychain", "%v", err)
		if err != nil {
			time.Sleep(keychainPause)
		}
		return err == nil
	})
}

// followConfig keeps the config up to date, until ctx ends.
func (s *server) followConfig(ctx context.Context, settings *config.Live) {
	var unwatched atomic.Bool
	settings.Watch(ctx, s.activityWhile(&unwatched), func(err error) {
		unwatched.Store(err != nil)
		s.warn("watching the config", "%v; until then, a saved config takes effect only after a command or a change in a pane", err)
	})
}

// activityWhile returns hints for a loop that cannot rely on its watches. They
// are what wakes the server anyway: a client that comes or goes, or a change in a pane.
func (s *server) activityWhile(needed *atomic.Bool) func(hint func()) (stop func()) {
	return func(hint func()) func() {
		return s.activity.Add(func() {
			if needed.Load() {
				hint()
			}
		})
	}
}

// warn sets the warning on a subject, or with no error clears it.
func (s *server) warn(subject, format string, err error) {
	if err == nil {
		s.panes.Warn(subject, "")
		return
	}
	s.panes.Warn(subject, fmt.Sprintf(format, err))
}
