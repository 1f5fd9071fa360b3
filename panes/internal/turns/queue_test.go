package turns

import (
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

var start = time.Date(2026, 1, 5, 10, 0, 0, 0, time.UTC)

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s is %v, want %v", what, got, wanted)
	}
}

func add(t *testing.T, q *Queue, text string) *Turn {
	t.Helper()
	turn, err := q.Add(api.SendParams{Text: text, Command: IsCommand(text)}, "")
	if err != nil {
		t.Fatal(err)
	}
	return turn
}

func TestAQueueTakesSoManyPrompts(t *testing.T) {
	var q Queue
	for range maxQueued {
		add(t, &q, "prompt")
	}
	_, err := q.Add(api.SendParams{Text: "one more"}, "")
	want(t, "the code", api.CodeOf(err), api.CodeRefused)
}

func TestAQueueTakesSoManyBytes(t *testing.T) {
	var q Queue
	add(t, &q, strings.Repeat("x", maxQueuedBytes))
	_, err := q.Add(api.SendParams{Text: "x"}, "")
	want(t, "the code", api.CodeOf(err), api.CodeRefused)
}

func TestOnlyTheLastTurnsAreKept(t *testing.T) {
	var q Queue
	for range 3 * KeptTurns {
		q.Passed(add(t, &q, "prompt"), start)
	}
	want(t, "the turns kept", len(q.ended), KeptTurns)

	huge := add(t, &q, "prompt")
	huge.Response = api.NullString(strings.Repeat("x", 2*keptBytes))
	q.Passed(huge, start)
	want(t, "the turns kept with a huge one", len(q.ended), 1)
	want(t, "the latest", q.Latest(), huge)
}

func TestRestoreTypesAgainOnlyWhatWasNotSubmitted(t *testing.T) {
	for submitted, state := range map[bool]api.TurnState{false: api.TurnQueued, true: api.TurnSending} {
		var q Queue
		turn := add(t, &q, "prompt")
		q.MarkPasted(turn, start)
		if submitted {
			q.MarkSubmitted(turn, start)
		}
		restored, leftover := Restore(Snapshot{}, q.TakeNews().Entries, start)
		want(t, "the state", restored.Next().State, state)
		want(t, "the text", restored.Next().Text, "prompt")
		want(t, "what may be in the box", leftover, "prompt")
	}
}

func TestRestoreKeepsOrderHoldsAndOutcomes(t *testing.T) {
	var q Queue
	q.Fail(add(t, &q, "failed"), "why", start)
	snapshot := q.Snapshot()
	q.TakeNews()
	add(t, &q, "held")
	q.Hold(api.HeldByInterrupt)
	if _, err := q.Add(api.SendParams{Text: "instead"}, "t1"); err != nil {
		t.Fatal(err)
	}

	restored, _ := Restore(snapshot, q.TakeNews().Entries, start)
	want(t, "the error", restored.ended[0].Error.Text, "why")
	want(t, "the first prompt", restored.Waiting()[0].Text, "instead")
	want(t, "the second's hold", restored.Waiting()[1].HeldBy, api.HeldByInterrupt)
	want(t, "the next id", add(t, restored, "new").ID, "t4")
}

func TestAHoldThatComesWhileAPromptIsSentCountsOnceItIsTakenBack(t *testing.T) {
	var q Queue
	turn := add(t, &q, "prompt")
	q.MarkPasted(turn, start)
	q.Hold(api.HeldByInterrupt)
	want(t, "the hold while it is sent", turn.HeldBy, "")
	restored, _ := Restore(Snapshot{}, q.TakeNews().Entries, start)
	want(t, "the hold after a crash", restored.Waiting()[0].HeldBy, api.HeldByInterrupt)
	q.Requeue(turn)
	want(t, "the hold once it is taken back", turn.HeldBy, api.HeldByInterrupt)

	q.Hold("")
	q.MarkPasted(turn, start)
	q.Requeue(turn)
	want(t, "the hold after a second try", turn.HeldBy, "")
}

func TestAResumeReleasesAPromptThatIsBeingSent(t *testing.T) {
	var q Queue
	turn := add(t, &q, "prompt")
	q.MarkPasted(turn, start)
	q.Hold(api.HeldByInterrupt)
	q.Hold("")
	q.Requeue(turn)
	want(t, "the hold", turn.HeldBy, "")
}
