package rpc

import (
	"sync"
	"time"
)

const (
	// maxTurns is how many uses of one bulky call work on their first reply at
	// once. A burst would otherwise build all its replies before the outbox could fill.
	maxTurns = 8
	// longestTurn keeps uses that are slow, or have nothing to send, from holding up the rest.
	longestTurn = time.Second
)

// turns paces a connection's bulky calls. Each name has a line of its own, so a
// slow search holds up no screen.
type turns struct {
	mu     sync.Mutex
	byName map[string]chan struct{}
}

// await returns when it is a call's turn and there is room for its reply. The
// function that it returns ends the turn, and may be called more than once.
func (t *turns) await(name string, out *outbox) (end func()) {
	taken := t.of(name)
	taken <- struct{}{}
	out.awaitRoom()
	giveBack := sync.OnceFunc(func() { <-taken })
	timeout := time.AfterFunc(longestTurn, giveBack)
	return func() {
		timeout.Stop()
		giveBack()
	}
}

func (t *turns) of(name string) chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byName == nil {
		t.byName = map[string]chan struct{}{}
	}
	if t.byName[name] == nil {
		t.byName[name] = make(chan struct{}, maxTurns)
	}
	return t.byName[name]
}
