package run

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// lifeQueryTimeout is how long the server may take to say when its agent last made progress.
const lifeQueryTimeout = 3 * time.Second

// ErrInterrupted is how a run fails at a signal.
var ErrInterrupted error = &api.Error{Code: codeInterrupted, Message: "interrupted"}

// watchSignals aborts the run at the first signal. The context that it returns ends at the second.
func watchSignals(abort context.CancelCauseFunc) context.Context {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	graceful, force := context.WithCancel(context.Background())
	go func() {
		<-signals
		abort(ErrInterrupted)
		<-signals
		force()
	}()
	return graceful
}

func (r *runner) timedOut() {
	r.abort(api.Errorf(codeTimeout, "the run took longer than %s; allow more with --timeout", r.Timeout))
}

func (r *runner) stalled() {
	r.abort(api.Errorf(codeTimeout, "the agent made no progress for %s; allow more with --idle-timeout", r.IdleTimeout))
}

// outlast returns a context that ends a while after ctx.
func outlast(ctx context.Context, by time.Duration) (context.Context, context.CancelFunc) {
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(by, cancel) })
	return longer, func() {
		stop()
		cancel()
	}
}

// idleWatch enforces --idle-timeout on a pane. It asks for the agent's last
// sign of life only when the state changes, and when the limit would be reached.
type idleWatch struct {
	limit   time.Duration
	life    func(context.Context) (time.Time, error)
	stalled func()

	// clockLead is the least that the pane's machine can be ahead of this one,
	// since no sign of life lies in its future. It is negative for a clock that
	// is behind, and nil until a sign was seen.
	clockLead *time.Duration
}

// run watches until ctx ends or the agent stalls.
func (w *idleWatch) run(ctx context.Context, states <-chan api.State) {
	w.quietFor(ctx)
	timer := time.NewTimer(w.limit)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case state := <-states:
			w.quietFor(ctx) // A fresh sign of life tells the most about the clock.
			timer.Reset(w.limit)
			if state == api.StateQuestion {
				timer.Stop() // Time at a question is a person's, not the agent's.
			}
		case <-timer.C:
			quiet := w.quietFor(ctx)
			if ctx.Err() != nil {
				return
			}
			if quiet >= w.limit {
				w.stalled()
				return
			}
			timer.Reset(w.limit - quiet)
		}
	}
}

// quietFor asks how long ago the last sign of life was, and learns from the
// answer about the clock. It may understate that time, but never overstates it.
// A pane that cannot be asked has been quiet for the whole limit.
func (w *idleWatch) quietFor(ctx context.Context) time.Duration {
	ctx, cancel := context.WithTimeout(ctx, lifeQueryTimeout)
	defer cancel()
	life, err := w.life(ctx)
	if err != nil || life.IsZero() {
		return w.limit
	}
	lead := time.Until(life)
	if w.clockLead == nil || lead > *w.clockLead {
		w.clockLead = &lead
	}
	return *w.clockLead - lead
}
