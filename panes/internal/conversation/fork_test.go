package conversation_test

import (
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

func TestAnOfferIsNotSentAndGivesWayUnlessAPersonEditsIt(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		offer := func(text string) {
			s.server.step(func() { s.server.talk.Offer(text) })
			s.run(time.Minute)
		}
		offer("again")
		want(t, "the box", s.agent.box.String(), "again ")
		s.result(s.send("other"))
		s.wantTaken("other")

		offer("again")
		s.types("x")
		offer("never")
		s.send("held")
		s.run(time.Minute)
		want(t, "the box", s.agent.box.String(), "again x")
		want(t, "what holds the queue", s.server.pane.HeldBy, api.HeldByDraft)
	}, onClaude, onCodex)
}

func TestAPromptOfATranscriptFindsOnlyItsOwnTurn(t *testing.T) {
	s := newStory(t, onClaude)
	first := s.result(s.send("same"))
	second := s.result(s.send("same"))
	turnOf := func(session api.NullString, text string, at time.Time) string {
		return s.server.talk.TurnOf(agent.Keys{}, string(session), api.ForkPoint{Text: text, Time: at})
	}
	want(t, "the first", turnOf(first.SessionID, "same", *first.StartedAt), first.ID)
	want(t, "the second", turnOf(first.SessionID, "same", *second.StartedAt), second.ID)
	want(t, "another session's", turnOf("other", "same", *first.StartedAt), "")
	want(t, "one from the middle of a turn", turnOf(first.SessionID, "steer", *first.StartedAt), "")
	want(t, "an inherited one", turnOf(first.SessionID, "same", first.StartedAt.Add(-3*time.Second)), "")
	want(t, "a later one", turnOf(first.SessionID, "same", second.EndedAt.Add(time.Second)), "")
}
