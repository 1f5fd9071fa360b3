package conversation_test

import (
	"errors"
	"syscall"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/versioned"
	"github.com/hailmux/hailmux/panes/internal/conversation"
	"github.com/hailmux/hailmux/panes/internal/turns"
)

func TestNoPromptRunsTwiceWheneverTheServerCrashes(t *testing.T) {
	for _, on := range []setup{onClaude, onCodex.withoutHooks()} {
		for moment := range 30 {
			s := newStory(t, on)
			prompts := []*sent{s.send("one"), s.send("two")}
			s.run(time.Duration(moment*moment) * time.Millisecond)
			s.restartServer()
			s.run(time.Minute)
			s.server.queue(api.QueueResume)
			var done []string
			for _, prompt := range prompts {
				if turn := s.result(prompt); turn.State == api.TurnDone {
					done = append(done, prompt.text)
				} else {
					wantFailure(t, turn, "did not confirm")
				}
			}
			want(t, "at most one lost", len(done) >= 1, true)
			s.wantTaken(done...)
		}
	}
}

func TestWhatCannotBeSavedIsNotTyped(t *testing.T) {
	s := newStory(t, onClaude)
	s.server.fillDisk(true)
	prompt := s.send("one")
	want(t, "the hold", s.result(prompt).HeldBy, api.HeldByDisk)
	s.wantTaken()
	s.server.fillDisk(false)
	s.wantTaken("one")
}

func TestAPromptThatIsPutBackAfterACrashIsCleared(t *testing.T) {
	s := newStory(t, onClaude)
	s.working("hang")
	s.restartServer()
	want(t, "the error", s.interrupt(), nil)
	s.send("next")
	s.wantTaken("hang", "next")
}

func TestTheMarkThatACrashLeavesInTheBoxIsNoDraft(t *testing.T) {
	s := newStory(t, onClaude)
	s.types("Escape") // After a key, the box is tested.
	s.send("one")
	s.until("the mark", func() bool { return s.agent.box.String() == "~" })
	s.restartServer()
	s.wantTaken("one")
}

func TestADialogTakesNoKeyUntilItIsDrawnAgainAfterACrash(t *testing.T) {
	s := newStory(t, onCodex)
	s.send("pair")
	s.question()
	s.restartServer()
	want(t, "the code", api.CodeOf(s.personPresses("Enter")), api.CodeRefused)
	s.run(2 * time.Second)
	s.types("Enter")
	s.wantPicked(allowOnce, unanswered)
}

func TestAnAnswerThatIsTriedAgainAfterACrashDoesNotApproveATwin(t *testing.T) {
	s := newStory(t, inShortCodex.withoutHooks())
	s.send("twins")
	q := s.question()
	s.lags.disk.least = time.Second
	s.callAnswer(allowing(q))
	s.until("the approval", func() bool { return s.agent.requests[0].picked != unanswered })
	s.restartServer()
	want(t, "the code of a second try", api.CodeOf(s.answer(allowing(q))), api.CodeNoQuestion)
	s.wantPicked(allowOnce, unanswered, unanswered)
}

func TestAQuestionKeepsItsIDThroughACrash(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		s.send("ask")
		q := s.question()
		s.restartServer()
		want(t, "the error", s.answer(allowing(q)), nil)
	}, onClaude, onCodex)
}

func TestACutOffTurnIsMarkedAndNotSentAgain(t *testing.T) {
	s := newStory(t, onClaude)
	turn := s.working("hang")
	s.agent.running.outcome = api.TurnInterrupted
	s.agent.running = nil
	s.server.step(func() { s.server.talk.End(api.StateSuspended, s.now) })
	want(t, "the pane's mark", s.server.pane.CutOff, true)
	want(t, "the turn's mark", s.result(turn).CutOff, true)

	s.server.step(func() {
		s.server.talk.Begin(conversation.Process{Agent: s.server.definition, Terminal: s.terminal}, s.now)
	})
	s.agent.start()
	s.send("next")
	s.wantTaken("hang", "next")
	want(t, "the pane's mark after a turn", s.server.pane.CutOff, false)
}

func TestVersion1KeepsItsTurnsAndSendsNoneTwice(t *testing.T) {
	const stored = `{"version":1,"status":{"State":"done"},"ledger":{"count":3,
		"ended":[{"turn":"t1","state":"done","prompt":"old","response":"an answer"}],
		"queue":[{"turn":"t2","state":"sending","prompt":"pasted","text":"pasted","ours":true},
			{"turn":"t3","state":"queued","prompt":"queued","text":"queued","ours":true}]}}`
	s := newStory(t, onClaude)
	noJournal := func() (turns.Snapshot, []turns.Turn, error) {
		return turns.Snapshot{}, nil, errors.New("version 1 has no journal")
	}
	talk, err := conversation.Restore(paneID, []byte(stored), noJournal, s.now)
	if err != nil {
		t.Fatal(err)
	}
	s.server.talk = talk
	s.server.step(func() {
		talk.Begin(conversation.Process{Agent: s.server.definition, Terminal: s.terminal, Adopted: true}, s.now)
	})
	pasted := &sent{call: &call{}, turn: "t2", text: "pasted"}
	s.judge.prompts = []*sent{pasted, {call: &call{}, turn: "t3", text: "queued"}}

	want(t, "the old answer", s.turn("t1").Response, "an answer")
	wantFailure(t, s.result(pasted), "not sent again")
	s.server.queue(api.QueueResume)
	s.wantTaken("queued")
	want(t, "the next id", s.send("new").turn, "t4")
}

func TestOnlyADamagedJournalIsGivenUp(t *testing.T) {
	for _, cause := range []error{versioned.ErrDamaged, versioned.ErrNewer, syscall.EIO, syscall.EMFILE, syscall.EACCES} {
		load := func() (turns.Snapshot, []turns.Turn, error) { return turns.Snapshot{}, nil, cause }
		talk, err := conversation.Restore(paneID, nil, load, time.Now())
		want(t, "whether the error names its cause", errors.Is(err, cause), true)
		want(t, "whether it goes on after "+cause.Error(), talk != nil, errors.Is(cause, versioned.ErrDamaged))
	}
}

func TestADraftIsNotClearedByAScreenFromBeforeACrash(t *testing.T) {
	s := newStory(t, onClaude)
	s.working("hang")
	want(t, "the error", s.interrupt(), nil)
	s.run(time.Second)
	s.stall(&s.lags.output, 5*time.Second)
	s.stall(&s.lags.disk, time.Second)
	s.types("C-u", "z")
	s.restartServer()
	s.send("next")
	s.wantTaken("hang")
	want(t, "the draft", s.agent.box.String(), "z")
}

func TestAnArrowFromJustAfterACrashIsNoProofThatALaterAnswerWasRead(t *testing.T) {
	s := newStory(t, inShortCodex.withoutHooks())
	s.send("twins")
	s.question()
	s.restartServer()
	s.run(time.Second)
	s.stall(&s.lags.input, 400*time.Millisecond)
	s.types("Down")
	s.run(300 * time.Millisecond)
	s.stall(&s.lags.input, 10*time.Second)
	s.types("1", "Up")
	s.run(250 * time.Millisecond)
	want(t, "the code of a second answer", api.CodeOf(s.personPresses("1")), api.CodeRefused)
}
