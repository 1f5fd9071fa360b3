package conversation_test

import (
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

func (s *story) steer(text string) *sent {
	s.t.Helper()
	return s.sendWith(api.SendParams{Text: text, Steer: true})
}

// taken returns the turn that has taken a steer, as soon as one has.
func (s *story) taken(steer *sent) api.Turn {
	s.t.Helper()
	reply := s.callTaken(steer)
	if err := s.finish(reply.call); err != nil {
		s.t.Fatal(err)
	}
	return reply.value
}

func TestASteerGoesPastTheQueueAndIntoTheRunningTurn(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		host := s.working("one slow")
		queued := s.send("two")
		steer := s.steer("steer-1")
		want(t, "the turn that takes it", s.taken(steer).ID, host.turn)
		whole := api.NullString("message 1 of exchange-1")
		if s.flavour == (claude{}) { // With no tool to wait for, it answers the steer straight afterwards.
			whole += "\n\nmessage 1 of exchange-2"
		}
		want(t, "the answer", s.result(host).Response, whole)
		want(t, "the answer by the steer's id", s.result(steer).Response, whole)
		want(t, "the next turn", s.result(queued).State, api.TurnDone)
		s.run(time.Minute)
		want(t, "the number of turns that had events", len(s.judge.endedTurns), 2)
	}, onClaude, onCodex, onClaude.withoutHooks(), onCodex.withoutHooks(), onClaude.withViKeys())
}

func TestASteerWithNoTurnIsAPlainPrompt(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		turn := s.result(s.steer("steer-1"))
		want(t, "the mark of a steer", turn.Steer, false)
		want(t, "the answer", turn.Response, "message 1 of exchange-1")
	}, onClaude, onCodex)
}

func TestASteerWaitsForAPromptThatIsAboutToStart(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		host := s.send("one slow")
		want(t, "the turn that takes it", s.taken(s.steer("steer-1")).ID, host.turn)
	}, onClaude, onCodex)
}

func TestASteerWaitsAtADialog(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		host := s.send("one ask slow")
		s.question()
		keys := len(s.agent.read)
		steer := s.steer("steer-1")
		want(t, "the hold", s.result(steer).HeldBy, api.HeldByQuestion)
		s.run(time.Minute)
		want(t, "the number of keys", len(s.agent.read), keys)
		want(t, "the answer's error", s.answer(allow), nil)
		want(t, "the turn that takes it", s.taken(steer).ID, host.turn)
	}, onClaude, onCodex)
}

func TestADialogThatComesAtAnyMomentOfASteerGetsNoAnswer(t *testing.T) {
	for _, on := range []setup{onClaude, onCodex} {
		for early := time.Duration(0); early < 400*time.Millisecond; early += 20 * time.Millisecond {
			s := newStory(t, on)
			s.lags.input.least = 40 * time.Millisecond
			s.lags.output.least = 40 * time.Millisecond
			host := s.working("one hang slow")
			s.after(early, func() { s.agent.askFor(s.agent.newCommand()) })
			steer := s.steer("steer-1")
			s.wantPicked(unanswered)
			want(t, "the answer's error", s.answer(allow), nil)
			want(t, "the turn that takes it", s.taken(steer).ID, host.turn)
		}
	}
}

func TestASteerKeyThatComesLateChoosesNothing(t *testing.T) {
	s := newStory(t, onCodex)
	s.working("one hang")
	s.lags.input.least = 40 * time.Millisecond
	s.steer("steer-1")
	s.until("the paste", func() bool { return isSteer(s.agent.box.String()) })
	s.stall(&s.lags.input, 3*time.Second)
	s.after(200*time.Millisecond, func() { s.agent.askFor(s.agent.newCommand()) })
	s.run(5 * time.Second)
	want(t, "the number of keys that steer", s.presses(steerKey), 1)
	s.wantPicked(unanswered)
}

func TestASteerThatMissesItsTurnGoesIntoNoOther(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		host := s.working("one slow")
		other := s.send("two slow")
		s.types("z")
		steer := s.steer("steer-1")
		s.result(host)
		s.types("C-u")
		s.run(time.Minute)
		want(t, "the other turn's answer", s.result(other).Response, "message 1 of exchange-2")
		want(t, "the steer's answer", s.result(steer).Response, "message 1 of exchange-3")
	}, onClaude, onCodex)
}

func TestAnInterruptOfASteerIsNotItsTurnsThoughTheTranscriptLags(t *testing.T) {
	s := newStory(t, onClaude.withoutHooks())
	host := s.working("one talk slow")
	steer := s.steer("steer-1 hang")
	s.run(time.Second)
	s.stall(&s.lags.transcript, 7*time.Second)
	s.until("the steer's exchange", func() bool { return s.agent.exchanges == 2 })
	s.callInterrupt()
	want(t, "the turn's outcome", s.result(host).State, api.TurnDone)
	want(t, "the steer's outcome", s.result(steer).State, api.TurnInterrupted)
}

func TestASteerJoinsItsTurnThoughTheNextIsNoticedFirst(t *testing.T) {
	s := newStory(t, onClaude)
	host := s.working("one slow")
	s.stall(&s.lags.transcript, 8*time.Second)
	s.steer("steer-1")
	s.until("the steer's key", func() bool { return len(s.agent.pending) == 1 })
	s.run(time.Second)
	s.types("z", "Enter")
	want(t, "the answer", s.result(host).Response, "message 1 of exchange-1\n\nmessage 1 of exchange-2")
}

func TestAnInterruptStopsATurnThatHasGoneOnWithASteer(t *testing.T) {
	for late := time.Duration(0); late < 2*time.Second; late += 100 * time.Millisecond {
		s := newStory(t, onClaude)
		host := s.working("one slow")
		s.taken(s.steer("steer-1 hang"))
		s.run(late)
		s.steer("steer-2")
		s.until("the paste", func() bool { return s.agent.box.String() == "steer-2 " })
		want(t, "the interrupt's error", s.interrupt(), nil)
		want(t, "the outcome", s.result(host).State, api.TurnInterrupted)
	}
}

func TestASteerLeavesADraftAlone(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		s.working("one hang")
		s.types("z")
		s.steer("steer-1")
		s.run(5 * time.Second)
		want(t, "the hold", s.server.pane.HeldBy, api.HeldByDraft)
		want(t, "the box", s.agent.box.String(), "z")
	}, onClaude, onCodex)
}

func TestTheSameSteerTwiceIsTakenTwice(t *testing.T) {
	s := newStory(t, onCodex)
	s.working("one hang")
	s.taken(s.steer("steer-1"))
	s.stall(&s.lags.transcript, 5*time.Second)
	again := s.callTaken(s.steer("steer-1"))
	s.run(3 * time.Second)
	want(t, "the return before the transcript has it", again.returned, false)
	s.run(5 * time.Second)
	want(t, "the turn that takes it", again.value.ID, "t1")
}

func TestASteerThatAnInterruptOvertakesIsATurnOfItsOwn(t *testing.T) {
	s := newStory(t, onClaude)
	host := s.working("one talk hang")
	steer := s.steer("steer-1")
	s.run(time.Second)
	want(t, "the interrupt's error", s.interrupt(), nil)
	want(t, "the outcome", s.result(host).State, api.TurnInterrupted)
	want(t, "the steer's answer", s.result(steer).Response, "message 1 of exchange-2")
}

func TestASteerThatTheAgentHoldsSurvivesACrash(t *testing.T) {
	s := newStory(t, onClaude)
	host := s.working("one slow slow")
	steer := s.steer("steer-1")
	s.run(time.Second)
	s.restartServer()
	want(t, "the turn that takes it", s.taken(steer).ID, host.turn)
	s.wantTaken("one slow slow", "steer-1")
}

func TestAnAgentWithNoKeyForItRefusesASteerOnlyInATurn(t *testing.T) {
	s := newStory(t, onClaude)
	keys := s.server.definition.Keys
	keys.Steer = ""
	s.server.talk.Rebind("claude", keys)
	s.steer("steer-1 hang")
	s.wait(api.StateWorking)
	refused := s.callSend(api.SendParams{Text: "steer-2", Steer: true})
	want(t, "the code", api.CodeOf(s.finish(refused.call)), api.CodeRefused)
}
