package hookstore

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

func TestTheQuestionIsTheOneOnTheScreen(t *testing.T) {
	s := working(t).then(command(agent.HookAsk, "a", "ls"), command(agent.HookAsk, "b", "ls; rm -rf build"), command(agent.HookAsk, "c", "make"))
	first := s.then(permission("ls; rm\n-rf build\nProceed?")).asks("ls; rm -rf build")
	if second := s.then(permission("ls\nProceed?")).asks("ls"); second.ID == first.ID {
		t.Error("the next dialog kept the id")
	}
	s.then(command(agent.HookAsk, "d", "make all"), permission("cut off\nProceed?")).asks("cut off\nProceed?")
}

func TestAQuestionKeepsItsIDThroughResizesAndTyping(t *testing.T) {
	s := newStory(t).then(dialog(api.KindQuestion, "Heading\nWhich one\nis best?", "A", "Other"))
	s.known.Status.Question.Options[1].Effect = api.EffectText
	before := s.asks("Heading\nWhich one\nis best?")
	after := s.then(dialog(api.KindDialog, "Which one is best?", "A", "typed")).asks("Which one is best?")
	if after.ID != before.ID || after.Kind != api.KindQuestion || !reflect.DeepEqual(after.Options, before.Options) {
		t.Errorf("%v became %v", before, after)
	}
}

func TestTheSameCommandAskedTwiceIsTwoQuestions(t *testing.T) {
	ask, shown := command(agent.HookAsk, "", "ls"), permission("ls")
	s := working(t)
	first := s.then(ask, shown).asks("ls")
	s.then(command(agent.HookToolEnded, "", "ls")).is(api.StateWorking) // before the screen is drawn again
	if second := s.then(ask).asks("ls"); second.ID == first.ID {
		t.Error("an answer to the first would approve the second")
	}
}

func TestQuestionIDsDoNotRepeatInTheNextProcess(t *testing.T) {
	first, second := newStory(t), newStory(t).wait(time.Second)
	if a, b := first.then(permission("x")).asks("x"), second.then(permission("x")).asks("x"); a.ID == b.ID {
		t.Errorf("both are %s", a.ID)
	}
}

func TestAFormIsOneQuestionAfterAnother(t *testing.T) {
	form := with(hook(agent.HookAsk), func(h *Hook) {
		h.Asks = []agent.Ask{
			{Kind: api.KindQuestion, Text: "Colour?", Options: []api.Option{{Label: "Red"}, {Label: "Blue"}}},
			{Kind: api.KindQuestion, Text: "Sizes?", Options: []api.Option{{Label: "Small"}, {Label: "Very large"}}, Multi: true},
		}
	})
	s := working(t).then(form)
	s.then(dialog(api.KindQuestion, "Colour?", "Red", "Blue")).asks("Colour?")
	q := s.then(dialog(api.KindQuestion, "scrolled away", "Small", "Very")).asks("Sizes?")
	if !q.Multiple || q.Options[1].Label != "Very large" || len(s.questionIDs) != 2 {
		t.Errorf("got %v among the questions %v", q, s.questionIDs)
	}
}

func TestAnAskThatIsApprovedWithNoDialogIsNoQuestion(t *testing.T) {
	working(t).then(command(agent.HookAsk, "", "ls")).wait(time.Minute).is(api.StateWorking)
}

func TestADialogThatCannotBeReadStillAsks(t *testing.T) {
	s := working(t).then(report(api.StateWorking), command(agent.HookAsk, "", "ls"), report(api.StateQuestion), Sight{Unread: "?"})
	s.wait(time.Second).asks("ls")
}

func TestAStartThatStopsAtAnUnknownScreenAsks(t *testing.T) {
	s := newStory(t).then(unread("Loading")).wait(time.Hour).is(api.StateStarting).then(unread("Region:")).wait(2 * time.Second)
	if q := s.is(api.StateStarting).wait(time.Second).asks("Region:"); q.Kind != api.KindDialog {
		t.Errorf("its kind is %s", q.Kind)
	}
	if !s.then(box).wait(time.Second).is(api.StateIdle).Status().Ready {
		t.Error("it is not ready")
	}
}

func TestABoxThatIsStillLoadingTakesNoInput(t *testing.T) {
	newStory(t).then(Sight{Box: &agent.Box{}, Loading: true}).wait(20 * time.Second).is(api.StateStarting).
		then(Title{Activity: agent.Resting}).is(api.StateIdle)
}

func TestANewSessionDoesNotEndItsOwnFirstTurn(t *testing.T) {
	renewed := func(h *Hook) { h.Session, h.Own = "new", h.Event == agent.HookSession }
	s := working(t).then(hook(agent.HookStop), box, hook(agent.HookSessionEnded), report(api.StateWorking)).wait(time.Second)
	s.then(with(hook(agent.HookSession), renewed), with(prompt("again"), renewed)).is(api.StateWorking)
	if s.count(TurnStarted) != 2 || s.Status().Session != "new" {
		t.Errorf("edges: %v", s.told)
	}
}

func TestANewConversationForgetsTheFailureJustBeforeIt(t *testing.T) {
	cleared := with(hook(agent.HookSession), func(h *Hook) { h.Session, h.Own = "new", true })
	working(t).then(report(api.StateWorking), hook(agent.HookFailed), hook(agent.HookSessionEnded), cleared, report(api.StateIdle), box).
		wait(time.Minute).is(api.StateIdle)
}

func TestAQueuedPromptRunsOnAfterAnyEnd(t *testing.T) {
	for _, end := range []agent.HookEvent{agent.HookStop, agent.HookInterrupted, agent.HookFailed} {
		for _, witness := range []Signal{report(api.StateWorking), Title{Topic: "x", Activity: agent.Busy}} {
			s := working(t).then(witness, prompt("next"), hook(end))
			for range 20 {
				s.is(api.StateWorking).wait(100 * time.Millisecond)
			}
			if last := s.told[len(s.told)-1]; last.Kind != TurnStarted || last.Text != "next" {
				t.Errorf("after %s: %v", end, s.told)
			}
		}
	}
}

func TestAFailureThatOvertakesAllItsHooksEndsTheTurn(t *testing.T) {
	failure := agent.NewFailure("429")
	working(t).then(hook(agent.HookStop), box, report(api.StateWorking), Report{State: api.StateError, Failure: failure}).
		then(prompt("again"), with(hook(agent.HookResponse), func(h *Hook) { h.Failure = failure })).is(api.StateError)
}

func TestAQuestionThatLapsesAtOnceIsNotShown(t *testing.T) {
	ask := with(command(agent.HookAsk, "", "Colour?"), func(h *Hook) { h.Asks[0].Async = true })
	asking := func() *story {
		return working(t).then(ask, Title{Activity: agent.Asking}, Sight{Dialog: &agent.Dialog{Kind: api.KindPermission, Folded: true}})
	}
	if s := asking().then(hook(agent.HookStop), Title{Activity: agent.Resting}, box).wait(time.Minute).is(api.StateDone); len(s.questionIDs) > 0 {
		t.Errorf("questions: %v", s.questionIDs)
	}
	asking().wait(asyncQuestionWait.length).asks("Colour?")
}

func TestASubagentThatSurvivesAnInterruptIsWork(t *testing.T) {
	busy := Report{State: api.StateWorking, Whole: true}
	s := working(t).then(busy, command(agent.HookSubagent, "a", ""), hook(agent.HookInterrupted), busy, box)
	for range 40 {
		s.is(api.StateWorking).wait(100 * time.Millisecond)
	}
	s.then(hook(agent.HookStop), Report{State: api.StateDone, Whole: true}).is(api.StateDone)
	if s.count(TurnEnded) != 2 {
		t.Errorf("edges: %v", s.told)
	}
}

func TestWorkThatIsStillReportedAfterAnInterruptShowsWithNoFurtherSignal(t *testing.T) {
	working(t).then(report(api.StateWorking), hook(agent.HookInterrupted)).wait(time.Second).is(api.StateWorking)
}

func TestAQuestionThatOnlyANoticeMarksMayFollowAnAnswerAtOnce(t *testing.T) {
	named := func(h *Hook) { h.Tool, h.Asks = agent.Tool{Name: "Ask"}, []agent.Ask{{Kind: api.KindQuestion}} }
	s := newStory(t).then(prompt("go"))
	for range 2 {
		s.then(with(hook(agent.HookWaiting), named)).is(api.StateQuestion).
			then(with(hook(agent.HookTool), named), with(hook(agent.HookToolEnded), named)).is(api.StateWorking)
	}
}

func TestAnIDNeverComesToStandForAnotherCommand(t *testing.T) {
	s := working(t).then(permission("ls")).wait(time.Second)
	first := s.asks("ls")
	if s.then(command(agent.HookAsk, "", "ls")).asks("ls").ID != first.ID {
		t.Error("its own late hook changed the id")
	}
	s = working(t).then(permission("ls")).wait(time.Second)
	first = s.asks("ls")
	if s.then(command(agent.HookAsk, "", "make"), permission("make")).asks("make").ID == first.ID {
		t.Error("an answer to ls would approve make")
	}
}

func TestALateSessionStartDoesNotEndTheTurn(t *testing.T) {
	newStory(t).then(prompt("go"), hook(agent.HookSession)).wait(time.Minute).is(api.StateWorking)
}

func TestADenialShowsNoWork(t *testing.T) {
	denied := func(told Signal) *story {
		s := working(t).then(report(api.StateWorking), command(agent.HookAsk, "", "ls"), report(api.StateQuestion), permission("ls"))
		return s.then(told, report(api.StateWorking), busy)
	}
	end := []Signal{hook(agent.HookInterrupted), report(api.StateIdle)}
	denied(Tick{}).wait(400 * time.Millisecond).is(api.StateQuestion).then(end...).is(api.StateIdle)
	denied(Interrupt{}).wait(2 * time.Second).is(api.StateQuestion).then(end...).is(api.StateIdle)
	denied(Tick{}).wait(600 * time.Millisecond).is(api.StateWorking)
}

func TestFirmWorkAfterAnAnswerShowsAtOnce(t *testing.T) {
	for _, told := range []Signal{Tick{}, Interrupt{}} { // a subagent's denial ends no turn
		working(t).then(report(api.StateWorking), command(agent.HookAsk, "a", "ls"), report(api.StateQuestion), permission("ls")).
			then(told, Report{State: api.StateWorking, Firm: true}).is(api.StateWorking).then(busy).wait(time.Minute).is(api.StateWorking)
	}
}

func TestAStopThatTheUsersHookRefusesIsNoEnd(t *testing.T) {
	s := working(t).then(report(api.StateWorking), hook(agent.HookStop)).wait(time.Minute).is(api.StateWorking)
	s.then(command(agent.HookTool, "", "ls"), hook(agent.HookStop), report(api.StateDone)).is(api.StateDone)
	if s.count(TurnEnded) != 1 {
		t.Errorf("edges: %v", s.told)
	}
}

func TestASubagentThatFailsSilentlyDoesNotHoldTheTurnForEver(t *testing.T) {
	failed := with(command(agent.HookResponse, "a", ""), func(h *Hook) { h.Failure = agent.NewFailure("500") })
	s := working(t).then(command(agent.HookSubagent, "a", ""), hook(agent.HookStop), box).wait(time.Hour).is(api.StateWorking)
	s.then(failed).wait(time.Second).is(api.StateWorking).wait(time.Minute).is(api.StateDone)
}

func TestACallThatOutlivesItsTurnIsAJobUntilTheNextEnds(t *testing.T) {
	job := func(text string) Hook {
		return with(command(agent.HookAsk, "", text), func(h *Hook) { h.Tool.Job = true })
	}
	s := working(t).then(job("ls"), command(agent.HookToolEnded, "", "ls"), job("serve"), hook(agent.HookStop))
	first := s.is(api.StateDone).Status().Background
	if second := s.then(prompt("more"), hook(agent.HookStop)).Status().Background; first != 1 || second != 0 {
		t.Errorf("%d jobs, then %d", first, second)
	}
}

func TestQuietComesWithSilenceAndGoesWithProgress(t *testing.T) {
	s := working(t)
	s.QuietAfter = time.Minute
	progress := busy
	progress.Progress = 1
	early, late := s.then(Tick{}).wait(59*time.Second).Status().Quiet, s.wait(2*time.Second).Status().Quiet
	if after := s.is(api.StateWorking).then(progress).Status().Quiet; early || !late || after {
		t.Errorf("quiet early %t, late %t, after progress %t", early, late, after)
	}
}

func TestHooksAndReportsShowAtOnce(t *testing.T) {
	newStory(t).then(prompt("go")).is(api.StateWorking).then(command(agent.HookAsk, "", "ls")).is(api.StateQuestion).
		then(command(agent.HookToolEnded, "", "ls")).is(api.StateWorking).then(hook(agent.HookStop)).is(api.StateDone)
	newStory(t).then(report(api.StateIdle)).is(api.StateIdle).then(report(api.StateWorking)).is(api.StateWorking).
		wait(time.Second).then(report(api.StateDone)).is(api.StateDone)
}

func TestAScreenFromBeforeACrashAsksNothing(t *testing.T) {
	s := working(t).then(command(agent.HookAsk, "", "ls"), permission("ls"))
	s.then(Gap{}, permission("ls"), command(agent.HookToolEnded, "", "ls"), hook(agent.HookStop)).is(api.StateDone)
	s.wait(600 * time.Millisecond).then(box).wait(time.Minute).is(api.StateDone)
	if len(s.questionIDs) != 1 {
		t.Errorf("questions: %v", s.questionIDs)
	}
}

func anySignal(t *rapid.T) Signal {
	pick := func(words ...string) string { return rapid.SampledFrom(words).Draw(t, "") }
	switch pick("hook", "hook", "hook", "report", "title", "sight", "other") {
	case "hook":
		event := pick("session", "session-ended", "prompt", "response", "tool", "ask", "waiting", "tool-ended", "subagent", "subagent-ended", "compact", "stop", "failed", "interrupted")
		return with(command(agent.HookEvent(event), pick("", "", "", "a"), pick("ls", "make")), func(h *Hook) {
			h.Session, h.Turn, h.Text = pick("s", "s", "s", "other"), pick("", "1", "2"), pick("", "text")
			h.Own, h.Unsure, h.Asks[0].Async = pick("", "", "y") != "", pick("", "", "y") != "", pick("", "", "y") != ""
		})
	case "report":
		r := report(api.State(pick("starting", "idle", "working", "question", "done", "error")))
		r.Failure, r.Whole = agent.NewFailure(""), rapid.Bool().Draw(t, "")
		return r
	case "title":
		return Title{Activity: agent.Activity(pick("", "busy", "asking", "engaged", "resting")), Topic: pick("", "x"), Fresh: pick("", "", "y") != ""}
	case "sight":
		return rapid.SampledFrom([]Sight{box, busy, permission("ls"), permission("make"), dialog(api.KindDialog, "x"), unread("x?")}).Draw(t, "")
	}
	return rapid.SampledFrom([]Signal{Gap{}, Interrupt{}, Tick{}}).Draw(t, "")
}

func TestAnySignalsKeepTheFoldSound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, twin := newStory(t), newStory(t)
		for range 40 {
			signal := anySignal(t)
			pause := rapid.SampledFrom([]time.Duration{0, 0, 100 * time.Millisecond, 3 * time.Second}).Draw(t, "pause")
			s.then(signal).wait(pause).checkSound()

			stored, _ := json.Marshal(&twin.Fold)
			if err := json.Unmarshal(stored, &twin.Fold); err != nil {
				t.Fatal(err)
			}
			if twin.then(signal).wait(pause); !reflect.DeepEqual(twin.Status(), s.Status()) {
				t.Fatalf("being stored changed the result:\n%+v\n%+v", twin.Status(), s.Status())
			}
		}
		if due, what := s.wait(time.Hour).Deadline(); !due.IsZero() {
			t.Fatalf("a timer still runs for: %s", what)
		}
		s.then(Exit(1), prompt("late")).is(api.StateExited).checkSound()
	})
}

func (s *story) checkSound() {
	status := s.Status()
	wantOpenTurns := 0
	if status.InTurn {
		wantOpenTurns = 1
	}
	if s.count(TurnStarted)-s.count(TurnEnded) != wantOpenTurns {
		s.t.Fatalf("%+v does not follow from %v", status, s.told)
	}
	if (status.Question != nil) != (status.State == api.StateQuestion) {
		s.t.Fatalf("the question does not fit the state: %+v", status)
	}
	if (status.Failure != nil) != (status.State == api.StateError) {
		s.t.Fatalf("the failure does not fit the state: %+v", status)
	}
	if status.Ready && (status.InTurn || status.Question != nil) {
		s.t.Fatalf("it is ready, but not at rest: %+v", status)
	}
}
