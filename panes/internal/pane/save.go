package pane

import (
	"cmp"
	"context"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/store"
	"github.com/hailmux/hailmux/panes/internal/turns"
)

// retryDelay is how long after a failed save the next is tried.
const retryDelay = time.Second

// saver has one save at a time under way. What changes meanwhile goes into the next.
type saver struct {
	journal *turns.Journal // belongs to the save that is under way, if there is one
	entries []turns.Turn   // not in the journal yet
	stored  int            // the number of entries that are
	images  []string       // the files in the pane's folder for them
	// journalCounts is set once the stored record leaves the turns to the journal.
	journalCounts bool

	remembered rememberedSession // as last stored; it belongs to that save too

	// filesLost is set if the next save cannot build on what earlier ones wrote.
	filesLost bool

	changes   int   // counts the changes that are worth saving
	attempted int   // how many of them the last finished save had
	failure   error // why that save failed, if it did
	running   bool
	closed    bool
	dueAt     time.Time // when to save again though nothing has changed
}

// save is one write of the journal and the record.
type save struct {
	changes  int
	entries  []turns.Turn
	snapshot *turns.Snapshot
	record   store.Pane
	version  int
	// spentImages are those that no prompt needs once this is stored.
	spentImages []string

	journalErr error
	recordErr  error
}

// VersionAt returns the version in which documents are written at a time.
func (s *Shared) VersionAt(now time.Time) int {
	if now.Before(s.OldFormatUntil) {
		return store.OldVersion
	}
	return store.Version
}

func (p *Pane) saveIfDue() {
	s := &p.saver
	if s.running || s.attempted == s.changes {
		return
	}
	if !p.opened || s.closed {
		return
	}
	job := &save{changes: s.changes, entries: s.entries, record: p.record, version: p.shared.VersionAt(p.now)}
	if job.version == store.OldVersion {
		s.dueAt = p.shared.OldFormatUntil
	}
	job.record.Conversation = p.talk.Save(job.version == store.OldVersion)
	if (s.filesLost || s.journal.WantsSnapshot()) && p.talk.HasTurns() {
		job.snapshot = new(p.talk.Turns())
	}
	if s.filesLost {
		s.remembered = rememberedSession{}
		s.filesLost = false
	}
	if len(s.images) > 0 {
		job.spentImages = without(s.images, p.talk.ImageFiles())
	}
	s.running = true
	go func() {
		p.write(job)
		p.do(func() { p.saved(job) })
	}()
}

// write stores the journal first. If a crash comes between the two, the turns
// are ahead of the state, and no prompt is typed twice.
func (p *Pane) write(job *save) {
	if len(job.entries) > 0 || job.snapshot != nil {
		journal := p.saver.journal
		job.journalErr = journal.Write(job.entries, job.snapshot)
		p.shared.Set.Saving("prompts")(job.journalErr)
		p.shared.Store.SyncSoon(journal.Path())
	}
	p.shared.Events.Flush()
	p.remember(job.record)
	if job.journalErr != nil && job.version == store.Version && !p.saver.journal.Exists() {
		// The record that is stored may be of version 1, and so hold the only copy of the turns.
		job.recordErr = job.journalErr
		return
	}
	job.recordErr = p.shared.Store.Write(p.ID, job.version, job.record)
	if job.journalErr == nil && job.recordErr == nil {
		p.shared.removeImages(p.ID, job.spentImages)
	}
}

func (p *Pane) saved(job *save) {
	s := &p.saver
	s.running = false
	s.attempted = job.changes
	s.failure = cmp.Or(job.journalErr, job.recordErr)
	if s.failure != nil {
		s.dueAt = p.now.Add(retryDelay)
	} else {
		s.images = without(s.images, job.spentImages)
	}
	err := job.journalErr
	if job.version == store.OldVersion {
		s.journalCounts = false
	} else if job.recordErr == nil {
		s.journalCounts = true
	}
	if err == nil && !s.journalCounts {
		err = job.recordErr // that is where a later server would look for the turns
	}
	if err == nil {
		s.entries = append([]turns.Turn(nil), s.entries[len(job.entries):]...)
		s.stored += len(job.entries)
	}
	p.talk.Stored(s.stored, err)
}

// flush returns once every change so far would survive a crash of the server,
// or has failed to be saved. A failure is a warning, and stops no pane.
func (p *Pane) flush() {
	wanted := -1
	_ = p.until(context.Background(), func() bool {
		s := &p.saver
		if wanted < 0 {
			wanted = s.changes
		}
		return s.attempted >= wanted || !p.opened || s.closed
	})
}

// Save returns once every change so far is stored, or else why it cannot be.
// It does not wait for the next try after a failure.
func (p *Pane) Save() error {
	p.do(func() {
		if p.saver.failure != nil {
			p.saver.changes++
		}
	})
	p.flush()
	var failure error
	p.do(func() {
		if !p.saver.closed {
			failure = p.saver.failure
		}
	})
	return failure
}

// confirmSaved is for a caller who must hear of a failure. The change stands all
// the same, and saving it is tried again.
func (p *Pane) confirmSaved(change string) error {
	if err := p.Save(); err != nil {
		return api.Errorf(api.CodeFailed, "%s, but that cannot be saved, so a crash of the server would undo it: %v", change, err)
	}
	return nil
}
