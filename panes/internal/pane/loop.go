package pane

import (
	"context"
	"log/slog"
	"runtime/debug"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/sys/clock"
	"github.com/hailmux/hailmux/internal/sys/memory"
	"github.com/hailmux/hailmux/panes/internal/conversation"
)

// message is a change to a pane's state, or a look at it.
type message struct {
	apply func()
	done  chan struct{}
}

// waiter is a goroutine that waits for a condition on the state.
type waiter struct {
	reached func() bool
	done    chan struct{}
}

// do has the loop apply a message, and returns once its effects are published.
// After the loop has ended it does nothing. The loop itself must not call it.
func (p *Pane) do(apply func()) {
	done := make(chan struct{})
	select {
	case p.messages <- message{apply, done}:
		<-done
	case <-p.ended:
	}
}

// call is do for a caller, whose message fails once the pane is closed or left.
func (p *Pane) call(apply func() error) error {
	applied := false
	var err error
	p.do(func() {
		if p.active.Err() == nil {
			applied = true
			err = apply()
		}
	})
	if !applied {
		return context.Cause(p.active)
	}
	return err
}

// until returns once reached is true or ctx ends. The loop tries reached after every message.
func (p *Pane) until(ctx context.Context, reached func() bool) error {
	w := &waiter{reached: reached, done: make(chan struct{})}
	p.do(func() { p.waiters = append(p.waiters, w) })
	select {
	case <-w.done:
		return nil
	case <-p.ended:
		return context.Cause(p.active)
	case <-ctx.Done():
		p.do(func() { p.waiters = slices.DeleteFunc(p.waiters, func(other *waiter) bool { return other == w }) })
		return ctx.Err()
	}
}

// await is until for a caller, who stops waiting once the pane is closed or left.
func (p *Pane) await(ctx context.Context, reached func() bool) error {
	var gone error
	err := p.until(ctx, func() bool {
		gone = context.Cause(p.active)
		return gone != nil || reached()
	})
	if err != nil {
		return err
	}
	return gone
}

// untilFor is until with a time limit, for what is only worth a short wait.
func (p *Pane) untilFor(limit time.Duration, reached func() bool) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	_ = p.until(ctx, reached)
}

func (p *Pane) startLoop() {
	p.talk.Forbid(func(mode string) bool { return p.modeHold(mode) != "" })
	p.talk.HoldDuring(p.isHeldByLanding)
	p.talk.Prepare(p.hasStartSnapshot)
	p.talk.ShareSlots(p.mustWaitForSlot)
	p.saver.journalCounts = p.saver.journal.Exists()
	p.watchOutput()
	p.publish()
	go p.loop()
}

func (p *Pane) loop() {
	defer close(p.ended)
	timer := time.NewTimer(0)
	timer.Stop()
	for !p.stopped {
		select {
		case m := <-p.messages:
			p.step(m.apply)
			close(m.done)
		case <-p.output.timer.C:
			if p.outputHasPaused() {
				p.step(p.takeOutput)
			}
		case <-timer.C:
			p.step(func() {})
		}
		if next := p.nextDeadline(); next.IsZero() {
			timer.Stop()
		} else {
			timer.Reset(time.Until(next))
		}
	}
}

// step applies one message, and then does all that follows from it.
func (p *Pane) step(apply func()) {
	p.now = time.Now()
	p.output.isStreaming.Store(false) // Output that this step causes must be read at once.
	p.survive(p.followDefinition)
	p.survive(p.scanIfUnread)
	p.survive(p.takeActivity)
	p.survive(apply)
	p.sendIfDue()
	p.talkAt = time.Time{}
	p.survive(func() {
		p.talk.Configure(p.shared.Config.Get().QuietAfter)
		p.talk.HoldForSwitch(p.wantsSwitch())
		p.carryOut(p.talk.Advance(p.now))
	})
	p.watchTurn()
	p.continueIfDue()
	p.handOffIfDue()
	p.switchIfDue()
	p.runTimers()
	p.settleActivity()
	p.publish()
	p.followRest()
	p.countIfDue()
	p.setAlarm(p.nextAlarm())
	p.saveIfDue()
	p.output.isStreaming.Store(p.talk.IsStreaming())
	p.waiters = slices.DeleteFunc(p.waiters, (*waiter).release)
	if !p.talk.InTurn() {
		memory.ShedSoon()
	}
}

// release lets the waiter go if its condition is true, and reports whether it did.
func (w *waiter) release() bool {
	if !w.reached() {
		return false
	}
	close(w.done)
	return true
}

// survive keeps a fault in following one agent from ending the server, as it
// would again whenever that screen is restored.
func (p *Pane) survive(work func()) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("panic in a pane", "pane", p.ID, "cause", cause, "stack", string(debug.Stack()))
		}
	}()
	work()
}

func (p *Pane) carryOut(effects conversation.Effects) {
	p.talkAt = effects.Deadline
	for _, key := range effects.Keys {
		_ = p.Terminal.Input(key) // every key is checked by its effect
	}
	if effects.Repaint && p.process != nil {
		p.process.pty.Repaint()
	}
	for _, event := range effects.Events {
		p.emit(event)
		p.noteForCheck(event)
	}
	p.saver.entries = append(p.saver.entries, effects.Entries...)
	if effects.Save || len(effects.Entries) > 0 {
		p.saver.changes++
	}
	if effects.Attention {
		p.record.Unseen = !p.shared.Set.Looking(p.ID)
	}
	if effects.Limited {
		p.meetLimit()
	}
	if effects.Read != nil {
		go p.readTranscript(effects.Read, p.agentEnv(p.record), p.record.AgentProcess().PID)
	}
}

func (p *Pane) nextDeadline() time.Time {
	if p.active.Err() != nil {
		return time.Time{}
	}
	return clock.Earliest(p.talkAt, p.checkpointAt, p.settleAt, p.saver.dueAt, p.activity.Deadline(), p.suspendAt())
}

func (p *Pane) runTimers() {
	if p.active.Err() != nil {
		return
	}
	if clock.Due(p.checkpointAt, p.now) {
		p.checkpoint()
	}
	if clock.Due(p.settleAt, p.now) {
		p.settleAt = time.Time{}
		p.record.Settled = true
	}
	if clock.Due(p.saver.dueAt, p.now) {
		p.saver.dueAt = time.Time{}
		p.saver.changes++
	}
}
