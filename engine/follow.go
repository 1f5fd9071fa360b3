package engine

import (
	"context"
	"slices"

	"github.com/hailmux/hailmux/engine/internal/vt"
)

// maxBacklog is how far a follower may fall behind, in bytes, before what it
// missed is replaced by a snapshot.
const maxBacklog = 1 << 20

// An Update is one step in copying a terminal: a snapshot, output or a new size.
type Update struct {
	// Snapshot says that Data rebuilds a whole terminal of the given size.
	Snapshot bool `json:"snapshot,omitempty"`
	// Cols and Rows are 0 in an update that is only output.
	Cols int    `json:"cols,omitempty"`
	Rows int    `json:"rows,omitempty"`
	Data []byte `json:"data,omitempty"`
}

// Snapshot returns escape sequences that rebuild the terminal: its scrollback,
// both screens, modes, title and any unfinished sequence.
func (t *Terminal) Snapshot() Update { return snapshotOf(t.clone()) }

// clone copies the emulator, so that long reading does not hold the lock.
func (t *Terminal) clone() *vt.Emulator {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.emu.Clone()
}

func snapshotOf(emu *vt.Emulator) Update {
	cols, rows := emu.Size()
	return Update{Snapshot: true, Cols: cols, Rows: rows, Data: emu.Snapshot()}
}

// ModesSnapshot returns a few bytes that give a terminal this one's Modes,
// whatever it had before; see MarkGap. EventModes says when they change.
func (t *Terminal) ModesSnapshot() []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.emu.ModesSnapshot()
}

// Apply takes one step of another terminal. A snapshot replaces everything,
// sends no replies and fires no events.
func (t *Terminal) Apply(u Update) {
	if u.Snapshot {
		t.restore(func() { t.emu.Restore(u.Cols, u.Rows, u.Data) })
		return
	}
	if u.Cols > 0 {
		t.Resize(u.Cols, u.Rows)
	}
	if len(u.Data) > 0 {
		_, _ = t.Write(u.Data) // It never fails.
	}
}

func (t *Terminal) restore(edit func()) {
	t.change(func() {
		edit()
		t.emu.TakeOutput() // What the original terminal said is not said again.
		t.restartFollowers()
	})
	t.watchers.call(struct{}{})
}

// A Follower yields the updates that keep a copy equal to a terminal. It never
// holds the terminal up: one that falls behind gets a new snapshot.
type Follower struct {
	term  *Terminal
	ready chan struct{}

	// Guarded by the terminal's lock.
	stale   bool // the next update is a snapshot
	queue   []Update
	backlog int
}

// Follow returns a follower whose first update is a snapshot. Close it.
func (t *Terminal) Follow() *Follower {
	f := &Follower{term: t, ready: make(chan struct{}, 1), stale: true}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.followers = append(t.followers, f)
	return f
}

// Next waits for the next update. Once ctx has ended it still returns those
// that are waiting, and then the context's error.
func (f *Follower) Next(ctx context.Context) (Update, error) {
	for {
		ended := ctx.Err() // It is read first, so that no update from before the end is missed.
		if emu := f.takeSnapshotIfDue(); emu != nil {
			return snapshotOf(emu), nil
		}
		if u, ok := f.take(); ok {
			return u, nil
		}
		if ended != nil {
			return Update{}, ended
		}
		select {
		case <-f.ready:
		case <-ctx.Done():
		}
	}
}

// Close stops following.
func (f *Follower) Close() {
	t := f.term
	t.mu.Lock()
	defer t.mu.Unlock()
	t.followers = slices.DeleteFunc(t.followers, func(other *Follower) bool { return other == f })
}

// takeSnapshotIfDue returns a copy of the emulator if a snapshot is due.
func (f *Follower) takeSnapshotIfDue() *vt.Emulator {
	f.term.mu.Lock()
	defer f.term.mu.Unlock()
	if !f.stale {
		return nil
	}
	f.stale = false
	return f.term.emu.Clone()
}

func (f *Follower) take() (Update, bool) {
	f.term.mu.Lock()
	defer f.term.mu.Unlock()
	if len(f.queue) == 0 {
		return Update{}, false
	}
	u := f.queue[0]
	f.queue = slices.Delete(f.queue, 0, 1)
	f.backlog -= weight(u)
	return u, true
}

// weight is what an update counts towards the backlog.
func weight(u Update) int {
	const resizeWeight = 4 << 10
	if u.Cols > 0 {
		return resizeWeight
	}
	return len(u.Data)
}

func (f *Follower) add(u Update) {
	if f.stale {
		return
	}
	f.backlog += weight(u)
	if f.backlog > maxBacklog {
		f.restart()
		return
	}
	last := len(f.queue) - 1
	continuesOutput := u.Cols == 0 && last >= 0 && f.queue[last].Cols == 0
	if continuesOutput {
		f.queue[last].Data = append(f.queue[last].Data, u.Data...)
	} else {
		f.queue = append(f.queue, Update{Cols: u.Cols, Rows: u.Rows, Data: slices.Clone(u.Data)})
	}
	f.wake()
}

func (f *Follower) restart() {
	f.stale = true
	f.queue = nil
	f.backlog = 0
	f.wake()
}

func (f *Follower) wake() {
	select {
	case f.ready <- struct{}{}:
	default:
	}
}

func (t *Terminal) feedFollowers(u Update) {
	for _, f := range t.followers {
		f.add(u)
	}
}

func (t *Terminal) restartFollowers() {
	for _, f := range t.followers {
		f.restart()
	}
}
