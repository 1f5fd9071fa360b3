package conversation_test

import (
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

func TestAnInterruptHoldsEarlierPromptsAndClearsWhatItPutBack(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		first := s.working("hang")
		earlier := s.send("earlier")
		want(t, "the error", s.interrupt(), nil)
		want(t, "the outcome", s.result(first).State, api.TurnInterrupted)
		want(t, "the hold", s.result(earlier).HeldBy, api.HeldByInterrupt)
		s.send("later")
		s.wantTaken("hang", "later")
		s.server.queue(api.QueueResume)
		s.wantTaken("hang", "later", "earlier")
	}, onClaude, onCodex, onClaude.withViKeys(), onCodex.withViKeys(), onClaude.withoutHooks())
}

func TestAPromptThatComesBackLateIsNotSubmittedWithTheNext(t *testing.T) {
	s := newStory(t, onClaude)
	s.agent.putsBackLate = true
	s.working("hang")
	want(t, "the error", s.interrupt(), nil)
	s.send("next")
	s.wantTaken("hang", "next")
}

func TestAnInterruptAtRestPressesNothing(t *testing.T) {
	s := newStory(t, onClaude)
	want(t, "the error", s.interrupt(), nil)
	s.run(time.Second)
	want(t, "the keys pressed", len(s.agent.read), 0)
}

func TestInterruptsOfASlowAgentShareOneEscape(t *testing.T) {
	s := newStory(t, onClaude)
	s.working("hang")
	s.stall(&s.lags.input, 20*time.Second)
	first := s.callInterrupt()
	second := s.callInterrupt()
	want(t, "the first code", api.CodeOf(s.finish(first.call)), api.CodeUnconfirmed)
	want(t, "the second error", s.finish(second.call), nil)
	s.run(time.Minute)
	want(t, "the Escapes", s.presses(escape), 1)
}

func TestAnInterruptWaitsUntilANewDialogTakesKeys(t *testing.T) {
	s := newStory(t, onClaude.withoutHooks())
	s.send("ask")
	s.wait(api.StateQuestion)
	want(t, "the error", s.interrupt(), nil)
	want(t, "the Escapes", s.presses(escape), 1)
}

func TestAnEscapeThatANewDialogHasIgnoredIsPressedAgain(t *testing.T) {
	s := newStory(t, onClaude)
	turn := s.working("slow ask")
	s.until("the request", func() bool { return len(s.agent.dialogs) == 1 })
	want(t, "the error", s.interrupt(), nil)
	want(t, "the Escapes", s.presses(escape), 2)
	want(t, "the outcome", s.result(turn).State, api.TurnInterrupted)
}

func TestAnInterruptSparesTheTurnThatTheAgentBeginsNext(t *testing.T) {
	s := newStory(t, onClaude)
	turn := s.working("job hang")
	s.until("the job's end", func() bool { return len(s.agent.pending) == 1 })
	notice := s.agent.pending[0]
	notice.steps = []string{"ask"}
	want(t, "the error", s.interrupt(), nil)
	want(t, "the outcome", s.result(turn).State, api.TurnInterrupted)
	s.wantPicked(unanswered)
}

func TestAnInterruptHoldsAPromptThatIsTakenBackBeforeItsSubmitKey(t *testing.T) {
	s := newStory(t, onClaude)
	prompt := s.send("one")
	s.until("the paste", func() bool { return len(s.agent.box) > 0 })
	s.server.fillDisk(true)
	want(t, "the error", s.interrupt(), nil)
	s.server.fillDisk(false)
	s.wantTaken()
	want(t, "the hold", s.result(prompt).HeldBy, api.HeldByInterrupt)
	s.server.queue(api.QueueResume)
	s.wantTaken("one")
}

func TestATurnThatFinishesBeforeItsInterruptArrivesIsDone(t *testing.T) {
	s := newStory(t, onClaude)
	turn := s.working("job hang")
	s.until("the job's end", func() bool { return len(s.agent.pending) == 1 })
	s.agent.pending[0].steps = []string{"hang"}
	s.stall(&s.lags.input, 5*time.Second)
	s.stall(&s.lags.transcript, 4*time.Second)
	s.callInterrupt()
	s.run(time.Second)

	// The hook of the job's turn overtakes the stop of this one.
	s.lags.hooks.least = time.Second
	next := s.agent.pending[0]
	s.agent.pending = nil
	s.agent.say()
	s.flavour.stopped(s.agent, api.TurnDone)
	s.agent.running.outcome = api.TurnDone
	s.lags.hooks.least = 0
	s.agent.begin(next, true)
	want(t, "the outcome", s.result(turn).State, api.TurnDone)
}

func TestADraftThatShowsLateIsNotTakenForAPromptThatWasPutBack(t *testing.T) {
	s := newStory(t, onCodex)
	s.types("h", "a", "n", "g")
	s.run(time.Second)
	s.stall(&s.lags.output, 2*time.Second)
	s.types("Enter")
	s.run(500 * time.Millisecond)
	s.stall(&s.lags.output, 2*time.Second)
	s.types("h", "End")
	s.run(3 * time.Second)
	want(t, "the error", s.interrupt(), nil)
	s.send("next")
	s.wantTaken("hang")
	want(t, "the draft", s.agent.box.String(), "h")
}

func TestAnEscapeThatMissedItsTurnIsNotFollowedStraightByAnother(t *testing.T) {
	s := newStory(t, onClaude)
	s.working("hang")
	s.stall(&s.lags.input, 4*time.Second)
	s.callInterrupt()
	s.agent.play() // The turn finishes before the key arrives.
	s.run(500 * time.Millisecond)
	s.flavour.report(s.agent, "working") // It looks like another turn.
	s.run(400 * time.Millisecond)
	s.callInterrupt()
	s.run(time.Minute)
	want(t, "whether the Rewind menu is open", s.agent.rewinding, false)
}
