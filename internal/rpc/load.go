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
	// turns is how many calls work on their first reply at once. A burst of
	// requests would otherwise all build theirs before the outbox could fill.
	turns = 4
	// longestTurn keeps slow calls from holding up those behind them.
	longestTurn = time.Second
	// maxInLine is how many may wait for a turn while the messages after them are read.
	maxInLine = 256
)

// load is the calls of one connection.
type load struct {
	line  chan struct{}
	turns chan struct{}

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
	return &load{line: make(chan struct{}, maxInLine), turns: make(chan struct{}, turns), running: map[*runningCall]bool{}}
}

// joinLine waits while the line for a turn is full.
func (l *load) joinLine() { l.line <- struct{}{} }

// awaitTurn follows joinLine. A turn begins when there is room for its reply. It
// returns the function that ends the turn, which may be called more than once.
func (l *load) awaitTurn(out *outbox) (end func()) {
	l.turns <- struct{}{}
	out.awaitRoom()
	<-l.line
	giveBack := sync.OnceFunc(func() { <-l.turns })
	timeout := time.AfterFunc(longestTurn, giveBack)
	return func() {
		timeout.Stop()
		giveBack()
	}
}

// add refuses a call rather than wait for room, since the message that cancels
// another may be the next to be read.
func (l *load) add(call *runningCall) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.running) >= maxRunning || l.held+call.size > maxHeld {
		return api.Errorf(api.CodeOverflow, "this call was not made: a connection may have %d under way, which hold %d MiB", maxRunning, maxHeld>>20)
	}
	l.running[call] = true
	l.held += call.size
	return nil
}

func (l *load) remove(call *runningCall) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.running, call)
	l.held -= call.size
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
