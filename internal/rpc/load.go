package rpc

import (
	"context"
	"sync"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// What one connection may have under way.
const (
	maxRunning = 4096
	// maxHeld bounds the parameters of its calls, and the responses that wait for the rest of their batch.
	maxHeld = 64 << 20
	// longestStall is how long a call waits for room while none of the others ends.
	longestStall = time.Second
)

// load is the calls of one connection.
type load struct {
	ended chan struct{} // has a value if a call has ended since the last look
	// stalled is set from a wait in vain until there is room again. Only add uses it.
	stalled bool

	mu      sync.Mutex
	running map[*runningCall]bool
	held    int
}

// runningCall is a request that has no response yet. Several may have the same id.
type runningCall struct {
	id     string
	size   int
	cancel context.CancelFunc
}

func newLoad() *load {
	return &load{ended: make(chan struct{}, 1), running: map[*runningCall]bool{}}
}

// add holds a burst back while its calls keep ending. If they all last, it
// refuses the call, since the message that cancels one may be the next to be read.
func (l *load) add(call *runningCall, out *outbox) error {
	for {
		if added := l.tryAdd(call); added {
			l.stalled = false
			return nil
		}
		if l.stalled {
			return api.Errorf(api.CodeOverflow, "this call was not made: a connection may have %d under way, which hold %d MiB", maxRunning, maxHeld>>20)
		}
		select {
		case <-l.ended:
		case <-time.After(longestStall):
			waitedForClient := out.awaitRoom()
			l.stalled = !waitedForClient
		}
	}
}

func (l *load) tryAdd(call *runningCall) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.running) >= maxRunning || l.held+call.size > maxHeld {
		return false
	}
	l.running[call] = true
	l.held += call.size
	return true
}

func (l *load) remove(call *runningCall) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.running, call)
	l.held -= call.size
	select {
	case l.ended <- struct{}{}:
	default:
	}
}

func (l *load) cancel(id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for call := range l.running {
		if call.id == id {
			call.cancel()
		}
	}
}

// hold counts a response that waits for its batch, if there is room for it.
func (l *load) hold(size int) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.held+size > maxHeld {
		return api.Errorf(api.CodeOverflow, "the response to this call was dropped, since a connection's batches may hold %d MiB", maxHeld>>20)
	}
	l.held += size
	return nil
}

// adjust changes the count of bytes that are held, whatever the limit.
func (l *load) adjust(size int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.held += size
}
