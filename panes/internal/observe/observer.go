// Package observe follows one agent: it reads a terminal and hooks through the
// agent's adapter into a [hookstore.Fold].
//
//	tracker.go   that wiring, on any clock
//	observer.go  the same live, with a timer and a subscriber
//	screen.go    a terminal's rows, as an agent's reader takes them
//	reason.go    signals in words, for explain
//	usage.go     tokens, from the transcript
//	detect.go    noticing an agent in a shell
//	record.go    writing a recording
//	replay.go    running one
package observe

import (
	"cmp"
	"encoding/json"
	"log/slog"
	"reflect"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// Config says what to observe.
type Config struct {
	Adapter  *agent.Agent
	Terminal *engine.Terminal
	// Saved is what [Observer.Save] gave for the same process, if anything.
	Saved json.RawMessage
	// QuietAfter is how long a working agent may give no sign of life. It may be nil.
	QuietAfter func() time.Duration
	// Recorder gets the hooks and the exit. It may be nil.
	Recorder *Recorder
	// Changed is told of each change, in order, on a goroutine of the
	// observer's that holds no lock. It may call any method but Close.
	Changed func(hookstore.Status, []hookstore.Edge)
}

// Observer follows one agent process. It is safe for concurrent use.
type Observer struct {
	config Config
	stops  []func()
	work   sync.WaitGroup

	mu      sync.Mutex
	tracker tracker
	timer   *time.Timer
	last    hookstore.Status // as last queued for Changed
	queue   []change
	telling bool
	scanned chan struct{}
	closed  bool
}

type change struct {
	status hookstore.Status
	edges  []hookstore.Edge
}

type saved struct {
	Fold *hookstore.Fold
	// Untold holds the edges that Changed has not had yet.
	Untold []hookstore.Edge `json:",omitempty"`
}

// New starts to observe.
func New(config Config) *Observer {
	o := &Observer{config: config}
	o.tracker = tracker{signals: config.Adapter, terminal: config.Terminal, applied: o.applied}
	o.do(func(now time.Time) {
		o.stops = []func(){
			config.Terminal.Listen(func(e engine.Event) { o.do(func(now time.Time) { o.tracker.event(e, now) }) }),
			config.Terminal.Watch(func() { o.do(o.tracker.damage) }),
		}
		o.begin(now)
	})
	return o
}

func (o *Observer) begin(now time.Time) {
	t := &o.tracker
	t.damage(now)
	if len(o.config.Saved) > 0 {
		state := saved{Fold: &t.fold}
		if err := json.Unmarshal(o.config.Saved, &state); err != nil {
			slog.Warn("an agent's saved state is unreadable, so it is learnt anew", "error", err)
		}
		o.applied(now, state.Untold)
		t.apply(hookstore.Gap{}, now)
		return
	}
	t.apply(hookstore.Tick{}, now)
	// Any other screen or title is left over from a shell.
	if sight := t.signals.ReadScreen(readScreen(t.terminal)); sight.Unread != "" {
		t.sight = sight
	}
	if title := o.config.Terminal.Title(); t.signals.ReadTitle(title).Own {
		t.event(engine.Event{Kind: engine.EventTitle, Text: title}, now)
	}
}

// do runs one step under the lock, and sets the timer for the next.
func (o *Observer) do(step func(now time.Time)) {
	var quietAfter time.Duration
	if o.config.QuietAfter != nil {
		quietAfter = o.config.QuietAfter()
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	defer survive()
	if o.closed {
		return
	}
	o.tracker.fold.QuietAfter = quietAfter
	step(time.Now())
	switch due := o.tracker.deadline(); {
	case o.timer == nil && !due.IsZero():
		o.timer = time.AfterFunc(time.Until(due), o.wake)
	case !due.IsZero():
		o.timer.Reset(time.Until(due))
	case o.timer != nil:
		o.timer.Stop()
	}
}

// survive keeps a fault in reading one agent from ending the server, as it
// would again whenever that screen is restored.
func survive() {
	if cause := recover(); cause != nil {
		slog.Error("an agent's signal could not be read", "cause", cause, "stack", string(debug.Stack()))
	}
}

func (o *Observer) wake() {
	o.do(func(now time.Time) {
		o.tracker.wake(now)
		o.signalScan()
	})
}

func (o *Observer) signalScan() {
	if o.scanned != nil {
		close(o.scanned)
		o.scanned = nil
	}
}

// applied queues a change, unless it is a sign of life and no more.
func (o *Observer) applied(_ time.Time, edges []hookstore.Edge) {
	status := o.tracker.fold.Status()
	o.last.Life = status.Life
	if len(edges) == 0 && reflect.DeepEqual(status, o.last) {
		return
	}
	if o.last.InTurn && !status.InTurn {
		time.AfterFunc(usageDelay, func() { o.readUsage(status.Session, status.Transcript) })
	}
	o.last = status
	o.queue = append(o.queue, change{status, edges})
	o.signalScan()
	if !o.telling {
		o.telling = true
		o.work.Go(o.tell)
	}
}

func (o *Observer) tell() {
	for {
		o.mu.Lock()
		if o.telling = len(o.queue) > 0; !o.telling {
			o.queue = nil
			o.mu.Unlock()
			return
		}
		next := o.queue[0]
		o.queue = o.queue[1:]
		o.mu.Unlock()
		o.config.Changed(next.status, next.edges)
	}
}

// Hook takes the payload of a hook that fired at a time; zero is now.
func (o *Observer) Hook(payload []byte, at time.Time) (err error) {
	o.do(func(now time.Time) { err = o.tracker.hook(payload, cmp.Or(at, now), now) })
	if err == nil && o.config.Recorder != nil {
		o.config.Recorder.hook(payload)
	}
	return err
}

// Exit says that the process has ended.
func (o *Observer) Exit(code int) {
	if o.config.Recorder != nil {
		o.config.Recorder.exit(code)
	}
	o.do(func(now time.Time) { o.tracker.apply(hookstore.Exit(code), now) })
}

// Interrupted says that a key that ends a turn is sent: Esc, or a denial.
func (o *Observer) Interrupted() {
	o.do(func(now time.Time) { o.tracker.apply(hookstore.Interrupt{}, now) })
}

// Status is how things stand, which may be ahead of what Changed was told.
func (o *Observer) Status() hookstore.Status {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.tracker.fold.Status()
}

// Look reads the screen now. Use it before any key is sent.
func (o *Observer) Look() (status hookstore.Status, sight agent.Sight) {
	o.do(func(now time.Time) {
		was := o.tracker.sight
		o.tracker.scan(now)
		status, sight = o.tracker.fold.Status(), o.tracker.sight
		if !reflect.DeepEqual(was, sight) {
			o.signalScan()
		}
	})
	return status, sight
}

// Scanned returns a channel that is closed when the screen or the status may
// have changed. Take it, then Look, then wait.
func (o *Observer) Scanned() <-chan struct{} {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.scanned == nil {
		o.scanned = make(chan struct{})
	}
	return o.scanned
}

// Explain returns the latest signals, newest last.
func (o *Observer) Explain() []api.Reason {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.tracker.reasons)
}

// Save returns the state for [Config.Saved].
func (o *Observer) Save() json.RawMessage {
	o.mu.Lock()
	defer o.mu.Unlock()
	state := saved{Fold: &o.tracker.fold}
	for _, c := range o.queue {
		state.Untold = append(state.Untold, c.edges...)
	}
	data, _ := json.Marshal(state) // plain data always encodes
	return data
}

// Close stops observing, and returns once Changed has had every change.
func (o *Observer) Close() {
	o.mu.Lock()
	o.closed = true
	if o.timer != nil {
		o.timer.Stop()
	}
	o.mu.Unlock()
	for _, stop := range o.stops {
		stop()
	}
	o.work.Wait()
}
