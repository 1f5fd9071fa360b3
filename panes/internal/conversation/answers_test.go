package conversation_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

func TestOneAnswerApprovesOneOfThreeTwins(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		s.send("twins")
		first := s.question()
		want(t, "the error", s.answer(allowing(first)), nil)
		if s.question().ID == first.ID {
			t.Error("the twin has the same id")
		}
		want(t, "the code of a second answer", api.CodeOf(s.answer(allowing(first))), api.CodeNoQuestion)
		want(t, "the second request's answer", s.agent.requests[1].picked, unanswered)
		want(t, "the error for the twin", s.answer(allowing(s.question())), nil)
		s.wantPicked(allowOnce, allowOnce, unanswered)
	}, onClaude, onClaude.withoutHooks(), onCodex, inShortCodex, inShortCodex.withoutHooks())
}

func TestAPersonsKeySpendsTheQuestion(t *testing.T) {
	s := newStory(t, inShortCodex)
	s.send("twins")
	q := s.question()
	s.stall(&s.lags.input, 2*time.Second)
	s.types("Enter")
	want(t, "the script's code", api.CodeOf(s.answer(allowing(q))), api.CodeNoQuestion)
	want(t, "the code of the person's second key", api.CodeOf(s.personPresses("y")), api.CodeRefused)
	s.wantPicked(allowOnce, unanswered, unanswered)
}

func TestAKeyTypedBeforeADialogShowsMayHaveAnsweredIt(t *testing.T) {
	s := newStory(t, inShortCodex.withoutHooks())
	s.working("slow twins")
	s.stall(&s.lags.input, 6*time.Second)
	s.types("y")
	q := s.question()
	want(t, "the code", api.CodeOf(s.answer(allowing(q))), api.CodeNoQuestion)
	s.wantPicked(allowOnce, unanswered, unanswered)
}

func TestTheStartOfAScriptsTurnDoesNotAccountForAPersonsEnter(t *testing.T) {
	s := newStory(t, inShortCodex.withoutHooks())
	s.send("twins")
	s.until("the prompt", func() bool { return s.presses(tab) == 1 })
	s.stall(&s.lags.output, time.Second)
	s.stall(&s.lags.input, 3*time.Second)
	s.until("a free keyboard", func() bool { return s.personPresses("Enter") == nil })
	want(t, "the code", api.CodeOf(s.answer(allowing(s.question()))), api.CodeNoQuestion)
	s.wantPicked(allowOnce, unanswered, unanswered)
}

func TestAPromptTypedByHandLeavesItsQuestionAlone(t *testing.T) {
	s := newStory(t, inShortCodex)
	s.types("a", "s", "k", "Enter")
	q := s.wait(api.StateQuestion).Question
	want(t, "the error", s.answer(allowing(q)), nil)
}

func TestAnAnswerThatIsNotConfirmedIsNotRepeated(t *testing.T) {
	s := newStory(t, onCodex)
	s.send("pair")
	s.question()
	answer := s.callAnswer(allow)
	s.until("the test of the dialog", func() bool { return s.presses(up) == 1 })
	s.stall(&s.lags.input, time.Minute)
	want(t, "the code", api.CodeOf(s.finish(answer.call)), api.CodeUnconfirmed)
	want(t, "the attention asked for", s.server.attention, 1)
	s.run(time.Minute)
	s.wantPicked(allowOnce, unanswered)
}

func TestADialogThatIgnoredItsAnswerIsANewQuestion(t *testing.T) {
	s := newStory(t, onClaude.withoutHooks())
	s.send("ask")
	first := s.question()
	s.types("Down", "Up")
	s.agent.swallows = 1
	s.run(time.Second)
	s.types("Enter")
	s.until("a new id", func() bool { return questionID(s.server.pane) != first.ID })
	want(t, "the error", s.answer(allowing(s.question())), nil)
	s.wantPicked(allowOnce)
}

func TestAQuestionIsNotWordedFromAnotherCallsHook(t *testing.T) {
	s := newStory(t, onCodex)
	s.working("slow")
	s.lags.hooks.least = 10 * time.Second
	s.agent.ask(&request{command: s.agent.newCommand(), work: s.agent.running})
	s.lags.hooks.least = 0
	s.agent.ask(&request{command: s.agent.newCommand(), work: s.agent.running})
	want(t, "the request that the question names", s.judge.meanings[s.question().ID], s.agent.requests[0])
}

func TestAWaitingHookTakesTheAnswerAndNoKeyIsPressed(t *testing.T) {
	for picked, params := range map[option]api.AnswerParams{allowOnce: allow, deny: refuse} {
		s := newStory(t, onClaude)
		s.send("ask")
		s.question()
		keys := len(s.agent.read)
		want(t, "the error", s.answer(params), nil)
		s.wantPicked(picked)
		want(t, "the keys pressed", len(s.agent.read), keys)
	}
}

func TestASubagentsRequestIsAnsweredWithAKey(t *testing.T) {
	s := newStory(t, onClaude)
	s.send("delegate")
	want(t, "the error", s.answer(allowing(s.question())), nil)
	want(t, "the key", s.agent.requests[0].closedBy.bytes, "1")
}

func TestAWaitingHookIsReleasedWhenAPersonAnswers(t *testing.T) {
	s := newStory(t, onClaude)
	s.send("ask hang")
	s.question()
	want(t, "the hooks that wait", len(s.server.waiters), 1)
	s.types("Enter")
	s.run(time.Second)
	want(t, "the hooks that still wait", len(s.server.waiters), 0)
}

func TestAWaitingHookIsReleasedIfItsDialogDoesNotShow(t *testing.T) {
	s := newStory(t, onClaude)
	s.working("slow ask")
	s.lags.paint.least = time.Minute
	s.until("the hook", func() bool { return len(s.server.waiters) == 1 })
	s.run(2 * time.Second)
	want(t, "the hooks that wait", len(s.server.waiters), 0)
	want(t, "the answer", s.agent.requests[0].picked, unanswered)
}

func TestAnAnswerKeepsADraft(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		turn := s.working("slow ask")
		s.types("z")
		s.question()
		want(t, "the fold", s.shown.folded, s.agent.requests[0])
		want(t, "the error", s.answer(allow), nil)
		want(t, "the outcome", s.result(turn).State, api.TurnDone)
		s.wantTaken("slow ask")
		want(t, "the draft", s.agent.box.String(), "z")
	}, onClaude, onClaude.withoutHooks())
}

func TestADraftIsNotRestoredOverTextThatTheScreenDoesNotShowYet(t *testing.T) {
	s := newStory(t, onClaude.withoutHooks())
	s.working("slow ask hang")
	s.types("y")
	s.question()
	// The answer puts the draft aside, and a crash keeps it from choosing.
	s.callAnswer(allow)
	s.until("the draft is put aside", func() bool { return len(s.agent.stash) > 0 })
	s.run(50 * time.Millisecond)
	s.restartServer()
	s.run(5 * time.Second)
	s.types("1")
	s.run(100 * time.Millisecond)
	s.stall(&s.lags.output, 2*time.Second)
	s.types("z")
	s.run(10 * time.Second) // The judge sees whether a draft is lost.
	want(t, "the box", s.agent.box.String(), "z")
}

func TestABadAnswerIsRefusedBeforeAnyKey(t *testing.T) {
	s := newStory(t, onCodex)
	s.send("ask")
	s.question()
	keys := len(s.agent.read)
	for _, bad := range []api.AnswerParams{
		{}, {Options: []int{int(allowAlways)}}, {Options: []int{9}}, {Options: []int{1, 3}}, {Effect: api.EffectAllow, Text: "x"},
	} {
		want(t, fmt.Sprintf("the code for %+v", bad), api.CodeOf(s.answer(bad)), api.CodeUsage)
	}
	s.run(time.Second)
	want(t, "the keys pressed", len(s.agent.read), keys)
}

func TestAlwaysChoosesTheOptionThatIsRemembered(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		s.send("ask")
		s.question()
		want(t, "the error", s.answer(api.AnswerParams{Effect: api.EffectAllow, Always: true}), nil)
		s.wantPicked(allowAlways)
	}, onClaude, onCodex)
}

func TestTheTextOfADenialGoesAheadOfTheQueue(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		s.send("ask")
		held := s.send("held")
		s.question()
		s.judge.prompts = append(s.judge.prompts, &sent{call: &call{}, text: "instead"})
		want(t, "the error", s.answer(api.AnswerParams{Effect: api.EffectDeny, Text: "instead"}), nil)
		s.wantTaken("ask", "instead")
		want(t, "the hold", s.result(held).HeldBy, api.HeldByInterrupt)
	}, onClaude, onCodex)
}

func TestAnAgentMayNotAnswer(t *testing.T) {
	s := newStory(t, onClaude)
	s.send("ask")
	s.question()
	call := s.server.talk.Answer(allow, true)
	s.server.step(func() {})
	want(t, "the code", api.CodeOf(call.Err), api.CodeRefused)
	s.wantPicked(unanswered)
}
