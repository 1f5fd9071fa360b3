package engine

import (
	"errors"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hailmux/hailmux/engine/internal/ring"
	"github.com/hailmux/hailmux/engine/ttywait"
)

const (
	// A log has room for about as much output as fills the scrollback. So when a
	// flood overruns it, the part that is lost has mostly scrolled away already.
	logBytesPerLine = 256
	minLogBytes     = 1 << 20
	maxLogBytes     = 64 << 20
	// maxReplayedResizes keeps a replay short, since each resize wraps the whole scrollback.
	maxReplayedResizes = 16
	// logRetryDelay is how long after a log has failed it is tried again, if there is output.
	logRetryDelay = 5 * time.Second
	// A log's pages are given back trimDelay after there are more than maxResident bytes of them.
	maxResident = 16 << 10
	trimDelay   = 100 * time.Millisecond
	// More output than floodBytes within trimDelay is a flood, which would soon need those pages again.
	floodBytes = 64 << 10
)

// LogOptions say where a terminal logs the output of a process.
type LogOptions struct {
	Path    string
	Process int
	// From is the position that the terminal has reached, and Stored is that of
	// the last checkpoint. Both are zero for a new process on a blank terminal.
	From, Stored Position
	// Failed is told why the log cannot be kept for now. The output goes on without it.
	Failed func(error)
}

// An outputLog is what has happened to a terminal since its last checkpoint.
// Only the pump touches the file, so that nobody else waits for a disk.
type outputLog struct {
	options  LogOptions
	capacity int
	renew    atomic.Bool // asks the pump for a new file

	// These are the pump's own.
	ring          *ring.Writer // nil before the first read, and after a failure
	end           Position
	retryAt       time.Time
	trimAt        time.Time
	trimPlannedAt uint64 // end.Bytes when trimAt was set

	mu      sync.Mutex    // is taken inside the terminal's lock, and guards what follows
	reached Position      // by the emulator
	resizes []ring.Resize // those that the pump has yet to log
	stored  Position      // of the last checkpoint
	first   Position      // of the ring
}

// neverReached stands for the first position of a ring that has failed.
var neverReached = Position{Bytes: math.MaxUint64}

// KeepLog has the next PTY on this terminal log all output and resizes until it
// is closed. A [Checkpoint] and [Terminal.Replay] then rebuild the terminal
// after a crash. KeepLog itself touches no file.
func (t *Terminal) KeepLog(options LogOptions) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.log = &outputLog{
		options:  options,
		capacity: min(max(t.scrollback*logBytesPerLine, minLogBytes), maxLogBytes),
		end:      options.From, reached: options.From, first: options.From, stored: options.Stored,
	}
	if options.From == (Position{}) { // No checkpoint says what size it began with.
		t.log.noteResize(t.emu.Size())
	}
}

// RemoveLog deletes a log, unless a newer hailmux wrote it.
func RemoveLog(path string) error { return ring.Remove(path) }

func (t *Terminal) currentLog() *outputLog {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.log
}

func (t *Terminal) endLog(l *outputLog) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.log == l {
		t.log = nil
	}
}

// noteOutput and noteResize run under the terminal's lock, which puts them in the emulator's order.
func (l *outputLog) noteOutput(size int) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.reached.Bytes += uint64(size)
}

func (l *outputLog) noteResize(cols, rows int) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.reached.Resizes++
	l.resizes = append(l.resizes, ring.Resize{At: l.reached.Bytes, Cols: uint32(cols), Rows: uint32(rows)})
}

// read is the pump's read of the master, by way of the ring if there is one.
// A fault of the ring is an error only if it is [ring.ErrLost].
func (l *outputLog) read(master int, buf []byte) (int, error) {
	if l == nil {
		return ttywait.Read(master, buf)
	}
	if l.renew.CompareAndSwap(true, false) {
		l.close()
		l.retryAt = time.Time{}
	}
	if l.ring == nil && time.Now().After(l.retryAt) {
		l.open()
	}
	l.logResizes()
	n, err := l.readThroughRing(master, buf)
	l.end.Bytes += uint64(max(n, 0))
	return n, err
}

func (l *outputLog) readThroughRing(master int, buf []byte) (int, error) {
	if l.ring == nil {
		return ttywait.Read(master, buf)
	}
	n, err := l.ring.Read(master, buf)
	if !errors.Is(err, ring.ErrFault) {
		return n, err
	}
	l.fail(err)
	if errors.Is(err, ring.ErrLost) {
		return 0, err
	}
	if n == 0 {
		return ttywait.Read(master, buf)
	}
	return n, nil
}

func (l *outputLog) open() {
	var err error
	if l.ring, err = ring.Create(l.options.Path, l.options.Process, l.capacity, l.end); err != nil {
		l.fail(err)
		return
	}
	l.setFirst(l.end)
}

func (l *outputLog) logResizes() {
	l.mu.Lock()
	resizes := l.resizes
	l.resizes = nil
	l.mu.Unlock()
	for _, resize := range resizes {
		l.end.Resizes++
		if l.ring == nil {
			continue
		}
		if err := l.ring.Resize(resize); err != nil {
			l.fail(err)
		}
	}
}

// fail removes the file, since a later server would take it for the whole output.
func (l *outputLog) fail(why error) {
	l.close()
	_ = ring.Remove(l.options.Path)
	l.retryAt = time.Now().Add(logRetryDelay)
	l.setFirst(neverReached)
	l.options.Failed(why)
}

func (l *outputLog) setFirst(first Position) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.first = first
}

// trimIfDue gives back the memory that output has filled, once any flood is
// over. It returns how long the pump may wait before it calls again.
func (l *outputLog) trimIfDue() time.Duration {
	if l == nil || l.ring == nil || l.ring.Resident() <= maxResident {
		return ttywait.Forever
	}
	if l.trimAt.IsZero() || l.end.Bytes-l.trimPlannedAt > floodBytes {
		l.trimAt = time.Now().Add(trimDelay)
		l.trimPlannedAt = l.end.Bytes
	}
	if rest := time.Until(l.trimAt); rest > 0 {
		return max(rest, time.Millisecond) // A shorter wait would be none at all.
	}
	l.ring.Trim()
	l.trimAt = time.Time{}
	return ttywait.Forever
}

func (l *outputLog) close() {
	if l != nil && l.ring != nil {
		l.ring.Close()
		l.ring = nil
	}
}
