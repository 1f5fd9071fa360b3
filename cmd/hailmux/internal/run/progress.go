package run

import (
	"context"
	"sync"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// catchUpTimeout is how long the last events and messages may take once the run has its outcome.
const catchUpTimeout = 2 * time.Second

// progress reports a pane's states from the feed of events, and the turn's
// messages from theirs.
type progress struct {
	*paneRun
	stop  context.CancelFunc
	feeds sync.WaitGroup
	// idleStates tells the idle watch of each state. It is nil without --idle-timeout.
	idleStates chan api.State

	cursor      int64     // the last event that was taken
	started     bool      // the turn's messages are being followed
	ending      api.State // done or error, held back so that it follows the turn's messages
	latest      api.State // that an event has given
	nextMessage int
}

// wantsProgress is false for a run that only needs the outcome.
func (r *runner) wantsProgress() bool { return r.report.isLive() || r.IdleTimeout > 0 }

// eventCursor returns the number of the latest event. It is asked for before
// the pane opens, so that the pane's first events are seen.
func (r *runner) eventCursor(ctx context.Context) (int64, error) {
	if !r.wantsProgress() {
		return 0, nil
	}
	var cursor int64
	err := r.server.Events(ctx, api.EventsParams{Snapshot: true}, func(event api.Event) error {
		cursor = event.Seq
		return nil
	})
	return cursor, err
}

// followProgress reports what comes after an event, until finish is told how the turn stands.
func (p *paneRun) followProgress(ctx context.Context, cursor int64) (finish func(api.Turn)) {
	if !p.wantsProgress() {
		return func(api.Turn) {}
	}
	g := &progress{paneRun: p, cursor: cursor}
	ctx, g.stop = context.WithCancel(ctx)
	if p.IdleTimeout > 0 {
		g.idleStates = make(chan api.State)
		watch := &idleWatch{limit: p.IdleTimeout, life: p.lastSignOfLife, stalled: p.stalled}
		g.feeds.Go(func() { watch.run(ctx, g.idleStates) })
	}
	g.feeds.Go(func() { g.followEvents(ctx) })
	return g.finish
}

func (p *paneRun) lastSignOfLife(ctx context.Context) (time.Time, error) {
	return api.Life.Call(ctx, p.server, p.ref())
}

// followEvents needs no report of its failure: a server that is gone fails the turn too.
func (g *progress) followEvents(ctx context.Context) {
	_ = g.server.Events(ctx, api.EventsParams{Since: new(g.cursor), Follow: true}, func(event api.Event) error {
		g.reportEvent(event)
		if string(event.Pane) != g.pane {
			return nil
		}
		if event.Type == api.EventState && g.idleStates != nil {
			select {
			case g.idleStates <- event.State:
			case <-ctx.Done():
			}
		}
		if event.Type == api.EventTurnStarted && event.Turn == g.turn && !g.started {
			g.started = true
			g.feeds.Go(func() { _ = g.reportMessages(ctx, true) }) // finish tries again.
		}
		return nil
	})
}

func (g *progress) reportEvent(event api.Event) {
	g.cursor = event.Seq
	if event.Type != api.EventState || string(event.Pane) != g.pane {
		return
	}
	g.latest = event.State
	g.reportEnding()
	if event.State == api.StateDone || event.State == api.StateError {
		g.ending = event.State
		return
	}
	g.report.status(event.State)
}

func (g *progress) reportEnding() {
	if g.ending != "" {
		g.report.status(g.ending)
		g.ending = ""
	}
}

func (g *progress) reportMessages(ctx context.Context, untilEnd bool) error {
	params := api.MessagesParams{Pane: g.pane, Turn: g.turn, From: g.nextMessage, Wait: untilEnd}
	return api.Messages.Each(ctx, g.server, params, func(message api.TurnMessage) error {
		if message.Index >= g.nextMessage {
			g.nextMessage = message.Index + 1
			g.report.message(message)
		}
		return nil
	})
}

// finish stops following, and reports what the feeds had yet to bring.
func (g *progress) finish(turn api.Turn) {
	g.stop()
	g.feeds.Wait()
	ctx, cancel := context.WithTimeout(g.graceful, catchUpTimeout)
	defer cancel()
	_ = g.server.Events(ctx, api.EventsParams{Since: new(g.cursor)}, func(event api.Event) error {
		g.reportEvent(event)
		return nil
	})
	if err := g.reportMessages(ctx, turn.State.Ended()); api.CodeOf(err) == api.CodeUnknownCall && g.report.isLive() {
		g.report.warn("only the answer is reported: " + err.Error())
	}
	// A host's events are copied here, and may arrive after the turn's result.
	if g.latest == api.StateWorking {
		switch turn.State {
		case api.TurnDone:
			g.ending = api.StateDone
		case api.TurnFailed:
			g.ending = api.StateError
		default:
		}
	}
	g.reportEnding()
}
