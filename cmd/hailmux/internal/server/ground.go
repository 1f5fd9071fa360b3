package server

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/hailmux/hailmux/internal/config"
)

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
