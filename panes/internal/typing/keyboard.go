// Package typing presses keys in an agent, and only on evidence.
//
// A screen lags the agent, so what it shows may be over. Three rules follow:
//
//  1. A committing key is one that can submit, choose or cancel. It is pressed
//     only after a harmless key has shown that the screen is up to date.
//  2. No committing key follows another at a dialog until the agent is seen to
//     have taken the first. Time alone is never evidence.
//  3. A committing key at a dialog spends the question's id.
//
// A prompt, an answer and an interrupt are jobs. A job is a function that
// checks the scene, and hands the executor one step after another.
//
// A key is out from when it is pressed until the agent is seen to have read it.
// A dialog's twin is another that looks the same and follows it at once, as
// when an agent asks to run one command twice.
//
//	keyboard.go   the executor
//	guard.go      other people's keys, and the key that is not acknowledged
//	blind.go      their keys that a dialog may get in place of the input box
//	draft.go      whether the box holds their text, as far as a look can tell
//	prompt.go     a prompt; box.go empties and tests the input box
//	offer.go      text that is pasted and not submitted
//	steer.go      what differs for a prompt in a turn; image.go attaches images
//	answer.go     an answer; choose.go finds its rows, pointer.go moves to them
//	interrupt.go  an interrupt
//	picker.go     a switch of model, in the agent's own list
//	keys.go       what a key is: Enter, a cancel, or text
//	text.go       cleaning a prompt, and knowing it again on the screen
package typing

import (
	"errors"
	"iter"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// echoTimeout is how long an agent gets to show the effect of a key.
const echoTimeout = 15 * time.Second

// errAborted unwinds a job, so that no step has to check whether it may go on.
var errAborted = errors.New("the job was aborted")

// errBroken is the error of a job that a panic has ended.
var errBroken = api.Errorf(api.CodeFailed, "hailmux hit a bug while it typed; see `hailmux server logs`")

// Scene is an agent's status and screen at one moment.
type Scene struct {
	hookstore.Status
	Now    time.Time
	Dialog *agent.Dialog
	Box    *agent.Box
	Picker *agent.Picker
	// DoubtedDialog is on the terminal, in a screen that may be from before a crash.
	DoubtedDialog *agent.Dialog
	// Ending is true while the turn seems to have ended, and that is not yet certain.
	Ending bool
	// ReportsAnswers is true if the agent reports the end of each dialog, also when its twin follows.
	ReportsAnswers bool
}

// atBox reports whether a key would go to the input box.
func (s Scene) atBox() bool {
	return s.Box != nil && s.Dialog == nil && s.Question == nil
}

// atDialog reports whether a key would go to a dialog.
func (s Scene) atDialog() bool { return s.Dialog != nil && !s.Dialog.Folded }

// Resting reports whether a prompt would start a turn.
func (s Scene) Resting() bool { return s.atBox() && s.Ready && !s.InTurn }

// Output is what the keyboard wants done, in this order.
type Output struct {
	// Signals tell the state machine what a key is about to do, or has done.
	Signals []hookstore.Signal
	Keys    []engine.Input
	// Repaint asks the agent to draw its whole screen again.
	Repaint bool
}

// Keyboard types into one agent process. It has no clock and no goroutine of
// its own, and is not safe for concurrent use.
type Keyboard struct {
	// Keys may be replaced between jobs, when the user has rebound some.
	Keys agent.Keys
	// Leftover is text that hailmux may have left in the input box, and so may clear.
	Leftover string
	// Stashed is true while a person's draft is put aside for an answer.
	Stashed bool

	pane  string
	agent *agent.Agent
	guard guard
	scene Scene
	job   *Job
	out   Output

	readyAt   time.Time // when the input box first took input
	modal     bool      // the input box has been seen to have vi keys
	realDraft string    // text in the box that a test showed to be somebody's
}

// New returns the keyboard of an agent in a pane.
func New(pane string, a *agent.Agent) *Keyboard {
	return &Keyboard{pane: pane, agent: a, Keys: a.Keys}
}

// Redefine gives the keyboard another definition of its agent, between jobs.
func (k *Keyboard) Redefine(a *agent.Agent) {
	k.agent = a
	k.Keys = a.Keys
}

// Job is a prompt, an answer or an interrupt that is being typed.
type Job struct {
	Done bool
	Err  error

	resume   func() (step, bool)
	stop     func()
	yield    func(step) bool
	step     step
	deadline time.Time
}

// step is some keys and what they should lead to. Either may be missing.
type step struct {
	press  []engine.Input
	expect func() bool
	within time.Duration
}

// start makes run the keyboard's job. It runs as a coroutine inside
// [Keyboard.Advance], so nothing can happen between a check and its key.
func (k *Keyboard) start(run func() error) *Job {
	job := &Job{Err: errBroken}
	job.resume, job.stop = iter.Pull(func(yield func(step) bool) {
		defer func() {
			if cause := recover(); cause != nil && cause != any(errAborted) {
				panic(cause)
			}
		}()
		job.yield = yield
		job.Err = run()
	})
	k.job = job
	return job
}

// do runs one step of the job, and reports whether its expectation came true.
func (k *Keyboard) do(s step) bool {
	if !k.job.yield(s) {
		panic(errAborted)
	}
	return s.expect == nil || s.expect()
}

// press sends keys whose effect a later step looks for.
func (k *Keyboard) press(keys ...engine.Input) { k.do(step{press: keys}) }

// await is a step with no keys.
func (k *Keyboard) await(within time.Duration, expect func() bool) bool {
	return k.do(step{expect: expect, within: within})
}

// pauseUntil lets time pass, for an agent that ignores keys for a while.
func (k *Keyboard) pauseUntil(end time.Time) {
	k.await(end.Sub(k.scene.Now), func() bool { return false })
}

// Advance shows the keyboard the scene, and takes its job as far as it can go.
// The caller applies any signals and calls it again.
func (k *Keyboard) Advance(scene Scene) Output {
	k.see(scene)
	for k.job != nil && len(k.out.Signals) == 0 && k.job.stepIsOver(scene.Now) {
		next, more := k.job.resume()
		if !more {
			k.job.Done = true
			k.job = nil
			break
		}
		k.job.step = next
		k.job.deadline = scene.Now.Add(next.within)
		k.out.Keys = append(k.out.Keys, next.press...)
	}
	out := k.out
	k.out = Output{}
	return out
}

func (k *Keyboard) see(scene Scene) {
	scene.Dialog = unscrolled(scene.Dialog, scene.Question)
	k.scene = scene
	if scene.Ready && k.readyAt.IsZero() {
		k.readyAt = scene.Now
	}
	if scene.Box != nil && scene.Box.Editing != "" {
		k.modal = true
	}
	if renewal, due := k.guard.see(scene); due {
		k.out.Signals = append(k.out.Signals, renewal)
	}
}

func (j *Job) stepIsOver(now time.Time) bool {
	return j.step.expect == nil || j.step.expect() || !now.Before(j.deadline)
}

// Busy reports whether a job runs.
func (k *Keyboard) Busy() bool { return k.job != nil }

// Deadline is when the job's step runs out of time, or zero.
func (k *Keyboard) Deadline() time.Time {
	if k.job == nil {
		return time.Time{}
	}
	return k.job.deadline
}

// Abort ends any job with that error, and presses nothing more for it.
func (k *Keyboard) Abort(why error) {
	if k.job == nil {
		return
	}
	k.job.stop()
	k.job.Done = true
	k.job.Err = why
	k.job = nil
	k.out = Output{}
}

// unconfirmed is the error for a key whose effect nobody saw.
func (k *Keyboard) unconfirmed(what string) error {
	return api.Errorf(api.CodeUnconfirmed, "%s; see `hailmux read %s`", what, k.pane)
}
