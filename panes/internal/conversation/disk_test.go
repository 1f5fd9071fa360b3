package conversation_test

import (
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/conversation"
	"github.com/hailmux/hailmux/panes/internal/observe"
	"github.com/hailmux/hailmux/panes/internal/turns"
)

const (
	saveRetryDelay = time.Second
	// redrawLimit is how long a new server gives the agent to draw its screen again.
	redrawLimit = 1200 * time.Millisecond
)

var errDiskFull = errors.New("no space left on device")

// disk is what outlives a server.
type disk struct {
	isFull bool
	// isBehind is set if the last save has failed.
	isBehind bool
	journal  []turns.Turn
	record   json.RawMessage
	recordAt time.Time
}

// saver has one save at a time under way, as a pane's has.
type saver struct {
	disk      disk
	entries   []turns.Turn // not in the journal yet
	stored    int
	changes   int
	attempted int
	saving    bool
	// unsaved are the hooks that have not been acknowledged, and would come again after a crash.
	unsaved []firedHook
}

func (s *server) fillDisk(isFull bool) {
	s.tell("disk", "is full: %v", isFull)
	s.disk.isFull = isFull
}

// saveIfDue writes the journal and then the record, and a crash may come between them.
func (s *server) saveIfDue() {
	if s.saving || s.attempted == s.changes {
		return
	}
	s.saving = true
	changes := s.changes
	entries := s.entries
	hooks := len(s.unsaved)
	recordAt := s.now
	record := s.disk.record
	if !s.neverCrashes {
		record = s.talk.Save(false)
	}
	s.laterOnWallClock(s.lags.disk.draw(s.clock), func() {
		var err error
		if !s.disk.isFull {
			s.disk.journal = append(s.disk.journal, entries...)
		} else if len(entries) > 0 {
			err = errDiskFull
		}
		s.laterOnWallClock(time.Millisecond, func() {
			s.disk.isBehind = s.disk.isFull || err != nil
			if s.disk.isBehind {
				s.laterOnWallClock(saveRetryDelay, func() { s.step(func() { s.changes++ }) })
			} else {
				s.disk.record = record
				s.disk.recordAt = recordAt
			}
			s.step(func() {
				s.saving = false
				s.attempted = changes
				s.unsaved = s.unsaved[hooks:]
				s.saved(len(entries), err)
			})
		})
	})
}

func (s *server) saved(entries int, err error) {
	if err == nil {
		s.entries = slices.Clone(s.entries[entries:])
		s.stored += entries
	}
	s.talk.Stored(s.stored, err)
}

// flush calls done once every change so far is saved, or has failed to be.
func (s *server) flush(done func(error)) {
	wanted := s.changes
	s.await(func() bool { return s.attempted >= wanted }, done)
}

// crash loses all that is not on the disk. The agent goes on, and reads the keys
// that are on their way. The next server finds the screen of the last checkpoint.
func (s *server) crash(downtime time.Duration, checkpoint frame) {
	s.tell("server", "crashes")
	s.talk.Leave(errCrashed) // This only frees the job's coroutine.
	s.talk = nil
	s.judge.unsaved = unsavedTime{from: s.disk.recordAt, to: s.now, diskWasFull: s.disk.isFull || s.disk.isBehind}
	for _, w := range s.waiters {
		w.done(errCrashed)
	}
	s.waiters = nil
	for _, hook := range s.unsaved {
		s.whenUp(func() { s.hook(hook) })
	}
	s.saver = saver{disk: s.disk}
	s.deadline = time.Time{}
	s.unread = false
	s.after(downtime, func() { s.restore(checkpoint) })
}

func (s *server) restore(checkpoint frame) {
	s.tell("server", "is back, with a screen that shows %v", checkpoint)
	_, _ = s.terminal.Write([]byte(checkpoint.bytes))
	s.shown = checkpoint

	var entries []turns.Turn
	must(json.Unmarshal(encode(s.disk.journal), &entries))
	load := func() (turns.Snapshot, []turns.Turn, error) { return turns.Snapshot{}, entries, nil }
	talk, err := conversation.Restore(paneID, s.disk.record, load, s.now)
	must(err)
	s.talk = talk
	s.reader = observe.Reader{Agent: s.definition}
	s.pane = api.Pane{}
	s.judge.restored(func(id string) (api.Turn, bool) {
		turn, err := talk.Turn(id)
		if err != nil {
			return api.Turn{}, false
		}
		return turn.Turn, true
	})
	s.step(func() {
		talk.Begin(conversation.Process{Agent: s.definition, Terminal: s.terminal, Adopted: true}, s.now)
	})
	s.agent.repaint()
	s.judge.isMisled = s.disk.isBehind
	restoredAt := s.now
	s.after(redrawLimit, func() {
		s.judge.isMisled = s.judge.isMisled || s.shown.drawnAt.Before(restoredAt)
	})

	backlog := s.backlog
	s.backlog = nil
	for _, arrive := range backlog {
		arrive()
	}
}
