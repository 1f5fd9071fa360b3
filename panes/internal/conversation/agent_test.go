package conversation_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// flavour is how one real agent looks, and what it reports of each step of its work.
type flavour interface {
	name() string
	habits() habits
	draw(a *modelAgent) (rows []string, caretRow int)

	started(a *modelAgent)
	queued(a *modelAgent, prompt string)
	began(a *modelAgent, wasQueued bool)
	steered(a *modelAgent, prompt string)
	said(a *modelAgent, message string)
	asked(a *modelAgent, r *request)
	ran(a *modelAgent, r *request)
	delegated(a *modelAgent)
	subagentEnded(a *modelAgent)
	stopped(a *modelAgent, outcome api.TurnState)
	// report sends a status sequence, and the title that goes with it.
	report(a *modelAgent, state string)
}

// habits are the ways in which the real agents were seen to differ.
type habits struct {
	// foldsDialogs is set if keys go to the input box for as long as that holds text.
	foldsDialogs bool
	// deaf is how long a new dialog ignores keys.
	deaf time.Duration
	// putsPromptBack is set if an interrupt before the first message refills the box.
	putsPromptBack bool
	// startsTurns is set if the end of a background job or of a subagent begins a turn.
	startsTurns bool
	rewinds     bool
	// quitWindow is how close two Ctrl+C must be to quit. With none, one does.
	quitWindow time.Duration

	// tabQueues is set if Tab submits or queues, and Enter or steerKey steers a running turn.
	tabQueues     bool
	lettersChoose bool
	// dialogDelay is how long after a key of a steer a dialog stays hidden.
	dialogDelay time.Duration
	// asksAtOnce is set if calls run side by side, so that their dialogs queue.
	asksAtOnce bool
}

// work is a turn as it really went. The words of its prompt are its steps:
//
//	talk      a message            slow   takes three seconds
//	ask       asks to run a tool   hang   takes ten minutes
//	twins     asks three times, and the dialogs look the same
//	pair      asks for two different commands
//	job       leaves a background job
//	delegate  leaves a subagent, which asks once
//	fail      ends in an error
type work struct {
	id       string // of its present exchange
	prompt   string
	by       author
	steps    []string
	messages []string
	absorbed map[string]author // the steers that it took in
	outcome  api.TurnState     // "" until it is over, with its subagent
	// resumed is set once its subagent has ended.
	resumed bool
	// lostOnlySubagent is set if it had given its answer when it was interrupted.
	lostOnlySubagent bool
	shownAt          time.Time // when the screen first showed it
}

// request is one call of a tool that needs permission.
type request struct {
	number   int
	command  string
	work     *work
	subagent bool

	heldBack bool
	openedAt time.Time
	pointer  int
	// movedBy is who last moved the pointer.
	movedBy author
	picked  option
	// closedBy is the key or decision that closed it.
	closedBy keystroke
	// decided is set once its hook has been given an answer.
	decided bool
	// endHook ends the hook that waits with it, if there is one.
	endHook func()
}

func (r *request) String() string {
	if r == nil {
		return "no request"
	}
	return fmt.Sprintf("request %d (%s)", r.number, r.command)
}

// option is a row of a dialog, counted from 1.
type option int

const (
	unanswered option = iota
	allowOnce
	allowAlways
	deny
	withdrawn
)

func (o option) String() string {
	return [...]string{"nothing", "yes", "always", "no", "withdrawn"}[o]
}

// modelAgent is the ground truth.
type modelAgent struct {
	*world
	habits
	inputBox
	witnesses

	running       *work      // what the main thread works on
	parent        *work      // what waits for its subagent
	pending       []*work    // what starts when the running turn ends
	dialogs       []*request // the first is open
	receipts      int
	jobs          int
	history       []string // the conversation's last lines
	hasQuit       bool
	subagentCutAt time.Time
	// limit, while it is set, is what every turn fails with. With waitsItself, the agent says that it will go on after it.
	limit       string
	waitsItself bool

	works     []*work
	requests  []*request
	saidAs    map[string]int // the order of all messages
	exchanges int
	commands  int
}

func newAgent(w *world, dir string) *modelAgent {
	a := &modelAgent{world: w, habits: w.flavour.habits(), saidAs: map[string]int{}}
	a.submitKey = enter
	a.transcript = dir + "/session.jsonl"
	return a
}

func (a *modelAgent) start() {
	a.emit("\x1b[?2004h") // It asks for bracketed paste.
	a.flavour.started(a)
	a.changed()
}

func (a *modelAgent) isBusy() bool { return a.running != nil || a.parent != nil }

// take takes a submitted prompt.
func (a *modelAgent) take(prompt string, by author, steers bool) {
	a.tell("agent", "takes %q from %s", prompt, by)
	a.judge.promptTaken(prompt, by)
	if steers && a.running != nil {
		a.absorb(prompt, by)
		return
	}
	next := &work{prompt: prompt, by: by, steps: strings.Fields(prompt)}
	a.works = append(a.works, next)
	if a.running != nil {
		a.pending = append(a.pending, next)
		a.flavour.queued(a, prompt)
		return
	}
	a.begin(next, false)
}

// begin starts an exchange.
func (a *modelAgent) begin(next *work, wasQueued bool) {
	a.exchanges++
	next.id = fmt.Sprint("exchange-", a.exchanges)
	a.running = next
	a.tell("agent", "begins %s for %q", next.id, next.prompt)
	a.flavour.report(a, "working")
	a.flavour.began(a, wasQueued)
	a.changed()
	a.playAfter(a.within(500 * time.Millisecond))
}

func (a *modelAgent) playAfter(delay time.Duration) {
	exchange := a.running.id
	a.after(delay, func() {
		if a.running != nil && a.running.id == exchange && !a.hasQuit {
			a.play()
		}
	})
}

// play does the next step of the running turn.
func (a *modelAgent) play() {
	w := a.running
	if a.limit != "" {
		a.stop(api.TurnFailed)
		return
	}
	if len(w.steps) == 0 {
		a.say()
		a.stop(api.TurnDone)
		return
	}
	step := w.steps[0]
	w.steps = w.steps[1:]
	switch step {
	case "talk":
		a.say()
		a.playAfter(a.within(300 * time.Millisecond))
	case "slow":
		a.playAfter(3 * time.Second)
	case "hang":
		a.playAfter(10 * time.Minute)
	case "ask":
		a.askFor(a.newCommand())
	case "pair":
		a.askFor(a.newCommand(), a.newCommand())
	case "twins":
		a.askFor(slices.Repeat([]string{a.newCommand()}, 3)...)
	case "job":
		a.startJob()
		a.play()
	case "delegate":
		a.delegate()
		a.play()
	case "fail":
		a.stop(api.TurnFailed)
	default:
		if command, isCall := strings.CutPrefix(step, "$"); isCall {
			a.ask(&request{command: command, work: w})
			return
		}
		a.play()
	}
}

func (a *modelAgent) say() {
	w := a.running
	message := fmt.Sprintf("message %d of %s", len(w.messages)+1, w.id)
	w.messages = append(w.messages, message)
	a.saidAs[message] = len(a.saidAs)
	a.flavour.said(a, message)
	a.changed()
}

func (a *modelAgent) newCommand() string {
	a.commands++
	return fmt.Sprintf("./build-%d.sh", a.commands)
}

// askFor asks for the commands, at once or one straight after another.
func (a *modelAgent) askFor(commands ...string) {
	w := a.running
	if a.asksAtOnce {
		for _, command := range commands {
			a.ask(&request{command: command, work: w})
		}
		return
	}
	for _, command := range slices.Backward(commands) {
		w.steps = slices.Insert(w.steps, 0, "$"+command)
	}
	a.play()
}

func (a *modelAgent) ask(r *request) {
	a.requests = append(a.requests, r)
	r.number = len(a.requests)
	r.openedAt = a.now
	a.dialogs = append(a.dialogs, r)
	a.tell("agent", "asks: %v", r)
	a.holdBack(r)
	a.flavour.asked(a, r)
	if len(a.dialogs) == 1 {
		a.flavour.report(a, "blocked")
	}
	a.changed()
}

// pick closes the open dialog.
func (a *modelAgent) pick(picked option, key keystroke) {
	r := a.dialogs[0]
	a.tell("agent", "%v gets %v from %s", r, picked, key.by)
	a.judge.picked(r, picked, key)
	a.dialogs = a.dialogs[1:]
	a.receipts++
	r.picked = picked
	r.closedBy = key
	a.changed()
	if picked == deny {
		r.endWaitingHook()
		a.interrupt(key)
		return
	}
	if len(a.dialogs) > 0 {
		a.dialogs[0].openedAt = a.now
	} else {
		a.reportActivity()
	}
	exchange := r.work.id
	a.after(a.within(oneOf(a.clock, 5*time.Millisecond, 300*time.Millisecond)), func() { a.finishCall(r, exchange) })
}

func (r *request) endWaitingHook() {
	if r.endHook != nil {
		r.endHook()
	}
}

func (a *modelAgent) finishCall(r *request, exchange string) {
	if r.work.outcome != "" {
		return
	}
	a.flavour.ran(a, r)
	isOwn := func(other *request) bool { return other.work == r.work && !other.subagent }
	switch {
	case r.subagent:
		a.endSubagent()
	case a.running == r.work && r.work.id == exchange && !slices.ContainsFunc(a.dialogs, isOwn) && a.isLastCall(r):
		a.absorbQueued()
		a.playAfter(a.within(20 * time.Millisecond))
	}
}

func (a *modelAgent) isLastCall(r *request) bool {
	return !slices.ContainsFunc(a.requests[r.number:], func(later *request) bool { return later.work == r.work && !later.subagent })
}

// reportActivity reports how things stand once no dialog is open.
func (a *modelAgent) reportActivity() {
	if a.running != nil || a.parent != nil && a.startsTurns {
		a.flavour.report(a, "working")
		return
	}
	a.flavour.report(a, "done")
}

// interrupt ends the running turn and any subagent.
func (a *modelAgent) interrupt(key keystroke) {
	for _, r := range a.dialogs {
		r.picked = withdrawn
		r.closedBy = key
		r.endWaitingHook()
	}
	a.dialogs = nil
	if parent := a.parent; parent != nil {
		a.judge.cutShort(parent, key)
		a.subagentCutAt = a.now
		parent.outcome = api.TurnInterrupted
		parent.lostOnlySubagent = parent != a.running
		a.flavour.subagentEnded(a)
		a.parent = nil
	}
	w := a.running
	if w == nil {
		a.flavour.report(a, "idle")
		a.changed()
		return
	}
	if w.outcome == "" {
		a.judge.cutShort(w, key)
	}
	hasOutput := len(w.messages) > 0 || slices.ContainsFunc(a.requests, func(r *request) bool { return r.work == w })
	if a.putsPromptBack && !hasOutput && w.by != byAgent && len(a.pending) == 0 {
		a.putBack(w.prompt)
	}
	a.stop(api.TurnInterrupted)
}

// stop ends the running exchange, and begins the next if one waits.
func (a *modelAgent) stop(outcome api.TurnState) {
	w := a.running
	a.tell("agent", "ends %s as %s", w.id, outcome)
	a.flavour.stopped(a, outcome)
	a.running = nil
	a.changed()
	if w != a.parent {
		w.outcome = outcome
	}
	switch {
	case len(a.pending) > 0:
		next := a.pending[0]
		a.pending = a.pending[1:]
		a.begin(next, true)
	case len(a.dialogs) > 0:
	case outcome == api.TurnInterrupted:
		a.flavour.report(a, "idle")
	case outcome == api.TurnFailed:
		a.flavour.report(a, "error")
	default:
		a.reportActivity()
	}
}

// startJob leaves a job, whose end is reported to the model in a turn of its own.
func (a *modelAgent) startJob() {
	if !a.startsTurns {
		return
	}
	a.jobs++
	a.after(500*time.Millisecond+a.within(3*time.Second), a.endJob)
}

func (a *modelAgent) endJob() {
	// While a turn waits for a subagent, a transcript does not tell a job's notice from the subagent's.
	if a.parent != nil || a.now.Sub(a.subagentCutAt) < 3*time.Second {
		a.after(time.Second, a.endJob)
		return
	}
	a.jobs--
	notice := &work{prompt: "<task-notification>", by: byAgent, steps: oneOf(a.clock, nil, []string{"ask"})}
	a.works = append(a.works, notice)
	a.beginOrQueue(notice)
}

func (a *modelAgent) beginOrQueue(next *work) {
	if a.running != nil {
		a.pending = append(a.pending, next)
		return
	}
	a.begin(next, false)
}

// delegate leaves a subagent, and the turn has nothing more to do until that ends.
func (a *modelAgent) delegate() {
	if a.parent != nil || len(a.pending) > 0 {
		return
	}
	w := a.running
	w.steps = nil
	a.parent = w
	a.flavour.delegated(a)
	a.after(a.within(2*time.Second), func() {
		if a.parent == w {
			a.ask(&request{command: a.newCommand(), work: w, subagent: true})
		}
	})
}

func (a *modelAgent) endSubagent() {
	w := a.parent
	a.tell("agent", "the subagent of %q ends", w.prompt)
	a.flavour.subagentEnded(a)
	a.parent = nil
	switch {
	case a.running == w: // The model gets the result at once.
	case a.startsTurns:
		w.resumed = true
		a.beginOrQueue(w)
	default:
		w.outcome = api.TurnDone
	}
}
