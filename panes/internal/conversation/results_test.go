package conversation_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
)

func TestAResultHasTheExchangeThatBringsItsSubagentsResult(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		turn := s.send("delegate")
		want(t, "the error", s.answer(allowing(s.question())), nil)
		want(t, "the answer", s.result(turn).Response, "message 1 of exchange-1\n\nmessage 2 of exchange-2")
	}, onClaude, onClaude.withoutHooks())
}

func TestATurnThatIsOvertakenWhileItsSubagentWorksIsNoSuccess(t *testing.T) {
	s := newStory(t, onClaude)
	turn := s.send("delegate")
	s.until("the first answer", func() bool { return s.agent.parent != nil && s.agent.running == nil })
	s.run(50 * time.Millisecond)
	s.types("z", "Enter")
	s.until("its end", func() bool { return turn.result != nil })
	wantFailure(t, *turn.result, "subagents")
	want(t, "the answer so far", turn.result.Response, "message 1 of exchange-1")
}

func TestAResultLeavesOutTheTurnOfABackgroundJob(t *testing.T) {
	s := newStory(t, onClaude)
	turn := s.working("job hang")
	s.until("the job's end", func() bool { return len(s.agent.pending) == 1 })
	s.agent.pending[0].steps = nil
	s.agent.play() // The turn ends, and the job's follows at once.
	want(t, "the answer", s.result(turn).Response, "message 1 of exchange-1")
}

func TestAResultWaitsForASlowTranscript(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		s.stall(&s.lags.transcript, 6*time.Second)
		turn := s.send("talk")
		s.run(5 * time.Second)
		want(t, "the state", s.server.pane.State, api.StateWorking)
		want(t, "the answer", s.result(turn).Response, "message 1 of exchange-1\n\nmessage 2 of exchange-1")
	}, onClaude, onCodex)
}

func TestAMissingTranscriptIsAnErrorAndNoEmptySuccess(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		s.agent.noTranscript = true
		wantFailure(t, s.result(s.send("talk")), "hailmux read")
		want(t, "the state", s.wait().State, api.StateError)
		want(t, "the attention asked for", s.server.attention, 1)
	}, onClaude, onCodex, onClaude.withoutHooks(), onCodex.withoutHooks())
}

func TestAnErasureLeavesNoTextOfAFailure(t *testing.T) {
	s := newStory(t, onClaude)
	s.agent.noTranscript = true
	wantFailure(t, s.result(s.send("talk")), "hailmux read")
	s.server.step(func() { s.server.talk.EraseText(string(s.server.pane.SessionID), true, true) })
	want(t, "the state", s.server.pane.State, api.StateError)
	want(t, "the failure's text", s.server.pane.Error.Text, "")
}

func TestAnErasureLeavesNoPromptToExplain(t *testing.T) {
	s := newStory(t, onClaude)
	s.result(s.send("talk secrets"))
	quotesPrompt := func() bool { return strings.Contains(fmt.Sprint(s.server.talk.Explain()), "secrets") }
	want(t, "a quote before", quotesPrompt(), true)
	s.server.step(func() { s.server.talk.EraseText(string(s.server.pane.SessionID), true, true) })
	want(t, "a quote after", quotesPrompt(), false)
}

func TestAStreamingScreenIsReadAtOnceAfterAKey(t *testing.T) {
	s := newStory(t, onClaude)
	s.working("slow")
	s.run(1500 * time.Millisecond)
	s.server.step(func() {})
	want(t, "streaming", s.server.talk.IsStreaming(), true)
	s.server.step(func() { must(s.server.talk.Admit([]engine.Input{engine.Paste("x")}, false, s.server.now)) })
	want(t, "streaming after a key", s.server.talk.IsStreaming(), false)
}
