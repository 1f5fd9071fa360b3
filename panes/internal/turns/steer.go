package turns

import (
	"cmp"
	"slices"
	"time"

	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/typing"
)

// A steer is a prompt that is typed during a turn. The agent takes it into the
// exchange that runs, or begins another for it straight afterwards. Either way
// it joins that turn. Hooks fire as it is queued, so only the transcript can say so.

// NextSteer returns the prompt that could be given to the running turn now, or nil.
func (q *Queue) NextSteer() *Turn {
	if q.running == nil || q.running.End != nil || q.Sending() != nil {
		return nil
	}
	return first(q.waiting, func(t *Turn) bool { return t.Steer && isFree(t) })
}

// demoteSteers makes ordinary prompts of the steers that their turn has left behind, so that none goes into other work.
func (q *Queue) demoteSteers() {
	for _, t := range q.waiting {
		if t.Steer && t.State == api.TurnQueued && !t.IsScheduled() {
			t.Steer = false
			q.record(t)
		}
	}
}

// pendingSteer returns the steer that is submitted, while there is a turn for it to join.
func (q *Queue) pendingSteer() *Turn {
	if t := q.unconfirmed(); t != nil && t.MidTurn && q.running != nil {
		return t
	}
	return nil
}

// Joined returns the turn that t has joined, or else t.
func (q *Queue) Joined(t *Turn) *Turn {
	if t.Into == "" {
		return t
	}
	return cmp.Or(q.ByID(t.Into), t)
}

// isSteerOfCurrent reports whether an edge bears the text of a steer, which the current turn goes on with.
func (q *Queue) isSteerOfCurrent(edge hookstore.Edge, a Agent) bool {
	current := q.current()
	if current == nil || edge.Text == "" || !current.mayGoOn() {
		return false
	}
	if t := q.pendingSteer(); t != nil && typing.Quotes(a.Keys, edge.Text, t.Text) {
		return true
	}
	return slices.ContainsFunc(current.steers, func(text string) bool { return typing.Quotes(a.Keys, edge.Text, text) })
}

// mayGoOn is false for a turn that was seen to be cut short. A steer that follows it is a turn of its own.
func (t *Turn) mayGoOn() bool {
	return t.End == nil || t.End.Guessed || t.End.Outcome == api.TurnDone
}

// awaitsSteer reports whether the running turn has stopped, and may yet go on with a steer.
func (q *Queue) awaitsSteer() bool {
	return q.pendingSteer() != nil && q.running.mayGoOn() && len(q.following) == 0
}

// GoesOnWithSteer reports whether t runs and has had a steer, so that the end of an exchange was not its own.
func (q *Queue) GoesOnWithSteer(t *Turn) bool {
	return t != nil && t == q.running && t.End == nil && (len(t.SteeredAt) > 0 || q.pendingSteer() != nil)
}

// worksOnSteer reports whether the running turn only seems to be over. No hook marks the
// start of a steer's exchange, so a prompt that is queued behind it can pass for the next turn.
func (q *Queue) worksOnSteer(a Agent) bool {
	t := q.running
	involvesSteer := t.MidTurn || len(t.SteeredAt) > 0
	if !involvesSteer || len(q.following) == 0 || !a.Working {
		return false
	}
	own := q.exchangesOf(t, a)
	return len(own) > 0 && !q.isComplete(own)
}

// settleSteer ends a steer that the transcript shows in the running turn. It
// reports whether the steer must go on waiting, though the transcript may have it.
func (q *Queue) settleSteer(a Agent) (waits bool) {
	t, host := q.pendingSteer(), q.running
	if t == nil {
		return false
	}
	all := q.reading.Exchanges
	index := slices.IndexFunc(all, func(e agent.Exchange) bool { return t.placeIn(e, a) >= 0 })
	if index < 0 {
		return true
	}
	taker := all[index]
	place := t.placeIn(taker, a)
	isFirstPrompt := place == 0
	own := q.exchangesOf(host, a)
	start := q.firstExchangeOf(host, a)
	isInTurn := start >= 0 && index >= start && index < start+len(own)
	isStraightAfter := start >= 0 && index == start+len(own) && all[index-1].Outcome == api.TurnDone
	switch {
	case isInTurn:
	case start < 0 && taker.Began.Before(t.From) && len(q.following) == 0: // Nothing says which exchange is the turn's.
	case isFirstPrompt && isStraightAfter && host.mayGoOn():
		host.SteeredAt = append(host.SteeredAt, taker.Began)
		host.End = cmp.Or(t.End, host.End)
		q.record(host)
	default:
		// It follows the turn. Until the other witnesses have got that far, it would get an earlier turn's end.
		return host.End == nil || len(q.following) > 0
	}
	if !taker.PromptedAt[place].Equal(taker.Began) {
		q.news.Absorbed = append(q.news.Absorbed, t.Text)
	}
	q.join(t, host, a.Now)
	return false
}

// placeIn returns the index of t among the prompts that an exchange has had since t was typed, or -1.
func (t *Turn) placeIn(e agent.Exchange, a Agent) int {
	from := t.TranscriptFrom()
	for i, at := range e.PromptedAt {
		if !at.Before(from) && typing.Quotes(a.Keys, e.Prompts[i], t.Text) {
			return i
		}
	}
	return -1
}

// join ends a steer. It was never a turn of its own, so it has no events and no outcome to act on.
func (q *Queue) join(t, host *Turn, now time.Time) {
	host.steers = append(host.steers, t.Text)
	t.claimed = true
	t.Into = host.ID
	t.SessionID = cmp.Or(t.SessionID, host.SessionID)
	t.State = api.TurnDone
	t.EndedAt = &now
	t.End = nil
	q.dequeue(t)
	q.record(t)
	q.keep(t)
}

// isBegunBySteer reports whether an exchange's first prompt is a steer of the turn.
func (t *Turn) isBegunBySteer(e agent.Exchange) bool {
	return slices.ContainsFunc(t.SteeredAt, e.Began.Equal)
}

// withSubagents returns a turn's exchanges, of which the last waits for the subagents that
// the others have left. Without steers, no prompt comes between those and their result.
func withSubagents(own []agent.Exchange) []agent.Exchange {
	own = slices.Clone(own)
	final := &own[len(own)-1]
	for _, e := range own {
		final.Delegated = final.Delegated || e.NamesSubagents
		final.SubagentWorks = final.SubagentWorks || e.SubagentWorks
	}
	return own
}

// mayLackResult reports whether a turn's subagents ended while it answered a steer. The
// agent then took their result in, or has begun an exchange for it that may not be written yet.
func (t *Turn) mayLackResult(own []agent.Exchange) bool {
	if len(own) < 2 {
		return false
	}
	final := own[len(own)-1]
	endsWithSteer := t.isBegunBySteer(final) && final.Outcome == api.TurnDone && !final.Delegated
	return endsWithSteer && slices.ContainsFunc(own, func(e agent.Exchange) bool { return e.Delegated })
}

// lastBegun returns the last of a turn's exchanges that a prompt began. An ending from before that is not the turn's.
func (t *Turn) lastBegun(own []agent.Exchange) agent.Exchange {
	for _, e := range slices.Backward(own) {
		if t.isBegunBySteer(e) {
			return e
		}
	}
	return own[0]
}
