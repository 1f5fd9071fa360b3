// Package conversation is all that is said in one pane, through any number of
// processes: the agent's state, the prompts and turns, and the keys that hailmux
// presses. It has no clock, no goroutine and no lock, and touches no file.
//
// Its owner gives it one message at a time, by calling a method, and then calls
// [Conversation.Advance] for what should happen next:
//
//	hook, screen, key ─┐                ┌─► keys to press
//	call, exit, timer ─┼─► Advance(now) ┼─► events, and entries for the journal
//	saved, transcript ─┘                └─► a transcript to read, the next deadline
//
//	conversation.go  processes begin and end
//	signals.go       the messages from an agent, the disk and a person
//	calls.go         send, result, queue and wait
//	control.go       answers and interrupts, which wait for the keyboard
//	decision.go      hooks that wait for an answer
//	advance.go       what follows from a message
//	deliver.go       when the next prompt is typed, and what holds it
//	steer.go         when one is typed into the running turn
//	later.go         when one that waits for a time is due
//	draft.go         whether the input box holds somebody's text
//	slot.go          waiting for a slot, under a cap on working agents
//	suspend.go       when an agent can be suspended, and what is kept of it
//	model.go         a switch of model or effort
//	continuation.go  going on with a turn that was cut short
//	limit.go         when to do so after a usage limit
//	handoff.go       leaving the work to another pane, and taking its prompts
//	underway.go      the turn that may change files, and what the agent must be told of them
//	fork.go          the turn that a fork goes back to, and offering its prompt again
//	status.go        the state that is shown; reported.go has that of a pane with no agent
//	saved.go         what is stored
//	erase.go         dropping the text of a session
package conversation

import (
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/observe"
	"github.com/hailmux/hailmux/panes/internal/turns"
	"github.com/hailmux/hailmux/panes/internal/typing"
)

// Conversation lasts as long as its pane.
type Conversation struct {
	pane  string
	now   time.Time
	queue *turns.Queue
	agent *running // nil unless an agent runs, or has just exited
	plain bool     // a shell or a command runs

	status hookstore.Status // as shown
	asked  *api.Question    // announced, and not yet closed
	// trouble is something that could not be confirmed. It shows as an error until the next turn.
	trouble  *api.Failure
	trusting bool // the folder-trust dialog is to be accepted
	paused   bool // the server is leaving, so no job may start

	// forbids reports whether the agent may get no prompt in a permission mode. It may be nil.
	forbids func(mode string) bool
	// isLanding reports whether the checkout is being changed. It may be nil.
	isLanding func() bool
	// isPrepared reports whether a turn's prompt may be typed. It may be nil.
	isPrepared func(turn string) bool
	// awaitsSwitch is set while prompts wait for another model or effort.
	awaitsSwitch bool
	// notices are what the agent has yet to be told, oldest first.
	notices []string
	// offer is text for the input box, which a person may edit and send.
	offer offer

	slot slotWait
	// suspendedFrom is the state in which a resting agent was last suspended. It lasts until the next process begins.
	suspendedFrom api.State

	// isHandingOff is set while another agent is being started to take over.
	isHandingOff bool

	limitWait limitWait
	// leftBehind is an unfinished turn of a session that the pane no longer holds.
	leftBehind string

	stored     int   // how many of the queue's entries are on the disk
	storeError error // why the rest are not
	earlier    *earlierServer

	effects Effects
}

// running is one agent process.
type running struct {
	*agent.Agent
	tracker  *observe.Tracker
	keyboard *typing.Keyboard

	job       *typing.Job
	jobDone   func(error)
	calls     []*Call // answers and interrupts, oldest first
	decisions []*Decision
	pickerJob *typing.Job // the last that opened its list of models

	turnsEnded int // by the state machine, so that an interrupt knows its own
	turnBegan  time.Time
	reading    bool // a transcript is being read
	delivery   delivery
	hasWoken   bool // it was suspended, and has had no turn since

	images  string // the folder of the prompts' images
	zone    *time.Location
	session string // as it was last seen
	// waitsItself is set while it says that it will go on when its usage limit
	// ends. After that, it may do so until mayStartUntil.
	waitsItself   bool
	mayStartUntil time.Time
	stuckMenu     string // the question of a limit's menu that could not be closed
}

// Process is what starts to run in the pane.
type Process struct {
	Agent    *agent.Agent // nil for a shell or a command
	Terminal *engine.Terminal
	Zone     *time.Location // in which the agent shows times
	Images   string         // the folder of the prompts' images
	Trust    bool           // accept the folder-trust dialog
	Resumes  bool           // it continues an earlier session
	Adopted  bool           // it was running when the conversation was saved
}

// New returns a conversation with no process yet.
func New(pane string, now time.Time) *Conversation {
	return &Conversation{pane: pane, now: now, queue: &turns.Queue{}, status: hookstore.Status{State: api.StateStarting, Since: now}}
}

// Begin follows a process from now on, in place of any before it.
func (c *Conversation) Begin(p Process, now time.Time) {
	c.now = now
	earlier := c.earlier
	hasWoken := c.SuspendedFrom() != ""
	c.suspendedFrom = ""
	if p.Agent == nil {
		c.rest(api.StateIdle, api.TurnExited)
		c.queue.Clear(now) // a shell would run them
		c.status = hookstore.Status{State: api.StateIdle, Since: now}
		c.plain = true
		c.leaveBehind()
		return
	}
	if !p.Adopted {
		c.rest(api.StateStarting, api.TurnInterrupted)
		c.trusting = p.Trust
	}
	c.agent = &running{
		Agent:     p.Agent,
		tracker:   observe.NewTracker(p.Agent, p.Terminal, c.takeEdges),
		keyboard:  typing.New(c.pane, p.Agent),
		turnBegan: now,
		hasWoken:  hasWoken,
		images:    p.Images,
		zone:      p.Zone,
	}
	if p.Adopted && earlier != nil {
		c.takeOver(earlier)
		return
	}
	c.agent.tracker.Resuming = p.Resumes
	c.agent.tracker.Begin(now)
}

// End says that the process is gone, or about to be ended, through no act of
// its own. The pane is in state next until Begin. A running turn is cut off.
func (c *Conversation) End(next api.State, now time.Time) {
	c.now = now
	c.rest(next, api.TurnInterrupted)
}

// Exiting says that the process has ended with that code. The last turn's answer
// can still be read, until [Conversation.Exit].
func (c *Conversation) Exiting(code int, now time.Time) {
	c.Signal(hookstore.Exit(code), now)
	c.stopTyping(c.errAgentGone())
}

// IsReadingAnswer reports whether a turn has ended and only waits for its transcript.
func (c *Conversation) IsReadingAnswer() bool {
	t := c.queue.Running()
	return t != nil && t.End != nil
}

// Exit closes whatever the process has left open.
func (c *Conversation) Exit(code int, now time.Time) {
	c.now = now
	before := c.status
	c.rest(api.StateExited, api.TurnExited)
	c.status.Model = before.Model
	c.status.Mode = before.Mode
	c.status.ExitCode = &code
}

// rest lets go of the process, and keeps what identifies its session.
func (c *Conversation) rest(state api.State, outcome api.TurnState) {
	c.stopTyping(c.errAgentGone())
	c.announce(nil)
	c.queue.Abandon(outcome, c.agentNow())
	c.takeNews()
	c.agent = nil
	c.plain = false
	c.trouble = nil
	c.earlier = nil
	c.status = hookstore.Status{
		State: state, Since: c.now,
		Session: c.status.Session, Transcript: c.status.Transcript, Title: c.status.Title, LastMessage: c.status.LastMessage,
		Tokens: c.status.Tokens, Window: c.status.Window,
	}
}

func (c *Conversation) errAgentGone() error {
	return api.Errorf(api.CodeRefused, "the agent in pane %s has ended", c.pane)
}

// PauseTyping lets the job that is being typed finish, and lets no other begin.
// It is for a server that is about to leave.
func (c *Conversation) PauseTyping() { c.paused = true }

// IsTyping reports whether hailmux is in the middle of a key sequence.
func (c *Conversation) IsTyping() bool { return c.agent != nil && c.agent.keyboard.Busy() }

// Leave presses no more keys, and fails the calls that wait with that error.
func (c *Conversation) Leave(why error) {
	c.paused = true
	c.stopTyping(why)
}

func (c *Conversation) stopTyping(why error) {
	a := c.agent
	if a == nil {
		return
	}
	a.keyboard.Abort(why)
	a.job = nil
	a.delivery.typing = nil
	for _, call := range a.calls {
		call.finish(why)
	}
	a.calls = nil
	for _, decision := range a.decisions {
		decision.Done = true
	}
	a.decisions = nil
}
