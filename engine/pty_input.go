package engine

import (
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sys/unix"
)

const (
	// maxUnsent is how much input may wait for a program that does not read.
	maxUnsent = 32 << 20
	// maxUnsentReplies keeps a program that asks and never reads from filling
	// the queue ahead of a person's keys.
	maxUnsentReplies = 64 << 10
	// kernelInput is the least that a kernel takes before it stops looking for Ctrl+C.
	kernelInput = 1000
)

// ErrInputFull is the error for input that has no room to wait in.
var ErrInputFull = errors.New("the program is not reading its input, and at most 32 MiB can wait for it")

// An inputQueue is what the kernel had no room for yet.
type inputQueue struct {
	data    []byte
	replies int // bytes of replies added since the queue was last empty
}

// Write sends raw input to the program, whole or not at all. It never blocks.
// A key that raises a signal, such as Ctrl+C, does not wait behind unread input.
func (p *PTY) Write(data []byte) (int, error) { return p.send(data, false) }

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
	if len(data) == 1 && data[0] < ' ' && (p.pasted || len(p.input.data) > 0) {
		p.makeWayFor(data[0])
	}
	p.pasted = p.pasted || len(data) > kernelInput
	q, rest := &p.input, data
	switch {
	case len(q.data)+len(data) > maxUnsent, isReply && q.replies > maxUnsentReplies:
		return 0, ErrInputFull
	case len(q.data) == 0:
		n, err := p.writeSome(data)
		if err != nil || n == len(data) {
			return n, err
		}
		rest = data[n:]
		p.wakePump()
	}
	q.data = append(q.data, rest...)
	if isReply {
		q.replies += len(rest)
	}
	return len(data), nil
}

// makeWayFor discards the unread input if key raises a signal. The kernel does
// the same, but only when it gets to the key, which may be never.
func (p *PTY) makeWayFor(key byte) {
	s, err := unix.IoctlGetTermios(p.master, getSettings)
	if err != nil || s.Lflag&(unix.ISIG|unix.NOFLSH) != unix.ISIG || key == 0 {
		return
	}
	if (key == s.Cc[unix.VINTR] || key == s.Cc[unix.VQUIT] || key == s.Cc[unix.VSUSP]) && discardInput(p.master, s) == nil {
		p.input, p.pasted = inputQueue{}, false
	}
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
	if q.data = q.data[n:]; err != nil || len(q.data) == 0 {
		*q = inputQueue{}
	}
	return len(q.data) > 0
}

func (p *PTY) writeSome(data []byte) (int, error) {
	n, err := unix.Write(p.master, data)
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
