package engine

import (
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/engine/ttywait"
)

const (
	// maxUnsent is how much input may wait for a program that does not read.
	maxUnsent = 32 << 20
	// maxUnsentReplies keeps a program that asks and never reads from filling
	// the queue ahead of a person's keys.
	maxUnsentReplies = 64 << 10
	// minKernelBuffer is the least that a kernel takes before it stops looking for Ctrl+C.
	minKernelBuffer = 1000
)

// errInputFull is the error for input that has no room to wait in.
var errInputFull = errors.New("the program is not reading its input, and at most 32 MiB can wait for it")

// An inputQueue is what the kernel had no room for yet.
type inputQueue struct {
	data    []byte
	replies int // bytes of replies added since the queue was last empty
}

func (q *inputQueue) hasRoom(size int, isReply bool) bool {
	if isReply && q.replies > maxUnsentReplies {
		return false
	}
	return len(q.data)+size <= maxUnsent
}

// Write sends raw input to the program, whole or not at all. It never blocks.
// A key that raises a signal, such as Ctrl+C, does not wait behind unread input.
func (p *PTY) Write(data []byte) (int, error) {
	ttywait.Hurry() // Somebody may be waiting for the echo, and for that of the next keys.
	return p.send(data, false)
}

// replyWriter takes the terminal's replies to queries, which have a lower limit than keys.
type replyWriter struct{ pty *PTY }

func (w replyWriter) Write(data []byte) (int, error) { return w.pty.send(data, true) }

func (p *PTY) send(data []byte, isReply bool) (int, error) {
	select {
	case <-p.done:
		return 0, ErrNotConnected
	default:
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return 0, ErrNotConnected
	}
	isControlKey := len(data) == 1 && data[0] < ' '
	if isControlKey && (p.pasted || len(p.input.data) > 0) {
		p.discardInputIfSignal(data[0])
	}
	if len(data) > minKernelBuffer {
		p.pasted = true
	}
	if !p.input.hasRoom(len(data), isReply) {
		return 0, errInputFull
	}
	rest := data
	if len(p.input.data) == 0 {
		n, err := p.writeSome(data)
		if err != nil || n == len(data) {
			return n, err
		}
		rest = data[n:]
		p.wakePump() // It must now wait for room as well as for output.
	}
	p.input.data = append(p.input.data, rest...)
	if isReply {
		p.input.replies += len(rest)
	}
	return len(data), nil
}

// discardInputIfSignal discards the unread input if key raises a signal. The kernel does
// the same, but only when it gets to the key, which may be never.
func (p *PTY) discardInputIfSignal(key byte) {
	settings, err := unix.IoctlGetTermios(p.master, getSettings)
	if err != nil || !flushesInput(settings, key) {
		return
	}
	if err := discardInput(p.master, settings); err != nil {
		return
	}
	p.input = inputQueue{}
	p.pasted = false
}

// flushesInput reports whether key raises a signal that empties the kernel's input.
func flushesInput(settings *unix.Termios, key byte) bool {
	const disabled = 0
	if settings.Lflag&unix.ISIG == 0 || settings.Lflag&unix.NOFLSH != 0 || key == disabled {
		return false
	}
	return key == settings.Cc[unix.VINTR] || key == settings.Cc[unix.VQUIT] || key == settings.Cc[unix.VSUSP]
}

// flush writes what the kernel has room for, and reports whether more waits.
func (p *PTY) flush() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	q := &p.input
	if len(q.data) == 0 {
		return false
	}
	n, err := p.writeSome(q.data)
	q.data = q.data[n:]
	if err != nil || len(q.data) == 0 {
		*q = inputQueue{}
	}
	return len(q.data) > 0
}

func (p *PTY) writeSome(data []byte) (int, error) {
	n, err := ttywait.Write(p.master, data)
	if err != nil && !errors.Is(err, unix.EAGAIN) && !errors.Is(err, unix.EINTR) {
		return 0, fmt.Errorf("write to the PTY: %w", err)
	}
	return max(n, 0), nil
}

// Unsent returns the input that still waits. After Stop, Write it to the next
// PTY on the same master.
func (p *PTY) Unsent() []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.input.data)
}
