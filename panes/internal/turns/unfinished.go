package turns

import (
	"cmp"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// Origin is the turn that began the work which this one belongs to.
func (t *Turn) Origin() string { return cmp.Or(t.Continues, t.ID) }

// isUnfinished reports whether something other than a person ended the turn before its work was done.
func (t *Turn) isUnfinished() bool {
	if t.Command && t.StartedAt == nil {
		return false // no prompt can stand in for a command
	}
	return t.State == api.TurnFailed || t.State == api.TurnExited || t.CutOff
}

// wasWork is false for an ended turn that leaves the one before it as it was, such as a switch of the model.
func (t *Turn) wasWork() bool {
	isSilentCommand := t.Command && t.State == api.TurnDone && t.Response == ""
	return t.wasTurn() && !isSilentCommand
}

// Unfinished returns the last turn that has ended, if an error, a limit or
// the end of its process cut it short. Another may have begun since.
func (q *Queue) Unfinished() *Turn {
	if t := last(q.ended, (*Turn).wasWork); t != nil && t.isUnfinished() {
		return t
	}
	return nil
}

// Continuation returns the turn that goes on with an unfinished one, until it ends.
func (q *Queue) Continuation() *Turn {
	return q.Find(func(t *Turn) bool { return t.Continues != "" && !t.State.Ended() })
}

// Continue queues a prompt that goes on with an unfinished turn. The prompts that were held behind that turn follow it.
func (q *Queue) Continue(unfinished *Turn, text string, imageFiles ...string) *Turn {
	t := &Turn{Turn: api.Turn{ID: q.nextID(), State: api.TurnQueued}, Ours: true, Continues: unfinished.Origin()}
	t.setText(text)
	t.setImages(imageFiles)
	q.enqueue(t)
	q.addEntry(*t)
	q.holdFor(t.Continues, "")
	return t
}

// GoesOnItself notes that the running turn is the agent's own continuation of an unfinished one.
func (q *Queue) GoesOnItself(unfinished *Turn, now time.Time) {
	if queued := q.Continuation(); queued != nil {
		q.Withdraw(queued.ID, now)
	}
	q.running.Continues = unfinished.Origin()
	q.record(q.running)
	q.holdFor(unfinished.Origin(), "")
}

// holdFor holds or releases the prompts that wait behind one piece of work.
func (q *Queue) holdFor(origin string, why api.NullString) {
	for _, t := range q.waiting {
		if t.Behind == origin {
			q.hold(t, why)
		}
	}
}

// placeOfContinuation is before the prompts that wait for it.
func (q *Queue) placeOfContinuation(t *Turn) int {
	if i := slices.IndexFunc(q.waiting, func(other *Turn) bool { return other.Behind == t.Continues }); i >= 0 {
		return i
	}
	return len(q.waiting)
}

// holdAgain takes back the release that came with a continuation which was never typed.
func (q *Queue) holdAgain(cancelled *Turn) {
	if q.running != nil && q.running.Continues == cancelled.Continues {
		return // the agent has gone on by itself
	}
	why := api.NullString(api.HeldByError)
	if origin := q.ByID(cancelled.Continues); origin != nil && origin.CutOff {
		why = api.HeldByInterrupt
	}
	q.holdFor(cancelled.Continues, why)
}

// dropTexts forgets the whole prompt of each ended turn but an unfinished one, whose agent may have lost it.
func (q *Queue) dropTexts() {
	unfinished := q.Unfinished()
	for _, t := range q.ended {
		if t != unfinished {
			t.dropPrompt()
		}
	}
}
