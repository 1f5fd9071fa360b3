package pane

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// typingGrace is how long a server that is leaving waits for a key sequence to finish.
const typingGrace = 3 * time.Second

// ErrLeaving is the error of a call on a server that is stopping or being replaced.
var ErrLeaving = api.Errorf(api.CodeDisconnected, "the server is stopping; see `hailmux server status`")

// Close closes the pane, and returns when its processes are gone. With kill
// they get no time to end by themselves.
func (p *Pane) Close(kill bool) error {
	p.lifecycle.Lock()
	defer p.lifecycle.Unlock()
	if gone := context.Cause(p.active); errors.Is(gone, ErrLeaving) {
		return gone
	} else if gone != nil { // somebody else has closed it
		return nil
	}
	p.CatchUp()
	p.rememberNow()
	p.shared.Set.Remember(p.Snapshot().Record, true)
	p.discard(kill, p.Trees()...)
	return nil
}

// discard takes the pane out of the layout and the store, and then ends those
// processes and its loop. It needs p.lifecycle.
func (p *Pane) discard(kill bool, trees ...proc.Tree) {
	// Its place goes before its record, or a crash would make a stray of it.
	p.shared.Set.Remove(p)
	run := p.letGo()
	closed := api.Errorf(api.CodeNotFound, "pane %s was closed", p.ID)
	p.do(func() {
		p.leave(closed)
		p.saver.closed = true
		if p.opened {
			p.emit(api.Event{Type: api.EventPaneClosed})
		}
		p.opened = false
	})
	_ = p.until(context.Background(), func() bool { return !p.saver.running })
	p.do(func() { p.stopped = true })

	p.eraseIfEphemeral()
	p.shared.Store.Remove(p.ID)
	_ = os.Remove(p.saver.journal.Path())
	_ = os.RemoveAll(p.shared.imagesOf(p.ID))
	p.comments.Close()
	p.shared.Checkouts.Timelines.Forget(p.ID)
	_ = os.RemoveAll(p.shared.wiringOf(p.ID))
	p.endProcess(run, kill, trees)
	p.shared.Screens.Purge(p.ID) // only now, since the output was logged until the end
	p.tap.end()
	p.checks.Wait()
	if p.Snapshot().Record.Ephemeral {
		go p.scrubSnapshots()
	}
}

// scrubSnapshots may wait for the work in other checkouts, so a close does not wait for it.
func (p *Pane) scrubSnapshots() {
	if err := p.shared.Checkouts.Timelines.Scrub(context.Background()); err != nil {
		slog.Warn("the snapshots of an ephemeral pane stay until they are pruned", "pane", p.ID, "error", err)
	}
}

// leave fails the calls that wait, and all later ones, with that error.
func (p *Pane) leave(why error) {
	p.cancel(why)
	p.talk.Leave(why)
	p.shared.Slots.Remove(p.ID)
	p.leaveCheckout()
	p.output.reader.Store(nil)
}

// followOwner closes the pane when the process that owns it ends.
func (p *Pane) followOwner() {
	owner := p.Snapshot().Record.Owner
	if owner.PID == 0 {
		return
	}
	go func() {
		if owner.Wait(p.active) == nil {
			_ = p.Close(false) // or else the next server does it
		}
	}()
}

// PauseTyping lets what hailmux is typing finish, and types no more. It comes
// before [Pane.HandOver], while hooks still arrive.
func (p *Pane) PauseTyping() {
	p.do(p.talk.PauseTyping)
	p.untilFor(typingGrace, func() bool { return !p.talk.IsTyping() })
}

// HandOver stops reading the pane and stores it whole, for the next server. Its process goes on.
func (p *Pane) HandOver() error {
	p.lifecycle.Lock()
	defer p.lifecycle.Unlock()
	if p.active.Err() != nil {
		return nil
	}
	defer p.checks.Wait()
	p.FollowFolder()
	run := p.currentProcess()
	var unsent []byte
	if run != nil {
		run.ignore()
		run.pty.Stop()
		unsent = run.pty.Unsent()
	}
	p.do(func() {
		p.leave(ErrLeaving)
		p.saver.changes++
	})
	p.flush()
	return p.shared.Screens.Write(context.Background(), p.ID, p.Snapshot().Record.Process.PID, p.Terminal, unsent)
}

// Stop stores the pane for the next start. The caller then ends [Pane.Trees].
func (p *Pane) Stop() {
	p.lifecycle.Lock()
	defer p.lifecycle.Unlock()
	if p.active.Err() != nil {
		return
	}
	defer p.checks.Wait()
	p.CatchUp()
	p.awaitAnswer(lastAnswerWait)
	run := p.letGo()
	p.do(func() {
		p.record.Settled = p.record.State == api.StateExited
		if run != nil {
			p.talk.End(api.StateSuspended, p.now)
		}
		p.leave(ErrLeaving)
	})
	p.flush()
	if record := p.Snapshot().Record; run != nil {
		p.shared.Screens.Remove(p.ID)
	} else if record.State == api.StateExited || record.IsSuspended() {
		_ = p.shared.Screens.Write(context.Background(), p.ID, record.Process.PID, p.Terminal, nil) // a failure is a warning
	}
}
