package conversation_test

import (
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/conversation"
	"github.com/hailmux/hailmux/panes/internal/observe"
)

func TestPromptsRunInOrderWithTheirOwnResults(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		one := s.send("one talk")
		two := s.send("two")
		want(t, "the state after both", s.wait().State, api.StateDone)
		want(t, "the first answer", s.result(one).Response, "message 1 of exchange-1\n\nmessage 2 of exchange-1")
		want(t, "the second answer", s.result(two).Response, "message 1 of exchange-2")
		s.wantTaken("one talk", "two")
	}, onClaude, onCodex, onClaude.withoutHooks(), onCodex.withoutHooks())
}

func TestTheSamePromptTwiceGetsTwoAnswersWhenHooksAreLate(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		s.lags.hooks.least = 2 * time.Second
		first := s.send("go on")
		second := s.send("go on")
		want(t, "the first answer", s.result(first).Response, "message 1 of exchange-1")
		want(t, "the second answer", s.result(second).Response, "message 1 of exchange-2")
		s.wantTaken("go on", "go on")
	}, onClaude, onCodex)
}

func TestARepeatedKeySendsOnce(t *testing.T) {
	s := newStory(t, onClaude)
	params := api.SendParams{Text: "one", Key: "k"}
	s.result(s.sendWith(params))
	repeat, _, err := s.server.talk.Send(params, s.now)
	want(t, "the error", err, nil)
	want(t, "the turn", repeat.ID, "t1")
	s.wantTaken("one")
}

func TestADraftHoldsTheQueueAndBecomesItsOwnTurn(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		s.types("z")
		ours := s.send("ours")
		want(t, "the hold", s.wait().HeldBy, api.HeldByDraft)
		s.types("Enter")
		want(t, "our answer", s.result(ours).Response, "message 1 of exchange-2")
		want(t, "their prompt", s.turn("t2").Prompt, "z")
		s.wantTaken("z", "ours")
	}, onClaude, onCodex)
}

func TestADraftThatTheScreenDoesNotShowYetIsNotSubmitted(t *testing.T) {
	s := newStory(t, onClaude)
	s.stall(&s.lags.input, 3*time.Second)
	s.types("z")
	s.send("ours")
	s.wantTaken()
	want(t, "the box", s.agent.box.String(), "z")
}

func TestADraftIsKnownAsSoonAsItIsOnTheScreen(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		s.types("z")
		for s.shown.draft == "" {
			s.run(observe.ScanPause / 3)
		}
		s.server.step(func() { want(t, "a draft", s.server.talk.HasDraft(), true) })
	}, onClaude, onCodex)
}

func TestASuggestionIsNoDraft(t *testing.T) {
	for _, suggestion := range []string{"run the tests", "one"} {
		s := newStory(t, onClaude)
		s.agent.suggestion = suggestion
		s.agent.changed()
		s.run(time.Second)
		want(t, "the outcome", s.result(s.send("one")).State, api.TurnDone)
	}
}

func TestStrayOutputIsNoDraft(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		s.agent.stray = "warning: something"
		s.agent.changed()
		s.run(time.Second)
		want(t, "the outcome", s.result(s.send("one")).State, api.TurnDone)
	}, onClaude, onCodex)
}

func TestASwallowedSubmitKeyIsPressedTwiceMoreAtMost(t *testing.T) {
	s := newStory(t, onClaude)
	s.agent.swallows = 2
	want(t, "the outcome after two", s.result(s.send("one")).State, api.TurnDone)
	s.agent.swallows = 4
	wantFailure(t, s.result(s.send("two")), "did not confirm")
	want(t, "the keys left to swallow", s.agent.swallows, 1)
	want(t, "the attention asked for", s.server.attention, 1)
	want(t, "the next outcome", s.result(s.send("three")).State, api.TurnDone)
	s.wantTaken("one", "three")
}

func TestASubmitKeyThatIsOnlySlowIsNotRepeated(t *testing.T) {
	s := newStory(t, onClaude)
	one := s.send("one")
	s.until("the paste", func() bool { return len(s.agent.box) > 0 })
	s.stall(&s.lags.input, 8*time.Second)
	want(t, "the outcome", s.result(one).State, api.TurnDone)
	want(t, "the Enters", s.presses(enter), 1)
}

func TestAPromptIsSentInEitherViMode(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		s.result(s.send("inserting"))
		s.types("Escape")
		s.run(time.Second)
		want(t, "normal mode", s.agent.normalMode, true)
		s.send("commanding")
		s.wantTaken("inserting", "commanding")
	}, onClaude.withViKeys(), onCodex.withViKeys())
}

func TestAReboundSubmitKeyIsUsed(t *testing.T) {
	s := newStory(t, onClaude)
	keys := s.server.definition.Keys
	keys.Submit = "C-x"
	s.agent.submitKey = "\x18"
	s.server.talk.Rebind("claude", keys)
	want(t, "the outcome", s.result(s.send("one")).State, api.TurnDone)
	want(t, "the Enters", s.presses(enter), 0)
}

func TestWithUnboundKeysNothingIsTyped(t *testing.T) {
	s := newStory(t, onClaude)
	keys := s.server.definition.Keys
	keys.Submit = ""
	keys.Interrupt = ""
	s.server.talk.Rebind("claude", keys)
	wantFailure(t, s.result(s.send("one")), "has no key that submits")
	want(t, "the interrupt's code", api.CodeOf(s.interrupt()), api.CodeRefused)
	want(t, "the keys pressed", len(s.agent.read), 0)
}

func TestAPromptOverTheAgentsLimitIsRefused(t *testing.T) {
	s := newStory(t, onCodex)
	_, _, err := s.server.talk.Send(api.SendParams{Text: strings.Repeat("x", s.server.definition.Keys.MaxPrompt+1)}, s.now)
	want(t, "the code", api.CodeOf(err), api.CodeUsage)
}

func TestAnErrorHoldsTheQueueUntilItIsCleared(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		failed := s.send("fail")
		next := s.send("next")
		want(t, "the hold", s.wait().HeldBy, api.HeldByError)
		wantFailure(t, s.result(failed), "500")
		s.server.queue(api.QueueClear)
		want(t, "the cleared turn", s.result(next).State, api.TurnCancelled)
		s.wantTaken("fail")
	}, onClaude, onCodex)
}

func TestAHeldPromptIsNotBlamedOnALaterQuestion(t *testing.T) {
	s := newStory(t, onClaude)
	s.send("fail")
	held := s.send("held")
	s.wait()
	s.send("ask")
	s.question()
	want(t, "the hold", s.result(held).HeldBy, api.HeldByError)
	want(t, "the question", s.result(held).Question, nil)
}

func TestQueuedPromptsNeverReachTheShellThatAnAgentLeaves(t *testing.T) {
	s := newStory(t, onClaude)
	running := s.working("hang")
	queued := s.send("queued")
	s.agent.running.outcome = api.TurnExited
	s.agent.running = nil
	s.server.step(func() { s.server.talk.Begin(conversation.Process{Terminal: s.terminal}, s.now) })
	want(t, "the running turn", s.result(running).State, api.TurnExited)
	want(t, "the queued turn", s.result(queued).State, api.TurnCancelled)
}
