package conversation_test

import (
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/conversation"
)

const goOn = conversation.ContinuePrompt

// continues returns the id of the turn that goes on.
func (s *story) continues() (id string, err error) {
	s.server.step(func() {
		turn := s.server.talk.Continuation()
		var unfinished conversation.Unfinished
		if turn == nil {
			unfinished, err = s.server.talk.Unfinished()
		}
		if turn == nil && err == nil {
			turn, err = s.server.talk.Continue(unfinished, unfinished.IsLost(s.server.definition), s.now)
		}
		if err == nil {
			id = turn.ID
		}
	})
	return id, err
}

func (s *story) mustContinue() string {
	s.t.Helper()
	id, err := s.continues()
	if err != nil {
		s.t.Fatal(err)
	}
	return id
}

// limitFor has every turn fail at a limit that is said to last so long, and returns its end.
func (s *story) limitFor(length time.Duration) time.Time {
	until := s.now.Add(length).Truncate(time.Minute)
	s.agent.limit = "You've hit your limit · resets " + until.UTC().Format("3:04pm (MST)")
	return until
}

// waitsForLimit sends prompts into a limit of an hour, and has the first continued at its end.
func (s *story) waitsForLimit(prompts ...string) (until time.Time) {
	s.t.Helper()
	until = s.limitFor(time.Hour)
	for _, prompt := range prompts {
		s.send(prompt)
	}
	s.wait()
	s.server.step(func() {
		if _, err := s.server.talk.ContinueAfterLimit(); err != nil {
			s.t.Fatal(err)
		}
	})
	return until
}

// ringsAlarm does what a pane does when the limit ends.
func (s *story) ringsAlarm() {
	s.t.Helper()
	s.run(s.server.talk.DueAt().Sub(s.now))
	s.mustContinue()
	s.run(20 * time.Second)
}

func TestAFailedTurnIsContinuedOnceAndItsQueueFollows(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		s.send("slow fail")
		s.send("held")
		want(t, "what holds the queue", s.wait().HeldBy, api.HeldByError)
		want(t, "whether it is unfinished", s.server.pane.Unfinished, true)
		want(t, "whether it is limited", s.server.pane.Limited, false)
		first := s.mustContinue()
		want(t, "the turn of a second press", s.mustContinue(), first)
		s.wantTaken("slow fail", goOn, "held")
		_, err := s.continues()
		want(t, "the code once all is done", api.CodeOf(err), api.CodeRefused)
	}, onClaude, onCodex)
}

func TestAContinuationLeavesHeldWhatAPersonHasHeld(t *testing.T) {
	s := newStory(t, onCodex)
	s.working("hang")
	s.send("unwanted")
	if err := s.interrupt(); err != nil {
		t.Fatal(err)
	}
	_, err := s.continues()
	want(t, "the code after an interrupt", api.CodeOf(err), api.CodeRefused)
	s.result(s.send("fail"))
	s.mustContinue()
	s.wantTaken("hang", "fail", goOn)
}

func TestAContinuationWaitsForADraftAndGivesWayToIt(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		s.send("slow fail")
		s.send("held")
		s.wait()
		s.types("x")
		s.run(time.Second)
		id := s.mustContinue()
		s.run(time.Minute)
		want(t, "what holds it", s.server.pane.HeldBy, api.HeldByDraft)
		s.types("Enter")
		s.wantTaken("slow fail", "x")
		want(t, "the continuation", s.turn(id).State, api.TurnCancelled)
		want(t, "what holds the queue", s.server.pane.HeldBy, api.HeldByError)
	}, onClaude, onCodex)
}

func TestAWaitForALimitOutlastsACrashAndBurnsNoPrompt(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		until := s.waitsForLimit("one", "two", "three")
		s.run(5 * time.Second)
		s.restartServer()
		s.run(5 * time.Second)
		want(t, "the limit's end", s.server.pane.LimitedUntil.Unix(), until.Unix())
		want(t, "the time after a limit that lacks its seconds", s.server.talk.DueAt().Sub(until), 62*time.Second)

		s.mustContinue() // A try before the end changes nothing.
		s.wantTaken("one", goOn)
		want(t, "that time after a try", s.server.talk.DueAt().Sub(until), 62*time.Second)

		s.agent.limit = ""
		s.ringsAlarm()
		s.wantTaken("one", goOn, goOn, "two", "three")
		want(t, "whether it is limited", s.server.pane.Limited, false)
	}, onClaude, onCodex)
}

func TestALimitThatOutlastsItsEndIsTriedLessAndLessOften(t *testing.T) {
	s := newStory(t, onCodex)
	s.waitsForLimit("one")
	for _, pause := range []time.Duration{time.Minute, 5 * time.Minute, 15 * time.Minute, time.Hour} {
		s.run(s.server.talk.DueAt().Sub(s.now))
		s.limitFor(-time.Minute)
		s.ringsAlarm()
		want(t, "the pause", s.server.talk.DueAt().Sub(s.now).Round(time.Minute), pause)
	}
	s.run(s.server.talk.DueAt().Sub(s.now))
	s.limitFor(-time.Minute)
	s.ringsAlarm()
	want(t, "the next try", s.server.pane.ContinuesAt, nil)
	want(t, "how often a person was called", s.server.attention, 1)
}

func TestWhatEndsAWaitForALimit(t *testing.T) {
	for name, act := range map[string]func(*story){
		"a script's prompt": func(s *story) { s.send("other") },
		"a person's prompt": func(s *story) { s.types("x", "Enter") },
		"calling it off":    func(s *story) { s.server.step(func() { _, _ = s.server.talk.CallOff(s.now) }) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newStory(t, onClaude)
			s.waitsForLimit("one")
			s.run(time.Second)
			act(s)
			s.run(30 * time.Second)
			want(t, "whether it is limited", s.server.pane.Limited, true)
			want(t, "the next try", s.server.talk.DueAt(), time.Time{})
		})
	}
}

func TestATurnThatAJobBeginsKeepsTheWait(t *testing.T) {
	s := newStory(t, onClaude)
	s.waitsForLimit("one", "two")
	due := s.server.talk.DueAt()
	s.agent.begin(&work{by: byAgent}, false)
	s.run(30 * time.Second)
	want(t, "the next try", s.server.talk.DueAt(), due)
	s.agent.limit = ""
	s.ringsAlarm()
	s.wantTaken("one", goOn, "two")
}

func TestAnAgentThatWaitsByItselfIsLeftToIt(t *testing.T) {
	const own = "Your claude.ai usage limit has reset."
	s := newStory(t, onClaude)
	s.agent.waitsItself = true
	until := s.waitsForLimit("one", "two")
	s.run(2 * time.Hour)
	want(t, "when it goes on", s.server.pane.ContinuesAt.Unix(), until.Unix())
	want(t, "hailmux's own try", s.server.talk.DueAt(), time.Time{})

	s.agent.limit = ""
	s.agent.waitsItself = false
	s.agent.changed()
	s.run(2 * time.Second)
	want(t, "whether the agent gets time to begin", s.server.talk.DueAt().After(s.now), true)
	s.agent.take(own, byPerson, false)
	s.wantTaken("one", own, "two")
}
