package pane

import (
	"cmp"
	"context"
	"time"

	"github.com/hailmux/hailmux/panes/internal/conversation"
	"github.com/hailmux/hailmux/panes/internal/timeline"
)

// snapshotWait is how long a prompt waits for the snapshot at its start, and a
// turn's result for the one at its end.
const snapshotWait = 5 * time.Second

// watchedTurn is the turn that has a snapshot of its start, and none of its end yet.
type watchedTurn struct {
	conversation.Underway
	timeline *timeline.Timeline
	// isReady is closed when its prompt may be typed.
	isReady chan struct{}
	// isInherited is set if it began before this pane knew of it, as under an earlier server.
	isInherited bool

	// lastEnd is closed once the turn before has its end snapshot, or has waited long enough. It may be nil.
	lastEnd <-chan struct{}
}

// watchTurn asks for snapshots when the turn that is under way is another than before,
// or has moved to another checkout. It comes after every message.
func (p *Pane) watchTurn() {
	now := p.talk.Underway()
	w := &p.watched
	isLeaving := p.active.Err() != nil
	hasMoved := !isLeaving && (p.checkout == nil || p.checkout.Timeline != w.timeline)
	if w.Turn != "" && (w.Turn != now.Turn || hasMoved) {
		p.endWatchedTurn()
	}
	if w.Turn == "" && now.Turn != "" && p.checkout != nil {
		p.beginWatching(now)
	}
	if w.Turn != "" {
		w.Underway = now
	}
}

func (p *Pane) beginWatching(turn conversation.Underway) {
	isReady := make(chan struct{})
	p.watched = watchedTurn{Underway: turn, timeline: p.checkout.Timeline, isReady: isReady, isInherited: !p.opened, lastEnd: p.watched.lastEnd}
	// A prompt that has not been typed can change nothing until its wait is over.
	taken := p.checkout.Timeline.Begin(p.ID, turn.Turn, cmp.Or(turn.Began, p.now.Add(snapshotWait)))
	go func() {
		<-withinSnapshotWait(taken)
		p.do(func() { close(isReady) })
	}()
}

func (p *Pane) endWatchedTurn() {
	w := p.watched
	p.watched = watchedTurn{lastEnd: w.lastEnd}
	if p.saver.closed {
		return // All its snapshots go.
	}
	turn, err := p.talk.Turn(w.Turn)
	if err != nil || turn.StartedAt == nil {
		w.timeline.Cancel(p.ID, w.Turn)
		return
	}
	stopped := cmp.Or(w.Stopped, p.now)
	if w.isInherited && turn.CutOff { // Nobody saw when its process ended.
		stopped = time.Time{}
	}
	p.watched.lastEnd = withinSnapshotWait(w.timeline.End(p.ID, w.Turn, stopped))
}

// withinSnapshotWait returns a channel that closes with taken, or when the wait for it is over.
func withinSnapshotWait(taken <-chan struct{}) <-chan struct{} {
	ctx, cancel := context.WithTimeout(context.Background(), snapshotWait)
	go func() {
		defer cancel()
		select {
		case <-taken:
		case <-ctx.Done():
		}
	}()
	return ctx.Done()
}

// hasStartSnapshot reports whether a prompt need not wait any longer.
func (p *Pane) hasStartSnapshot(turn string) bool {
	if p.checkout == nil {
		return true
	}
	select {
	case <-p.watched.isReady:
		return p.watched.Turn == turn
	default:
		return false
	}
}

// awaitEndSnapshot keeps a script that has waited for a turn from editing a file
// so soon that the edit would count as the turn's.
func (p *Pane) awaitEndSnapshot(ctx context.Context) {
	var lastEnd <-chan struct{}
	p.do(func() { lastEnd = p.watched.lastEnd })
	if lastEnd == nil {
		return
	}
	select {
	case <-lastEnd:
	case <-ctx.Done():
	}
}
