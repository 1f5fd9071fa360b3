package conversation_test

import (
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

var withImages = api.SendParams{Text: "look", Images: []api.Image{{Name: "a.png"}, {Name: "b.png"}}}

func TestImagesGoBeforeTheText(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		want(t, "the outcome", s.result(s.sendWith(withImages)).State, api.TurnDone)
		s.wantTaken("[Image #1] [Image #2] look")
		want(t, "the files that are still needed", len(s.server.talk.ImageFiles()), 0)
	}, onClaude, onCodex, onCodex.withoutHooks())
}

func TestAnImageIsPastedAgainForAnAgentThatIsStillLoading(t *testing.T) {
	s := newStory(t, onCodex)
	s.agent.takesImagesAt = s.now.Add(3 * time.Second)
	s.sendWith(withImages)
	s.wantTaken("[Image #1] [Image #2] look")
}

func TestAPromptIsNotSentWithoutItsImage(t *testing.T) {
	s := newStory(t, onCodex)
	s.agent.takesImagesAt = s.now.Add(time.Hour)
	wantFailure(t, s.result(s.sendWith(withImages)), "did not attach")
	s.wantTaken()
	want(t, "the box", s.agent.box.String(), "")
}

func (s *story) releaseDue() { s.server.step(func() { s.server.talk.ReleaseDue(s.now) }) }

func TestAScheduledPromptHoldsNothingAndNothingHoldsIt(t *testing.T) {
	s := newStory(t, onClaude)
	at := s.now.Add(time.Hour)
	later := s.sendWith(api.SendParams{Text: "later", At: at})
	want(t, "the outcome of the other", s.result(s.send("now fail")).State, api.TurnFailed)
	want(t, "the hold on the pane", s.wait().HeldBy, "")
	s.server.queue(api.QueueResume)
	s.releaseDue()
	s.restartServer()
	want(t, "the time after a crash", s.server.talk.SendsAt().Equal(at), true)
	s.wantTaken("now fail")
	s.run(time.Hour)
	s.releaseDue()
	want(t, "the outcome", s.result(later).State, api.TurnDone)
}

func TestPromptsThatAreOverdueGoInTheOrderOfTheirTimes(t *testing.T) {
	s := newStory(t, onClaude)
	s.sendWith(api.SendParams{Text: "third", At: s.now.Add(2 * time.Minute)})
	s.sendWith(api.SendParams{Text: "second", At: s.now.Add(time.Minute)})
	s.working("long hang")
	s.send("first")
	s.run(3 * time.Minute)
	s.releaseDue()
	s.run(time.Second)
	s.restartServer()
	s.run(10 * time.Minute)
	s.wantTaken("long hang", "first", "second", "third")
}

func TestOnlyAPromptThatWaitsCanBeCancelled(t *testing.T) {
	s := newStory(t, onClaude)
	cancel := func(turn string) (code string) {
		s.server.step(func() {
			if err := s.server.talk.ChangeQueue(api.QueueParams{Action: api.QueueCancel, Turn: turn}, s.now); err != nil {
				code = api.CodeOf(err)
			}
		})
		return code
	}
	running := s.working("one slow")
	dropped := s.send("two")
	s.send("three")
	want(t, "cancelling", cancel(dropped.turn), "")
	want(t, "a repeat", cancel(dropped.turn), "")
	want(t, "cancelling what runs", cancel(running.turn), api.CodeRefused)
	want(t, "cancelling what is not there", cancel("t9"), api.CodeNotFound)
	s.wantTaken("one slow", "three")
}
