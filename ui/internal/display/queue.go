package display

import (
	"errors"
	"sync"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
)

const (
	// maxQueuedBytes has room for the largest paste. Any event counts as
	// eventBytes besides its text.
	maxQueuedBytes = 32 << 20
	eventBytes     = 128
)

var errQueueFull = errors.New("more than 32 MB of it was waiting")

// inputQueue is the person's input on its way to being routed. It is empty
// between events, unless the scene holds input.
type inputQueue struct {
	resumed chan struct{} // has a value once a hold has ended

	mu         sync.Mutex
	events     []uv.Event
	bytes      int
	held       bool
	interrupts func(tea.KeyPressMsg) bool
}

func newInputQueue() *inputQueue { return &inputQueue{resumed: make(chan struct{}, 1)} }

// follow starts or ends a hold, as the scene on show asks.
func (q *inputQueue) follow(scene Scene) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.held && !scene.Hold {
		select {
		case q.resumed <- struct{}{}:
		default:
		}
	}
	q.held = scene.Hold
	q.interrupts = scene.Interrupts
}

// interruptedBy reports whether an event asks to end the hold.
func (q *inputQueue) interruptedBy(event uv.Event) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.held || q.interrupts == nil {
		return false
	}
	switch event := event.(type) {
	case uv.KeyPressEvent:
		return q.interrupts(tea.KeyPressMsg(event))
	case uv.MouseClickEvent:
		return true
	}
	return false
}

func (q *inputQueue) push(event uv.Event) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	size := sizeOf(event)
	if q.bytes+size > maxQueuedBytes {
		return errQueueFull
	}
	q.bytes += size
	q.events = append(q.events, event)
	return nil
}

// pop takes the oldest event. It reports false if there is none, or during a hold.
func (q *inputQueue) pop() (uv.Event, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.held || len(q.events) == 0 {
		return nil, false
	}
	event := q.events[0]
	q.events[0] = nil // This lets go of a large paste.
	q.events = q.events[1:]
	q.bytes -= sizeOf(event)
	return event, true
}

func (q *inputQueue) clear() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.events = nil
	q.bytes = 0
}

func sizeOf(event uv.Event) int {
	if paste, ok := event.(uv.PasteEvent); ok {
		return eventBytes + len(paste.Content)
	}
	return eventBytes
}
