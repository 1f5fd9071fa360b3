package conversation_test

// This file has what the model and the judge know of steering. The stories are in steers_test.go.

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// steerPrefix begins the text of every steer.
const steerPrefix = "steer-"

func isSteer(prompt string) bool { return strings.HasPrefix(prompt, steerPrefix) }

// absorb takes a steer into the running exchange.
func (a *modelAgent) absorb(prompt string, by author) {
	a.tell("agent", "takes %q into %s", prompt, a.running.id)
	if a.running.absorbed == nil {
		a.running.absorbed = map[string]author{}
	}
	a.running.absorbed[prompt] = by
	a.flavour.steered(a, prompt)
}

// absorbQueued is for the end of a tool's call, when an agent that queues a steer looks at its queue.
func (a *modelAgent) absorbQueued() {
	for !a.tabQueues && len(a.pending) > 0 && isSteer(a.pending[0].prompt) {
		steer := a.pending[0]
		a.pending = a.pending[1:]
		a.works = slices.DeleteFunc(a.works, func(w *work) bool { return w == steer })
		a.absorb(steer.prompt, steer.by)
	}
}

// holdBack hides a new dialog for as long as a steer is being typed.
func (a *modelAgent) holdBack(r *request) {
	wait := a.steerKeyAt.Add(a.dialogDelay).Sub(a.now)
	r.heldBack = wait > 0 && r.picked == unanswered
	if r.heldBack {
		a.after(wait, func() { a.holdBack(r) })
	}
	a.changed()
}

func (a *modelAgent) showsDialog() bool { return len(a.dialogs) > 0 && !a.dialogs[0].heldBack }

// takerOf returns the work that a steer began or went into, or nil. A person may have submitted the same text.
func (j *judge) takerOf(steer string) (found *work) {
	for _, w := range j.agent.works {
		by, isAbsorbed := w.absorbed[steer]
		if w.prompt == steer && w.by == byHailmux || by == byHailmux {
			return w
		}
		if found == nil && (w.prompt == steer || isAbsorbed) {
			found = w
		}
	}
	return found
}

// withSteers returns some work as one with that of the steers which followed
// it straight away, as far as a turn says that they have joined it.
func (j *judge) withSteers(w *work, turn api.Turn) *work {
	whole := *w
	var parts []*work
	for _, s := range j.prompts {
		taker := j.takerOf(s.text)
		if isSteer(s.text) && taker != nil && taker != w && !slices.Contains(parts, taker) && j.server.turnOf(s.turn) == turn.ID {
			parts = append(parts, taker)
		}
	}
	slices.SortFunc(parts, func(a, b *work) int { return slices.Index(j.agent.works, a) - slices.Index(j.agent.works, b) })
	if len(parts) == 0 {
		return w
	}
	whole.messages = slices.Concat(w.messages)
	for _, part := range parts {
		whole.messages = append(whole.messages, part.messages...)
		if w.outcome == api.TurnDone || part.outcome != api.TurnDone {
			whole.outcome = part.outcome
		}
	}
	slices.SortStableFunc(whole.messages, func(a, b string) int { return j.agent.saidAs[a] - j.agent.saidAs[b] })
	return &whole
}

// steerJoined judges the result of a steer that stands for another turn.
func (j *judge) steerJoined(s *sent, turn api.Turn) {
	taker := j.takerOf(s.text)
	switch {
	case taker == nil:
		j.fail(sendsOnce, "%q is reported as part of %s, and no turn has had it", s.text, turn.ID)
	case taker.outcome == "" && !isUnconfirmed(turn):
		j.fail(doneMeansDone, "%q is reported as %s, and goes on", s.text, turn.State)
	case turn.State == api.TurnDone && len(taker.messages) > 0 && !strings.Contains(string(turn.Response), taker.lastMessage()):
		j.fail(resultIsOwn, "the answer after %q is reported as %q, and lacks %q", s.text, turn.Response, taker.lastMessage())
	default:
		j.tally.steers++
	}
}

// callTaken waits as `send --steer` does.
func (w *world) callTaken(s *sent) *reply[api.Turn] {
	r := &reply[api.Turn]{call: w.begin("taken %s", s.turn)}
	w.server.result(api.ResultParams{Turn: s.turn, Wait: true, UntilTaken: true, PastQuestions: true}, func(turn api.Turn, err error) {
		r.value = turn
		w.end(r.call, err)
		if err == nil && turn.StartedAt != nil && !s.lost && w.judge.takerOf(s.text) == nil {
			w.judge.fail(callsTellTheTruth, "%q is reported as taken by %s, and no turn has it", s.text, turn.ID)
		}
	})
	return r
}

// turnOf returns the id of the turn that stands for a prompt.
func (s *server) turnOf(id string) string {
	turn, err := s.talk.Turn(id)
	if id == "" || err != nil {
		return ""
	}
	return s.talk.Report(turn).ID
}

func (r *randomRun) scriptSteers() {
	r.sentCount++
	text := fmt.Sprint(steerPrefix, r.sentCount, oneOf(r.clock, "", " talk", " slow", " ask"))
	s := r.callSend(api.SendParams{Text: text, Steer: true})
	r.after(r.within(time.Second), func() {
		if s.turn != "" && !s.lost && r.server.isUp() {
			r.callTaken(s)
		}
	})
}
