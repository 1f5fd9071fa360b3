package engine

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/hailmux/hailmux/engine/internal/input"
	"github.com/hailmux/hailmux/engine/internal/vt"
)

const (
	// heldFrameTimeout is how long synchronized output may hold a frame back.
	heldFrameTimeout = time.Second
	// maxParsedAtOnce is how much output is parsed under the lock at a time.
	maxParsedAtOnce = 4 << 10
)

// ErrNotConnected is the error of Input when nothing is there to take it.
var ErrNotConnected = errors.New("no program is reading this terminal")

// A Terminal turns a program's output into a screen. It is safe for concurrent
// use. Callbacks run on the goroutine that made the change, with no lock held:
// they may call any method, and the program's output waits for them.
type Terminal struct {
	mu         sync.Mutex
	emu        *vt.Emulator
	keys       io.Writer
	replies    io.Writer
	followers  []*Follower
	hold       int // the held frame that holdTimer was set for
	holdTimer  *time.Timer
	scrollback int
	log        *outputLog // nil unless a process's output is logged

	watchers  callbacks[struct{}]
	listeners callbacks[Event]
	taps      callbacks[Update]
}

// New returns a blank terminal that keeps scrollback lines. Here and in Resize
// the size is brought within 2 to 2,000 columns and 1 to 1,000 rows.
func New(cols, rows, scrollback int) *Terminal {
	return &Terminal{emu: vt.New(cols, rows, scrollback), scrollback: scrollback}
}

// Connect says where Input and the replies to the program's queries go. Either
// may be nil, as replies is for a copy of another terminal. Neither may block.
func (t *Terminal) Connect(keys, replies io.Writer) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.keys = keys
	t.replies = replies
}

// Write takes the program's output, split anywhere. It never fails.
func (t *Terminal) Write(p []byte) (int, error) {
	t.write(p, nil)
	return len(p), nil
}

// write takes output that is in the log, or in none if that is nil.
func (t *Terminal) write(p []byte, log *outputLog) {
	t.taps.call(Update{Data: p})
	for part := range slices.Chunk(p, maxParsedAtOnce) {
		t.change(func() {
			log.noteOutput(len(part))
			t.feedFollowers(Update{Data: part})
			t.emu.Write(part)
		})
	}
	t.watchers.call(struct{}{})
}

// Resize changes the size, and wraps the screen and the scrollback anew.
func (t *Terminal) Resize(cols, rows int) {
	resized := false
	t.change(func() {
		oldCols, oldRows := t.emu.Size()
		t.emu.Resize(cols, rows)
		cols, rows = t.emu.Size()
		resized = cols != oldCols || rows != oldRows
		if resized {
			t.log.noteResize(cols, rows)
			t.feedFollowers(Update{Cols: cols, Rows: rows})
		}
	})
	if resized {
		t.taps.call(Update{Cols: cols, Rows: rows})
		t.watchers.call(struct{}{})
	}
}

// SetColors gives the outer terminal's colours. A program that asked to know
// is told of a change between dark and light.
func (t *Terminal) SetColors(c Colors) { t.change(func() { t.emu.SetColors(c) }) }

// Size returns the number of columns and rows.
func (t *Terminal) Size() (cols, rows int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.emu.Size()
}

// Modes returns the modes that the program has set.
func (t *Terminal) Modes() Modes {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.emu.Modes()
}

// Title returns the title that the program has set.
func (t *Terminal) Title() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.emu.Title()
}

// Input sends in to the program, in one write and in the encoding that it
// asked for. A mouse or focus event that it did not ask for is dropped.
func (t *Terminal) Input(in Input) error {
	t.mu.Lock()
	modes := t.emu.Modes()
	keys := t.keys
	t.mu.Unlock()
	if keys == nil {
		return ErrNotConnected
	}
	data := input.Encode(in, modes)
	if len(data) == 0 {
		return nil
	}
	_, err := keys.Write(data)
	return err
}

// Watch calls changed whenever the screen may have changed. Here, in Listen and
// in Tap, a callback that is under way may finish after stop returns.
func (t *Terminal) Watch(changed func()) (stop func()) {
	return t.watchers.add(func(struct{}) { changed() })
}

// Listen calls onEvent with each event, in order, before Watch tells of the
// output that held it.
func (t *Terminal) Listen(onEvent func(Event)) (stop func()) { return t.listeners.add(onEvent) }

// Tap calls onUpdate with all output, before it is parsed, and with each new size.
// The update's Data is valid only during the call.
func (t *Terminal) Tap(onUpdate func(Update)) (stop func()) { return t.taps.add(onUpdate) }

// change runs edit under the lock, then delivers what the emulator had to say.
func (t *Terminal) change(edit func()) {
	t.mu.Lock()
	t.recoverFrom(edit)
	t.updateHoldTimer()
	program := t.replies
	replies, events := t.emu.TakeOutput()
	t.mu.Unlock()

	if program != nil && len(replies) > 0 {
		_, _ = program.Write(replies) // A program that does not read goes unanswered.
	}
	for _, event := range events {
		t.listeners.call(event)
	}
}

// recoverFrom turns a panic in the emulator into a blank screen and an event.
func (t *Terminal) recoverFrom(edit func()) {
	defer func() {
		if cause := recover(); cause != nil {
			t.emu.Salvage(fmt.Sprintf("%v\n%s", cause, debug.Stack()))
			t.restartFollowers()
		}
	}()
	edit()
}

// updateHoldTimer keeps a timer running exactly while a frame is held back.
func (t *Terminal) updateHoldTimer() {
	hold := t.emu.Hold()
	if hold == t.hold {
		return
	}
	if t.holdTimer != nil {
		t.holdTimer.Stop()
	}
	t.hold = hold
	t.holdTimer = nil
	if hold != 0 {
		t.holdTimer = time.AfterFunc(heldFrameTimeout, func() { t.release(hold) })
	}
}

// release shows the real screen, unless the program has ended that hold itself.
func (t *Terminal) release(hold int) {
	t.change(func() {
		if t.emu.Hold() == hold {
			t.emu.Release()
		}
	})
	t.watchers.call(struct{}{})
}
