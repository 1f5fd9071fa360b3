package turns

import (
	"cmp"
	"strings"
	"time"

	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/typing"
)

const (
	// StartLag is how long after a turn began its start may be noticed.
	StartLag = 5 * time.Second
	// confirmTimeout is how long a resting agent gets to confirm a submitted prompt.
	confirmTimeout = 15 * time.Second
	// commandWait is how long a command gets to start a turn before it counts as done without one.
	commandWait = 700 * time.Millisecond
	// taskCommandWait is the same for a command with arguments, which may be a task for the model.
	taskCommandWait = 2500 * time.Millisecond
)

// Agent is how the pane's agent stands at one moment.
type Agent struct {
	Now  time.Time
	Pane string
	Keys agent.Keys
	// Working is true in a turn, and while the output shows what may become one.
	Working bool
	Asking  bool
	// Covered is true while a panel or a side chat has the keys. The output is then about that.
	Covered bool
	// Typing is true while hailmux types the prompt, and InBox while the input box shows it.
	// Once the turn runs, that is because an interrupt has put it back.
	Typing bool
	InBox  bool

	Session string
	// Zone is the time zone in which the agent shows times. Nil means that of Now.
	Zone *time.Location
	// HasTranscripts is false for an agent whose hooks are all that hailmux can read.
	HasTranscripts bool
	// Wordless is true if no hook gives the text of a prompt either. The turn that
	// follows a prompt is then taken to be its own, and need have no answer.
	Wordless bool
}

// Ending is what hooks and the screen say of a turn's end.
type Ending struct {
	At      time.Time     `json:"at"`
	Outcome api.TurnState `json:"outcome"`
	// LastMessage is the turn's last message, if a hook gave it.
	LastMessage string       `json:"lastMessage,omitempty"`
	Failure     *api.Failure `json:"failure,omitempty"`
	AgentTurn   string       `json:"agentTurn,omitempty"`
	// Guessed is set if no witness gave the outcome, and Unseen if none even saw the turn.
	Guessed bool `json:"guessed,omitempty"`
	Unseen  bool `json:"unseen,omitempty"`
	// Presumed is set if the outcome may be that of work which the agent began after the turn.
	Presumed bool `json:"presumed,omitempty"`
	// Held is set once the prompts behind the turn have been held for it.
	Held bool `json:"held,omitempty"`
}

// namesOtherThan reports whether the ending bears another of the agent's ids. It is false if either is not known.
func (e *Ending) namesOtherThan(id string) bool {
	return e.AgentTurn != "" && id != "" && e.AgentTurn != id
}

// Confirmed reports whether the agent has said that it took the prompt.
func (t *Turn) Confirmed() bool { return t.claimed || t.State != api.TurnSending }

// Named reports whether a hook has given the turn's prompt.
func (t *Turn) Named() bool { return t.named }

// unconfirmed returns the prompt whose submit key is out, until the agent confirms it.
func (q *Queue) unconfirmed() *Turn {
	if t := q.Sending(); t != nil && t.Submitted && !t.claimed {
		return t
	}
	return nil
}

// current returns the turn that the agent began last, if it has no outcome yet.
func (q *Queue) current() *Turn {
	if len(q.following) > 0 {
		return q.following[len(q.following)-1]
	}
	return q.running
}

// Take enters a start or an end that the state machine has seen.
func (q *Queue) Take(edge hookstore.Edge, a Agent) {
	switch edge.Kind {
	case hookstore.TurnStarted:
		q.takeStart(edge, a)
	case hookstore.PromptTaken:
		q.takePrompt(edge, a)
	case hookstore.TurnEnded:
		q.takeEnd(edge, a)
	}
}

func (q *Queue) takeStart(edge hookstore.Edge, a Agent) {
	sent, current := q.unconfirmed(), q.current()
	switch {
	case q.isSteerOfCurrent(edge, a):
		current.End = nil
		q.recordOpen(current)
	case sent != nil && sent.beginsAt(edge, a):
		sent.End = nil
		q.open(sent, a.Now)
	case sent != nil && edge.Text == "" && (q.pendingSteer() == nil || !current.mayGoOn()):
		// Only its text can tell whose turn this is, and a hook or the transcript will give that.
		sent.End = nil
	case current != nil && current.goesOnWith(edge, a):
		if end := current.End; end != nil && end.Outcome == api.TurnDone && !end.Guessed {
			current.HadStopped = true
		}
		current.End = nil
		q.recordOpen(current)
	case edge.Text != "" || !a.Covered:
		q.openOthers(edge.Text, a.Now)
	}
}

// beginsAt reports whether a start is that of a submitted prompt. No hook gives
// the text of a command, or any text in a wordless agent, so there every start counts.
func (t *Turn) beginsAt(edge hookstore.Edge, a Agent) bool {
	if t.Command || a.Wordless {
		return true
	}
	return edge.Text != "" && typing.Quotes(a.Keys, edge.Text, t.Text)
}

// goesOnWith reports whether a start is that of a turn which is open already.
// The transcript can be ahead of the other witnesses, and they can take a pause for an end.
func (t *Turn) goesOnWith(edge hookstore.Edge, a Agent) bool {
	if edge.Text != "" {
		return !t.named && typing.Quotes(a.Keys, edge.Text, t.Text)
	}
	return t.mayGoOn()
}

func (q *Queue) takePrompt(edge hookstore.Edge, a Agent) {
	sent, current := q.unconfirmed(), q.current()
	isFor := func(t *Turn) bool { return t != nil && !edge.At.Before(t.From) }
	switch {
	case q.isSteerOfCurrent(edge, a):
	case isFor(sent) && typing.Quotes(a.Keys, edge.Text, sent.Text):
		sent.named = true
		sent.AgentTurn = edge.Turn
		q.open(sent, a.Now)
	case isFor(current):
		current.named = true
		current.AgentTurn = cmp.Or(current.AgentTurn, edge.Turn)
		if current.Prompt == "" {
			current.setText(edge.Text)
			if current == q.running {
				q.addEntry(*current) // with its text, which the journal lacks
			}
		}
		q.recordOpen(current)
	case isFor(sent) && a.Working: // the start that nobody claimed was somebody else's
		q.openOthers(edge.Text, a.Now)
	}
}

func (q *Queue) takeEnd(edge hookstore.Edge, a Agent) {
	end := &Ending{
		At: edge.At, Outcome: api.TurnState(edge.Outcome), LastMessage: edge.Text,
		Failure: edge.Failure, AgentTurn: edge.Turn, Guessed: edge.Guessed, Presumed: edge.Presumed,
	}
	// A denial in a side chat ends that chat's turn, and looks the same as one that ends this.
	if a.Covered && end.Outcome == api.TurnInterrupted {
		end.Guessed = true
	}
	if t := q.current(); t != nil && (t.End == nil || t.End.Unseen) {
		t.End = end
		t.SessionID = api.NullString(a.Session)
		// The pane shows this end now, so a prompt that is sent from now on must not be held.
		if !end.Guessed {
			end.Held = q.holdBehind(t, end.Outcome)
		}
		q.recordOpen(t)
	} else if sent := q.unconfirmed(); sent != nil {
		sent.End = end // it counts if that turn proves to be this prompt's
		sent.SessionID = api.NullString(a.Session)
	}
}

// recordOpen is record for a turn that may not have an id yet.
func (q *Queue) recordOpen(t *Turn) {
	if t == q.running {
		q.record(t)
	}
}

// openOthers opens a turn that a person or the agent began.
func (q *Queue) openOthers(text string, now time.Time) {
	t := &Turn{From: now.Add(-StartLag)}
	t.setText(text)
	q.open(t, now)
}

// open starts a turn. Turns never overlap, so it waits for one whose answer is still being read.
func (q *Queue) open(t *Turn, now time.Time) {
	t.claimed = true
	before := q.current()
	if before == nil {
		q.start(t, t.startTime(now))
		return
	}
	if before.End == nil {
		before.End = &Ending{At: now, Outcome: api.TurnDone, Guessed: true}
	}
	q.following = append(q.following, t)
}

// startTime is when a turn began that is noticed now. The confirmation of a prompt may come late.
func (t *Turn) startTime(now time.Time) time.Time {
	if t.Ours {
		return t.From
	}
	return now
}

// settleSent ends a submitted prompt that the agent will evidently not confirm.
func (q *Queue) settleSent(a Agent) {
	t := q.unconfirmed()
	if t == nil {
		return
	}
	// An agent that is busy may be keeping the prompt for later.
	anotherRuns := q.running != nil && (q.running.End == nil || !q.awaitsSteer())
	isBehindQuestion := a.Asking && t.expectsWork(a)
	isBeingTyped := a.Typing && t.Command
	if a.Working || anotherRuns || isBehindQuestion || isBeingTyped {
		t.waitsFrom = a.Now
	}
	if a.Working && !a.InBox {
		t.showedWork = true
	}
	if a.Typing || a.Now.Before(t.sentDeadline(a)) {
		return
	}
	if !t.expectsWork(a) && !a.InBox { // most commands do their work and start no turn
		t.SessionID = api.NullString(a.Session)
		q.start(t, t.From)
		q.finish(Outcome{Turn: t}, api.TurnDone, a.Now)
		return
	}
	q.Fail(t, "the agent did not confirm the prompt, and it is not sent again; see `hailmux read "+a.Pane+"`", a.Now)
}

// expectsWork reports whether a submitted prompt must still lead to a turn. Most commands are done without one.
func (t *Turn) expectsWork(a Agent) bool {
	if !t.Command {
		return true
	}
	return a.Keys.GivesTask(t.Text) && !t.showedWork
}

func (t *Turn) sentDeadline(a Agent) time.Time {
	switch {
	case t.expectsWork(a) || a.InBox:
		return t.waitsFrom.Add(confirmTimeout)
	case strings.ContainsAny(strings.TrimSpace(t.Text), " \n"):
		return t.waitsFrom.Add(taskCommandWait)
	}
	return t.waitsFrom.Add(commandWait)
}

// Abandon ends the turns that a process took with it. None is sent again.
func (q *Queue) Abandon(outcome api.TurnState, a Agent) {
	for q.running != nil {
		if q.running.End == nil {
			q.running.End = &Ending{At: a.Now, Outcome: outcome}
			q.running.CutOff = outcome == api.TurnInterrupted
		}
		q.conclude(a)
	}
	t := q.Sending()
	if t == nil {
		return
	}
	if !t.Submitted {
		q.Requeue(t)
		return
	}
	t.CutOff = outcome == api.TurnInterrupted
	q.finish(Outcome{Turn: t}, t.outcomeAtExit(outcome, a.Keys), a.Now)
}

// outcomeAtExit makes a success of a command that asked for the exit.
func (t *Turn) outcomeAtExit(outcome api.TurnState, keys agent.Keys) api.TurnState {
	if outcome == api.TurnExited && t.Command && keys.Quits(t.Text) {
		return api.TurnDone
	}
	return outcome
}
