package conversation

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/notice"
	"github.com/hailmux/hailmux/panes/internal/observe"
)

const (
	// quietTime is how long another's key is given to show on the screen.
	quietTime = 300 * time.Millisecond
	// steadyTime is how long a dialog must stand unchanged before Enter.
	steadyTime = 100 * time.Millisecond
	// retryTime is how long an Enter may go unconfirmed before it counts as swallowed.
	retryTime = 2 * time.Second
	// patience is how long an agent gets to show any effect of a key.
	patience = 15 * time.Second
	// detachGrace is how long a leaving server waits for a key sequence to finish.
	detachGrace = 3 * time.Second
)

var errTyping = errors.New("hailmux is typing into this pane")

// typist types into one agent process. Whoever types holds the keyboard from
// their look at the screen until their last key has had its effect.
type typist struct {
	c        *Conversation
	adapter  *agent.Agent
	keys     agent.Keys
	terminal *engine.Terminal
	observer *observe.Observer
	keyboard chan struct{} // full while somebody holds it

	begun chan struct{} // closed once observer is set
	ctx   context.Context
	stop  context.CancelFunc
	work  sync.WaitGroup

	dropped bool // a dialog came up over the last paste; only run uses it

	// Guarded by the conversation's lock.
	touched     time.Time      // another's last key
	interrupted time.Time      // when a turn last was
	firstReady  time.Time      // when the input box first showed
	obstacle    api.NullString // what on the screen keeps the next prompt back
	trust       *api.Question  // a dialog for --trust to accept
	answered    string         // the last question that got its final key
}

func newTypist(c *Conversation, p Process) *typist {
	t := &typist{
		c: c, adapter: p.Adapter, keys: p.Adapter.Keys, terminal: p.Terminal,
		keyboard: make(chan struct{}, 1), begun: make(chan struct{}),
	}
	if p.Adopted { // the screen is a checkpoint until the agent repaints, and hooks may be on their way
		t.touched = time.Now().Add(retryTime / 2)
	}
	t.ctx, t.stop = context.WithCancel(context.Background())
	return t
}

// run does what needs no caller, each time the conversation changes.
func (t *typist) run() {
	_ = notice.Each(t.ctx, t.c.watchers.Add, func() error {
		var job func()
		if t.c.locked(func() { job = t.due() }); job != nil {
			job()
		}
		return t.ctx.Err()
	})
}

func (t *typist) due() func() {
	c, status := t.c, t.c.saved.Status
	switch {
	case t.trust != nil:
		return func() { t.exclusively(t.acceptTrust) }
	case c.Stashed && status.Question == nil && status.Draft == "":
		return t.restoreDraft
	case c.Ledger.next() != nil && status.Ready && c.Ledger.Running == nil:
		return t.deliver
	}
	return nil
}

// exclusively runs fn with the keyboard, unless the typist is stopped first.
func (t *typist) exclusively(fn func()) {
	if release, err := t.take(t.ctx); err == nil {
		defer release()
		fn()
	}
}

// take waits until other people's keys have had time to show, and takes the keyboard.
func (t *typist) take(ctx context.Context) (release func(), err error) {
	for {
		select {
		case t.keyboard <- struct{}{}:
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-t.ctx.Done():
			return nil, api.Errorf(api.CodeRefused, "the agent in %s has ended", t.c.cfg.Pane)
		}
		var rest time.Duration
		t.c.locked(func() { rest = quietTime - time.Since(t.touched) })
		if rest <= 0 {
			return func() { <-t.keyboard }, nil
		}
		<-t.keyboard
		t.pause(rest)
	}
}

// Admit is called before each of a person's keys. It fails while hailmux is in
// the middle of a key sequence of its own, and the key must then be dropped.
func (c *Conversation) Admit() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	t := c.typist
	if t == nil || c.saved.Status.State == api.StateExited {
		return nil
	}
	// While somebody types, take holds the keyboard only to find that out.
	if len(t.keyboard) > 0 && time.Since(t.touched) >= quietTime {
		return errTyping
	}
	t.touched = time.Now()
	return nil
}

// AdmitCaller is Admit for a call that sends keys. It waits rather than fails,
// and keeps agents away from questions.
func (c *Conversation) AdmitCaller(ctx context.Context) error {
	t := c.agent()
	if t == nil {
		return nil
	}
	select {
	case t.keyboard <- struct{}{}:
		defer func() { <-t.keyboard }()
	case <-t.ctx.Done():
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := t.guard(ctx); err != nil {
		return err
	}
	c.locked(func() { t.touched = time.Now() })
	return nil
}

// guard refuses an agent's keys while a question is open, unless the config allows them.
func (t *typist) guard(ctx context.Context) error {
	if now := t.look(); (now.Question != nil || now.Dialog != nil) && !t.c.cfg.Settings().AgentsMayAnswer && rpc.ByAgent(ctx) {
		return api.Errorf(api.CodeRefused, "an agent may not answer the question in %s; leave it to a person, who can also set agents_may_answer in the config", t.c.cfg.Pane)
	}
	return nil
}

// scene is the agent's status and screen at one moment.
type scene struct {
	hookstore.Status
	Dialog      *agent.Dialog
	Box         *agent.Box
	Interrupted bool // the screen says that the last turn was
}

func (t *typist) look() scene {
	status, sight := t.observer.Look()
	return scene{status, unscrolled(sight.Dialog, status.Question), sight.Box, sight.Interrupted}
}

// atBox reports whether a key would go to the input box.
func (s scene) atBox() bool {
	return s.Box != nil && s.Dialog == nil && s.Question == nil && s.State != api.StateExited
}

// resting reports whether Enter would start a turn.
func (s scene) resting() bool { return s.atBox() && s.Ready && !s.InTurn }

// until watches the screen and the conversation until reached is true, for at most limit.
func (t *typist) until(limit time.Duration, reached func(scene) bool) (scene, bool) {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	changed := make(chan struct{}, 1)
	defer t.c.watchers.Add(func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	})()
	for {
		scanned := t.observer.Scanned()
		now := t.look()
		if t.ctx.Err() == nil && reached(now) {
			return now, true
		}
		select {
		case <-scanned:
		case <-changed:
		case <-timer.C:
			now = t.look()
			return now, reached(now)
		case <-t.ctx.Done():
			return now, false
		}
	}
}

// pause reports whether d passed before the typist was stopped.
func (t *typist) pause(d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-t.ctx.Done():
	}
	return t.ctx.Err() == nil
}

func (t *typist) press(name string) { t.send(key(name)) }

func (t *typist) send(in engine.Input) {
	if t.ctx.Err() == nil {
		_ = t.terminal.Input(in) // every key is checked by its effect
	}
}

func key(name string) engine.Key {
	k, err := engine.ParseKey(name)
	if err != nil {
		panic(err) // the names are constants
	}
	return k
}
