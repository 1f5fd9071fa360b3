package conversation_test

import (
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/slots"
)

func (s *story) wantNoSuspend(reason string) {
	s.t.Helper()
	if why := s.server.talk.WhyNotSuspend(); !strings.Contains(why, reason) {
		s.t.Errorf("the reason not to suspend is %q, want %q in it", why, reason)
	}
}

func TestOnlyAnAgentWithNothingToLoseCanBeSuspended(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		s.send("one ask")
		s.wantNoSuspend("on its way")
		q := s.question()
		s.wantNoSuspend("question")
		want(t, "the answer's error", s.answer(allowing(q)), nil)
		s.wait()
		s.working("two slow")
		s.wantNoSuspend("turn")
		s.wait()
		s.run(time.Second)
		want(t, "the reason at rest", s.server.talk.WhyNotSuspend(), "")

		s.stall(&s.lags.input, 5*time.Second)
		s.types("z")
		s.run(2 * time.Second)
		s.wantNoSuspend("draft") // The screen does not show it yet.
		s.run(5 * time.Second)
		s.wantNoSuspend("draft")
	}, onClaude, onCodex)
}

func TestAnAgentWithoutHooksIsNotSuspended(t *testing.T) {
	s := newStory(t, onClaude.withoutHooks())
	s.result(s.send("one"))
	s.run(time.Second)
	s.wantNoSuspend("hooks are off")
}

func TestAWaitTakesASuspendedAgentAsItRested(t *testing.T) {
	s := newStory(t, onClaude)
	s.result(s.send("one"))
	s.run(time.Second)
	talk := s.server.talk
	talk.Suspend(s.now)
	for _, state := range []api.State{api.StateDone, api.StateSuspended} {
		waited, ends := talk.Waited([]api.State{state})
		want(t, "the end of a wait for "+string(state), ends, true)
		want(t, "its state", waited.State, state)
	}
	want(t, "a wake with no prompt", talk.NeedsWaking(), false)
	_, _, err := talk.Send(api.SendParams{Text: "two"}, s.now)
	want(t, "the error", err, nil)
	want(t, "a wake with a prompt", talk.NeedsWaking(), true)
	_, ends := talk.Waited(nil)
	want(t, "the end of a wait with a prompt on its way", ends, false)
}

// capRig stands for the other panes, which take every slot while isFull is set.
type capRig struct {
	isFull bool
	demand slots.Demand
}

func (s *story) underCap() *capRig {
	rig := &capRig{}
	s.server.talk.ShareSlots(func(demand slots.Demand) bool {
		rig.demand = demand
		return rig.isFull && !demand.ReadySince.IsZero()
	})
	return rig
}

func TestTheCapHoldsAPromptButNotAPersonsTyping(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		others := s.underCap()
		others.isFull = true
		ours := s.send("ours")
		place := others.demand.ReadySince
		waiting := s.callWait()
		s.run(time.Minute)
		want(t, "the hold", s.server.pane.HeldBy, api.HeldByMaxWorking)
		want(t, "the last sign of life", s.server.talk.Life(s.now), s.now)

		s.types("z")
		s.run(3 * time.Second)
		want(t, "the demand behind a draft", others.demand, slots.Demand{HasTurns: true})
		want(t, "the hold behind a draft", s.server.pane.HeldBy, api.HeldByDraft)
		want(t, "what ends a wait", waiting.value.HeldBy, api.HeldByDraft)
		s.types("Enter")
		s.wantTaken("z")
		want(t, "its place afterwards", others.demand.ReadySince, place)

		s.server.step(func() { others.isFull = false })
		want(t, "its outcome", s.result(ours).State, api.TurnDone)
		s.run(time.Second)
		want(t, "the demand at rest", others.demand, slots.Demand{})
	}, onClaude, onCodex)
}

func TestAQuestionFreesTheSlotAndADenialsReasonNeedsNone(t *testing.T) {
	s := newStory(t, onCodex)
	others := s.underCap()
	s.send("one ask")
	s.question()
	want(t, "the demand at a question", others.demand, slots.Demand{HasTurns: true})
	others.isFull = true
	s.judge.prompts = append(s.judge.prompts, &sent{call: &call{}, text: "instead"})
	want(t, "the answer's error", s.answer(api.AnswerParams{Effect: api.EffectDeny, Text: "instead"}), nil)
	s.wantTaken("one ask", "instead")
}
