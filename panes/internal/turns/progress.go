package turns

import (
	"cmp"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// MarkPasted notes that a prompt is about to go into the input box.
func (q *Queue) MarkPasted(t *Turn, now time.Time) {
	t.State = api.TurnSending
	t.From = now
	q.record(t)
}

// MarkSubmitted notes that its submit key is about to be pressed.
func (q *Queue) MarkSubmitted(t *Turn, now time.Time) {
	t.Submitted = true
	t.MidTurn = t.Steer && q.running != nil
	t.waitsFrom = now
	q.record(t)
}

// MarkAnswered makes an entry for the turn whose question is about to get an answer.
func (q *Queue) MarkAnswered() {
	if t := cmp.Or(q.running, q.Sending()); t != nil {
		q.record(t)
	}
}

// Requeue takes back a prompt whose submit key was not pressed.
func (q *Queue) Requeue(t *Turn) {
	if t.State != api.TurnSending || t.claimed {
		return
	}
	t.State = api.TurnQueued
	t.HeldBy = t.PendingHold
	t.PendingHold = ""
	t.Submitted = false
	t.MidTurn = false
	t.End = nil
	q.record(t)
}

// Fail ends a prompt that was not sent, or that the agent did not confirm.
func (q *Queue) Fail(t *Turn, why string, now time.Time) {
	t.Error = &api.Failure{Kind: api.FailureOther, Text: why}
	q.finish(Outcome{Turn: t}, api.TurnFailed, now)
}

// Passed ends a prompt that went to a program with no turns, such as a shell.
func (q *Queue) Passed(t *Turn, now time.Time) {
	events := q.news.Events
	q.finish(Outcome{Turn: t}, api.TurnDone, now)
	q.news.Events = events // nothing tells when a shell's work starts or ends
}

// Clear drops every prompt that has not been typed.
func (q *Queue) Clear(now time.Time) {
	for _, t := range slices.Clone(q.waiting) {
		if t.State == api.TurnQueued {
			q.finish(Outcome{Turn: t}, api.TurnCancelled, now)
		}
	}
}

// Withdraw drops one prompt, unless it has been typed.
func (q *Queue) Withdraw(id string, now time.Time) {
	if t := q.ByID(id); t != nil && t.State == api.TurnQueued {
		q.finish(Outcome{Turn: t}, api.TurnCancelled, now)
	}
}

// start makes t the running turn.
func (q *Queue) start(t *Turn, at time.Time) {
	q.dequeue(t)
	q.running = t
	if t.ID == "" {
		t.ID = q.nextID()
	}
	t.State = api.TurnRunning
	t.StartedAt = &at
	if t.Ours {
		q.record(t)
	} else {
		q.addEntry(*t) // with its text, which the journal lacks
	}
	q.news.Events = append(q.news.Events, api.Event{Time: at, Type: api.EventTurnStarted, Turn: t.ID})
}

// finish gives a turn its outcome, and holds the prompts behind one that went wrong.
func (q *Queue) finish(o Outcome, state api.TurnState, at time.Time) {
	t := o.Turn
	q.dequeue(t)
	if t.End == nil || !t.End.Held {
		q.holdBehind(t, state)
	}
	if state == api.TurnCancelled && t.Continues != "" {
		q.holdAgain(t)
	}
	t.State = state
	t.EndedAt = &at
	t.HeldBy = ""
	t.End = nil
	q.record(t)
	q.keep(t)
	q.news.Ended = append(q.news.Ended, o)
	q.news.Events = append(q.news.Events, api.Event{Time: at, Type: api.EventTurnEnded, Turn: t.ID, Outcome: string(state)})

	if q.running != t {
		return
	}
	q.running = nil
	q.demoteSteers()
	if len(q.following) > 0 {
		next := q.following[0]
		q.following = q.following[1:]
		q.start(next, at)
	}
}

func (q *Queue) dequeue(t *Turn) {
	q.waiting = slices.DeleteFunc(q.waiting, func(other *Turn) bool { return other == t })
}

// keep adds an ended turn, and forgets the oldest beyond the limits.
func (q *Queue) keep(t *Turn) {
	q.ended = append(q.ended, t)
	q.dropTexts()
	size := 0
	for i, old := range slices.Backward(q.ended) {
		size += len(old.Response)
		newer := len(q.ended) - 1 - i
		isTooLarge := newer > 0 && size > keptBytes
		if newer >= KeptTurns || isTooLarge {
			q.ended = slices.Delete(q.ended, 0, i+1)
			return
		}
	}
}
