package engine

import (
	"bytes"
	"errors"

	"github.com/hailmux/hailmux/engine/internal/ring"
	"github.com/hailmux/hailmux/engine/internal/vt"
)

// A Position counts the output and the resizes that a process's log has had.
type Position = ring.Position

// A Checkpoint is a snapshot, and the place from which the log continues it.
type Checkpoint struct {
	Update
	// Position is nil if the terminal keeps no log. Otherwise Process is whose log it is.
	Position *Position
	Process  int

	log *outputLog
}

// Checkpoint returns the terminal as it stands.
func (t *Terminal) Checkpoint() Checkpoint {
	emu, c := t.cloneAtPosition()
	c.Update = snapshotOf(emu)
	return c
}

// cloneAtPosition takes both under one lock, so that no output falls between them.
func (t *Terminal) cloneAtPosition() (*vt.Emulator, Checkpoint) {
	t.mu.Lock()
	defer t.mu.Unlock()
	emu := t.emu.Clone()
	l := t.log
	if l == nil {
		return emu, Checkpoint{}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return emu, Checkpoint{Position: new(l.reached), Process: l.options.Process, log: l}
}

// MarkStored says that the checkpoint would survive a crash, so the log before it is not needed.
func (c Checkpoint) MarkStored() {
	if c.log == nil {
		return
	}
	c.log.mu.Lock()
	defer c.log.mu.Unlock()
	c.log.stored = *c.Position
}

// NeedsCheckpoint reports whether the log cannot rebuild the terminal from the
// last checkpoint, or soon could not. That is always so without a log.
func (t *Terminal) NeedsCheckpoint() bool {
	l := t.currentLog()
	if l == nil {
		return true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.stored.Lacks(l.first) ||
		l.reached.Bytes-l.stored.Bytes > uint64(l.capacity/2) ||
		l.reached.Resizes-l.stored.Resizes > maxReplayedResizes
}

// LogLaps returns how many times the output has gone round the log.
func (t *Terminal) LogLaps() uint64 {
	l := t.currentLog()
	if l == nil {
		return 0
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.reached.Bytes / uint64(l.capacity)
}

var errStaleLog = errors.New("the log ends before the checkpoint")

// Replay brings a terminal from a checkpoint to the end of a process's log, and
// returns that position. It sends no replies, and of the events it fires only the
// marks, since nothing on the screen would make up for one that was missed. If
// the log no longer goes back to the checkpoint, that is a gap: see [Terminal.MarkGap] for
// modes. After an error the rest is missing, and marking that is the caller's job.
func (t *Terminal) Replay(path string, process int, from Position, modes []byte) (Position, error) {
	log, err := ring.Open(path, process)
	if err != nil {
		return Position{}, err
	}
	defer log.Close()
	oldest, end := log.Range()
	if end.Bytes < from.Bytes {
		return Position{}, errStaleLog
	}
	if from.Lacks(oldest) {
		t.MarkGap(modes)
	}
	startsInsideLine := from.Bytes < oldest.Bytes
	output := func(data []byte) {
		if startsInsideLine { // Its end alone would read as a line that was never printed.
			data = data[bytes.IndexByte(data, '\n')+1:]
			startsInsideLine = false
		}
		t.replayOutput(data)
	}
	resize := func(cols, rows int) {
		t.restore(func() { t.emu.Resize(cols, rows) })
	}
	err = log.Replay(from, output, resize)
	// The checkpoint may have had a resize that the pump had yet to log.
	end.Resizes = max(end.Resizes, from.Resizes)
	return end, err
}

func (t *Terminal) replayOutput(data []byte) {
	var events []Event
	t.restore(func() {
		t.emu.Write(data)
		_, events = t.emu.TakeOutput()
	})
	for _, event := range events {
		if event.Kind == EventMark {
			t.listeners.call(event)
		}
	}
}

// MarkGap says on the screen that output is missing, so that what comes next is
// not read as the end of what came before. The missing output may have changed
// the modes, so it then applies modes, which is a ModesSnapshot or nil. It sends
// no replies and fires no events.
func (t *Terminal) MarkGap(modes []byte) {
	t.restore(func() {
		t.emu.MarkGap()
		t.emu.Write(modes)
	})
}
