package rpc

import (
	"errors"
	"log/slog"
	"net"
	"sync"
)

const (
	// pauseAtUnsent is how much a client may leave unread before the server stops
	// reading from it. Below that, it may send all its requests before it reads.
	pauseAtUnsent = 4 << 20
	// dropAtUnsent ends the connection. Only calls that were under way at the pause can get there.
	dropAtUnsent = 128 << 20
)

var errUnread = errors.New("it left over 128 MiB of replies unread")

// outbox sends a connection's lines in order, and bounds those that wait.
type outbox struct {
	socket *net.UnixConn

	mu      sync.Mutex
	changed sync.Cond
	waiting net.Buffers
	// queued and sent count bytes from the start of the connection.
	queued, sent int64
	closed       bool
	err          error // why nothing more is sent
}

func newOutbox(socket *net.UnixConn) *outbox {
	o := &outbox{socket: socket}
	o.changed.L = &o.mu
	go o.send()
	return o
}

// put queues a line without waiting, and returns the position of its end.
func (o *outbox) put(pieces ...[]byte) int64 {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.err == nil && o.queued-o.sent > dropAtUnsent {
		slog.Warn("dropped a client", "cause", errUnread)
		o.fail(errUnread)
		_ = o.socket.Close()
	}
	for _, piece := range append(pieces, []byte("\n")) {
		o.queued += int64(len(piece))
		if o.err == nil {
			o.waiting = append(o.waiting, piece)
		}
	}
	o.changed.Broadcast()
	return o.queued
}

// awaitSent returns when all before a position has been sent, or never will be.
func (o *outbox) awaitSent(position int64) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.sent < position {
		if o.err != nil {
			return o.err
		}
		o.changed.Wait()
	}
	return nil
}

// awaitRoom holds back a client that does not read, and reports whether it had to.
func (o *outbox) awaitRoom() (waited bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.err == nil && o.queued-o.sent > pauseAtUnsent {
		waited = true
		o.changed.Wait()
	}
	return waited
}

// close returns when all has been sent.
func (o *outbox) close() {
	o.mu.Lock()
	o.closed = true
	end := o.queued
	o.changed.Broadcast()
	o.mu.Unlock()
	_ = o.awaitSent(end) // A client that has left needs no more.
}

func (o *outbox) send() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.err == nil {
		if len(o.waiting) == 0 {
			if o.closed {
				return
			}
			o.changed.Wait()
			continue
		}
		pieces := o.waiting
		o.waiting = nil
		o.mu.Unlock()
		written, err := pieces.WriteTo(o.socket)
		o.mu.Lock()
		o.sent += written
		if err != nil {
			o.fail(err)
		}
		o.changed.Broadcast()
	}
}

// fail needs o.mu.
func (o *outbox) fail(err error) {
	o.err = err
	o.waiting = nil
}
