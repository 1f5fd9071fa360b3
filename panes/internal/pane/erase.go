package pane

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/versioned"
	"github.com/hailmux/hailmux/panes/internal/conversation"
	"github.com/hailmux/hailmux/panes/internal/store"
	"github.com/hailmux/hailmux/panes/internal/turns"
)

// eraseText drops some sessions' text from a conversation, and reports whether the pane has held any of them.
func eraseText(record store.Pane, talk *conversation.Conversation, erasures []api.Erasure) (found bool) {
	for _, e := range erasures {
		if talk.EraseText(e.Session, record.HasHeld(e.Session), record.Session.ID == e.Session) {
			found = true
		}
	}
	return found
}

// eraseBorrowed drops what a pane has of sessions that it took over or was forked from, and reports whether there are any.
func eraseBorrowed(shared *Shared, record store.Pane, talk *conversation.Conversation, erasures []api.Erasure) (found bool) {
	for _, e := range erasures {
		if slices.Contains(record.Handoff.Quoted(), e.Session) {
			talk.EraseBrief(time.Now())
			found = true
		}
		if record.Session.Parent() == e.Session {
			shared.removeForkCopy(record.ID)
			found = true
		}
	}
	return found
}

// IsGone reports whether a pane's session is among those that nothing can resume.
func IsGone(record store.Pane, erasures []api.Erasure) bool {
	return slices.ContainsFunc(erasures, func(e api.Erasure) bool { return e.Gone && e.Session == record.Session.ID })
}

// Erase drops the text of sessions from the pane, and from its record and its
// journal, and forgets its snapshots. If it has no process, its screen goes too.
func (p *Pane) Erase(erasures []api.Erasure) error {
	return errors.Join(eraseComments(p.comments, p.Snapshot().Record, erasures), p.eraseTurns(erasures))
}

func (p *Pane) eraseTurns(erasures []api.Erasure) error {
	var isOwn, found, cleared bool
	// The journal belongs to a save while one is under way.
	err := p.betweenSaves(func() {
		isOwn = eraseText(p.record, p.talk, erasures)
		hasBorrowed := eraseBorrowed(p.shared, p.record, p.talk, erasures)
		found = isOwn || hasBorrowed
		if !found {
			return
		}
		p.saver.journal = turns.NewJournal(p.saver.journal.Path()) // its first write replaces the file
		p.saver.changes++
		if p.process == nil && !p.spawning {
			p.clearErasedScreen(erasures)
			cleared = true
		}
	})
	if errors.Is(err, ErrLeaving) {
		return err
	}
	if !found {
		return nil // a pane that was closed meanwhile has left nothing
	}
	if isOwn {
		p.shared.Checkouts.Timelines.Forget(p.ID)
	}
	if cleared {
		p.shared.Screens.Remove(p.ID)
	}
	if err := p.Save(); err != nil {
		return fmt.Errorf("the files of pane %s cannot be written anew: %w", p.ID, err)
	}
	return nil
}

func (p *Pane) clearErasedScreen(erasures []api.Erasure) {
	p.Terminal.Apply(engine.Update{Snapshot: true, Cols: p.record.Cols, Rows: p.record.Rows})
	if IsGone(p.record, erasures) {
		p.record.Session.Written = false
		p.say("Its session was deleted, so it will begin a new one.")
	}
	if p.suspension.screen != nil {
		p.suspension.screen = new(p.Terminal.Snapshot())
	}
}

// betweenSaves has the loop apply a message while no save is under way.
func (p *Pane) betweenSaves(apply func()) error {
	for applied := false; !applied; {
		if err := p.await(context.Background(), func() bool { return !p.saver.running }); err != nil {
			return err
		}
		p.do(func() {
			if !p.saver.running { // Another may have begun since the wait.
				apply()
				applied = true
			}
		})
	}
	return nil
}

// EraseStored is [Pane.Erase] for a pane that is stored while no server runs.
func EraseStored(shared *Shared, record store.Pane, erasures []api.Erasure) error {
	if err := eraseComments(shared.commentsOf(record.ID), record, erasures); err != nil {
		return err
	}
	path := shared.JournalOf(record.ID)
	talk, err := conversation.Restore(record.ID, record.Conversation, turns.NewJournal(path).Load, time.Now())
	if err != nil && !errors.Is(err, versioned.ErrDamaged) {
		return err
	}
	isOwn := eraseText(record, talk, erasures)
	hasBorrowed := eraseBorrowed(shared, record, talk, erasures)
	if !isOwn && !hasBorrowed {
		return nil
	}
	if isOwn {
		shared.Checkouts.Timelines.Forget(record.ID)
	}
	shared.Screens.Remove(record.ID)
	if IsGone(record, erasures) {
		record.Session.Written = false
	}
	if err := turns.NewJournal(path).Write(nil, new(talk.Turns())); err != nil {
		return err
	}
	shared.Store.SyncSoon(path)
	shared.removeImages(record.ID, without(shared.storedImages(record.ID), talk.ImageFiles()))
	record.Conversation = talk.Save(false)
	return shared.Store.Write(record.ID, store.Version, record)
}
