// Package conversation is all that is said in one pane: the prompts that wait,
// the turns and their results, and the keys that hailmux types into an agent.
// A Conversation lasts as long as its pane, through any number of processes.
//
//	observer ── status, edges ──▶ ledger ──▶ events, waiters
//	                                │ next prompt
//	calls ── answer, interrupt ──▶ typist ──▶ terminal
//
//	conversation.go  the pane's side: processes begin and end, state is saved
//	ledger.go        the queue and the turns, as a plain value
//	track.go         what the observer reports goes into the ledger
//	calls.go         send, result, queue and wait
//	typist.go        one process's keyboard, and who has it
//	deliver.go       a prompt goes into the input box, once
//	answer.go        an answer: choose.go finds its rows, dialog.go presses the keys
//	interrupt.go     a turn is stopped
//	text.go          cleaning a prompt, and knowing it again on the screen
//	response.go      a turn's messages, from the transcript
package conversation

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/sys/notice"
	"github.com/hailmux/hailmux/panes/internal/observe"
)

const savedVersion = 1

// Config ties a conversation to its pane. The callbacks may call Describe, Status
// and Save; no other method may be called under a lock that they take.
type Config struct {
	Pane     string
	Saved    json.RawMessage // from Save, or nil
	Settings func() *config.Config
	// Emit receives turn and question events, in order.
	Emit func(api.Event)
	// Changed says that Describe or Save may give something new.
	Changed func()
	// Persist stores Save's result before it returns.
	Persist func() error
	// Wake starts a suspended pane.
	Wake func(context.Context) error
}

// Process is what runs in the pane.
type Process struct {
	Adapter  *agent.Agent // nil for a shell or a command
	Terminal *engine.Terminal
	Trust    bool // accept the folder-trust dialog
	Recorder *observe.Recorder
	Adopted  bool // it was running when Config.Saved was made
}

// saved is the part of a conversation that outlives the server.
type saved struct {
	Version  int              `json:"version"`
	Ledger   ledger           `json:"ledger"`
	Status   hookstore.Status `json:"status"`
	Asked    *api.Question    `json:"asked,omitempty"`   // announced, and not yet closed
	Stashed  bool             `json:"stashed,omitempty"` // a person's draft was put aside for an answer
	Trusting bool             `json:"trusting,omitempty"`
	Observer json.RawMessage  `json:"observer,omitempty"`
}

// Conversation is safe for concurrent use.
type Conversation struct {
	cfg        Config
	publishing sync.Mutex // keeps events in order
	watchers   notice.Watchers

	mu sync.Mutex
	saved
	terminal *engine.Terminal // nil while nothing runs
	typist   *typist          // nil unless an agent runs
	gone     error            // why calls fail, once the pane is closed or the server is leaving
}

// New returns a conversation with no process. Saved state that cannot be read is left out.
func New(cfg Config) *Conversation {
	c := &Conversation{cfg: cfg}
	if cfg.Saved != nil && json.Unmarshal(cfg.Saved, &c.saved) == nil && c.Version == savedVersion {
		if c.saved.Status.State != api.StateExited {
			c.saved.Status.State = api.StateSuspended
		}
		if t := c.Ledger.sending(); t != nil {
			t.Enters = max(t.Enters, 1) // one may have followed the save
		}
		return c
	}
	if cfg.Saved != nil {
		slog.Warn("a pane's saved turns cannot be read", "pane", cfg.Pane)
	}
	c.saved = saved{Version: savedVersion, Status: hookstore.Status{State: api.StateStarting, Since: time.Now()}}
	return c
}

// Begin follows a process from now on, in place of any before it.
func (c *Conversation) Begin(p Process) {
	c.dismiss()
	var t *typist
	var restored json.RawMessage
	c.update(func() {
		c.terminal = p.Terminal
		switch {
		case p.Adapter == nil:
			c.rest(api.StateIdle, api.TurnExited)
			c.Ledger.cancelQueue() // a shell would run them
			c.saved.Status = hookstore.Status{State: api.StateIdle, Since: c.saved.Status.Since}
			return
		case !p.Adopted:
			c.rest(api.StateStarting, api.TurnInterrupted)
			c.Trusting = p.Trust
		}
		c.Ledger.keys = p.Adapter.Keys
		t, restored = newTypist(c, p), c.Observer
	})
	if t == nil {
		return
	}
	t.observer = observe.New(observe.Config{
		Adapter: p.Adapter, Terminal: p.Terminal, Saved: restored, Recorder: p.Recorder,
		QuietAfter: func() time.Duration { return c.cfg.Settings().QuietAfter },
		Changed:    t.observed,
	})
	status := t.observer.Status()
	c.update(func() { c.typist = t; c.track(t, status, nil) })
	close(t.begun)
	t.work.Go(t.run)
}

// End says that the process is gone, or about to be ended, through no act of
// its own. The pane is in state next until Begin. A running turn is cut off.
func (c *Conversation) End(next api.State) {
	c.dismiss()
	c.update(func() {
		c.terminal = nil
		c.rest(next, api.TurnInterrupted)
	})
}

// Exit says that the process ended with that code.
func (c *Conversation) Exit(code int) {
	if t := c.agent(); t != nil {
		t.observer.Exit(code)
		// The observer reports in order, so by then it has passed on the last hooks too.
		ctx, cancel := context.WithTimeout(t.ctx, time.Second)
		defer cancel()
		_ = c.await(ctx, func() bool { return c.saved.Status.State == api.StateExited })
	}
	c.update(func() {
		c.terminal = nil
		c.rest(api.StateExited, api.TurnExited)
		c.saved.Status.ExitCode = &code
	})
}

// rest closes whatever the last process left open, and keeps what identifies its session.
func (c *Conversation) rest(state api.State, outcome api.TurnState) {
	was := c.saved.Status
	c.announce(nil)
	c.Ledger.abandon(outcome)
	c.Observer, c.Stashed = nil, false
	c.saved.Status = hookstore.Status{
		State: state, Since: time.Now(),
		Session: was.Session, Transcript: was.Transcript, Title: was.Title, LastMessage: was.LastMessage,
	}
	if state == api.StateExited {
		c.saved.Status.Model, c.saved.Status.Mode = was.Model, was.Mode
	}
}

// Hush lets a key sequence finish, and lets no other begin. It is for a server
// that is about to leave, and must still pass on the hook that ends the sequence.
func (c *Conversation) Hush() {
	if t := c.agent(); t != nil {
		select {
		case t.keyboard <- struct{}{}: // and never give it back
		case <-t.ctx.Done():
		case <-time.After(detachGrace):
		}
	}
}

// Detach stops, for a server that is leaving. [Conversation.Hush] comes first.
func (c *Conversation) Detach() {
	c.leave(api.Errorf(api.CodeDisconnected, "the server is stopping; see `hailmux server status`"))
}

// Close stops at once, for a pane that is closed.
func (c *Conversation) Close() {
	c.leave(api.Errorf(api.CodeNotFound, "pane %s was closed", c.cfg.Pane))
}

func (c *Conversation) leave(why error) {
	c.locked(func() { c.gone = why })
	c.dismiss()
	c.watchers.Notify()
}

// dismiss stops the typist and its observer, and keeps the observer's last state.
func (c *Conversation) dismiss() {
	t := c.agent()
	if t == nil {
		return
	}
	t.stop()
	t.observer.Close()
	t.work.Wait()
	last := t.observer.Save()
	c.locked(func() { c.typist, c.Observer = nil, last })
}

// Hook takes one payload from the agent's hooks. With no agent running it is dropped.
func (c *Conversation) Hook(payload []byte, at time.Time) error {
	if t := c.agent(); t != nil {
		return t.observer.Hook(payload, at)
	}
	return nil
}

// Status is what is known about the agent.
func (c *Conversation) Status() (status hookstore.Status) {
	c.locked(func() { status = c.saved.Status })
	return status
}

// Life returns the time of the agent's last sign of progress. It moves too
// often to be published, so it is only given on request.
func (c *Conversation) Life() time.Time {
	if t := c.agent(); t != nil {
		return t.observer.Status().Life
	}
	return c.Status().Since
}

// Explain returns the signals behind the agent's state.
func (c *Conversation) Explain() []api.Reason {
	if t := c.agent(); t != nil {
		return t.observer.Explain()
	}
	return nil
}

// Describe fills in what the conversation knows of its pane. It leaves the
// session, transcript, model and permission mode alone until the agent reports them.
func (c *Conversation) Describe(p *api.Pane) {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.saved.Status
	p.State, p.Since, p.Question, p.Error, p.ExitCode = s.State, s.Since, s.Question, s.Failure, s.ExitCode
	p.LastMessage, p.Title = api.NullString(s.LastMessage), api.NullString(s.Title)
	p.Background, p.Quiet, p.CutOff = s.Background, s.Quiet, c.Ledger.CutOff
	p.Queued, p.HeldBy = len(c.Ledger.Queue), c.heldBy()
	p.Tool, p.Tokens = api.NullString(strings.TrimSuffix(s.Tool+": "+s.ToolInput, ": ")), nil
	if s.Tokens > 0 {
		p.Tokens = &s.Tokens
	}
	for field, value := range map[*api.NullString]string{&p.SessionID: s.Session, &p.Transcript: s.Transcript, &p.Model: s.Model, &p.PermissionMode: s.Mode} {
		if value != "" {
			*field = api.NullString(value)
		}
	}
}

// Save returns the conversation for [Config.Saved].
func (c *Conversation) Save() json.RawMessage {
	var observed json.RawMessage
	if t := c.agent(); t != nil {
		observed = t.observer.Save()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	state := c.saved
	if observed != nil {
		state.Observer = observed
	}
	data, _ := json.Marshal(state) // plain data always encodes
	return data
}

func (c *Conversation) agent() (t *typist) {
	c.locked(func() { t = c.typist })
	return t
}

func (c *Conversation) locked(fn func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	fn()
}

// update makes a change and publishes it. Waiters wake last, so that what
// they ask next already shows it.
func (c *Conversation) update(change func()) {
	c.publishing.Lock()
	defer c.publishing.Unlock()
	var events []api.Event
	c.locked(func() {
		change()
		events, c.Ledger.events = c.Ledger.events, nil
	})
	for _, event := range events {
		event.Pane = api.NullString(c.cfg.Pane)
		c.cfg.Emit(event)
	}
	c.cfg.Changed()
	c.watchers.Notify()
}

// await returns once reached, which runs under the lock, is true.
func (c *Conversation) await(ctx context.Context, reached func() bool) error {
	var gone error
	err := notice.Until(ctx, c.watchers.Add, func() (done bool) {
		c.locked(func() { gone, done = c.gone, c.gone != nil || reached() })
		return done
	})
	return cmp.Or(gone, err)
}

// persist goes on after a failure: a full disk stops no pane, and the store reports it.
func (c *Conversation) persist() {
	if err := c.cfg.Persist(); err != nil {
		slog.Warn("a pane's prompts are not saved", "pane", c.cfg.Pane, "cause", err)
	}
}
