package hookstore

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// These tests are of witnesses that come late or out of order.

func ofTurn(id string, h Hook) Hook { return with(h, func(h *Hook) { h.Turn = id }) }

func firedAt(at time.Time, h Hook) Hook { return with(h, func(h *Hook) { h.At = at }) }

// reporting begins at rest, with an agent that sends status sequences.
func reporting(t *testing.T) *story {
	return newStory(t).then(box, report(api.StateIdle), hook(agent.HookSession)).wait(time.Second).is(api.StateIdle)
}

func TestADialogMayBeThatOfACallWhichHasNotAskedYet(t *testing.T) {
	s := working(t).then(command(agent.HookTool, "", "ls; rm -rf build"), command(agent.HookAsk, "", "ls"))
	s.then(permission("ls; rm -rf build\nProceed?")).wait(time.Second).asks("ls; rm -rf build\nProceed?")
}

func TestTheOnlyRequestDoesNotWordADialogForSomethingElse(t *testing.T) {
	s := working(t).then(command(agent.HookAsk, "", "ls"))
	s.then(permission("rm -rf build\nProceed?")).wait(time.Second).asks("rm -rf build\nProceed?")
}

func TestTheOnlyRequestWordsADialogThatIsCutShort(t *testing.T) {
	const long = "echo a command that is too long for the pane to show"
	for _, shown := range []string{"Proceed?", "Run this?\n" + long[:35]} {
		working(t).then(command(agent.HookAsk, "", long), permission(shown)).asks(long)
	}
}

func TestTheEndOfACallDoesNotCloseTheNextThatLooksTheSame(t *testing.T) {
	s := working(t)
	ended := firedAt(s.clock, command(agent.HookToolEnded, "", "ls"))
	q := s.then(command(agent.HookAsk, "", "ls"), permission("ls")).asks("ls")
	if s.then(ended).asks("ls").ID != q.ID {
		t.Error("the question got another id")
	}
}

func TestTheEndOfAnAnsweredCallLeavesItsTwinsQuestionOpen(t *testing.T) {
	ask := command(agent.HookAsk, "", "ls")
	s := working(t).then(ask, ask, permission("ls"))
	twin := s.then(Renewed{Answered: true}).asks("ls")
	if s.then(command(agent.HookToolEnded, "", "ls")).asks("ls").ID != twin.ID {
		t.Error("the question got another id")
	}
}

func TestATurnWhoseReportsAllCameBeforeItsHookEnds(t *testing.T) {
	s := reporting(t)
	late := firedAt(s.clock, prompt("go"))
	s.then(report(api.StateWorking), report(api.StateDone), late).wait(time.Minute).is(api.StateDone)
}

func TestALateStopDoesNotEndWhatTheAgentBeganAfterIt(t *testing.T) {
	s := reporting(t).then(ofTurn("a", prompt("go")), report(api.StateWorking))
	stop := firedAt(s.clock, ofTurn("a", hook(agent.HookStop)))
	stop.Running = &agent.Running{Jobs: 1}
	own := with(ofTurn("b", prompt("notice")), func(h *Hook) { h.Own = true })
	s.then(own, stop).wait(time.Minute).is(api.StateWorking)
}

func TestAnInterruptAfterAStopIsThatOfTheQueuedPrompt(t *testing.T) {
	s := reporting(t).then(prompt("first"), report(api.StateWorking), prompt("queued"), hook(agent.HookStop))
	s.then(Report{State: api.StateIdle, Whole: true}).wait(time.Minute).is(api.StateIdle)
	s.hasEnded(Done, Interrupted)
}

func TestALateSteeringPromptBeginsNoTurn(t *testing.T) {
	s := reporting(t).then(ofTurn("a", prompt("go")), report(api.StateWorking), ofTurn("a", prompt("steer")))
	late := firedAt(s.clock, ofTurn("a", prompt("steer again")))
	s.then(report(api.StateDone), late, ofTurn("a", hook(agent.HookStop))).wait(time.Minute).is(api.StateDone)
}

func TestARenewedQuestionHasANewID(t *testing.T) {
	for _, answered := range []bool{false, true} {
		s := working(t).then(command(agent.HookAsk, "", "ls"))
		first := s.then(permission("ls")).asks("ls")
		request := s.OpenRequest()
		if s.then(Renewed{Answered: answered}).wait(time.Second).asks("ls").ID == first.ID {
			t.Error("the id stayed")
		}
		if s.HasRequest(request) == answered {
			t.Errorf("with Answered %v, whether the request waits is %[1]v", answered)
		}
	}
}

func TestTheLateStopOfAFinishedTurnDoesNotEndTheNext(t *testing.T) {
	s := newStory(t).then(box, hook(agent.HookSession)).wait(time.Second)
	s.then(Finished("first"), ofTurn("second", prompt("go")), busy)
	s.then(ofTurn("first", hook(agent.HookStop))).wait(time.Minute).is(api.StateWorking)
}

func TestACompactionThatEndsAsIdleIsDone(t *testing.T) {
	s := reporting(t).then(hook(agent.HookCompact), Report{State: api.StateWorking, Whole: true}).is(api.StateWorking)
	s.then(hook(agent.HookCompacted), Report{State: api.StateIdle, Whole: true}).wait(time.Second).is(api.StateDone)
}

func TestAPromptsHookThatComesAfterItsInterruptBeginsNoTurn(t *testing.T) {
	s := reporting(t)
	late := firedAt(s.clock, ofTurn("a", prompt("go")))
	s.then(ofTurn("a", hook(agent.HookInterrupted)), late).wait(time.Minute).is(api.StateIdle)
}

func TestALateRequestIsNoQuestionWhileTheAgentReportsRest(t *testing.T) {
	reporting(t).then(command(agent.HookAsk, "gone", "ls")).wait(time.Minute).is(api.StateIdle)
}

func TestTheAgentsOwnPromptAfterAnInterruptIsAnotherTurn(t *testing.T) {
	own := with(ofTurn("b", prompt("notice")), func(h *Hook) { h.Own = true })
	interrupted := ofTurn("a", hook(agent.HookInterrupted))
	for _, hooks := range [][]Signal{{interrupted, own}, {own, interrupted}} {
		s := reporting(t).then(ofTurn("a", prompt("go")), report(api.StateWorking), Interrupt{})
		s.then(hooks...).wait(time.Minute).is(api.StateWorking)
		if ends := s.count(TurnEnded); ends != 1 {
			t.Errorf("%d turns have ended, want 1", ends)
		}
	}
}

func TestARequestWhoseAnswerWasLostInAGapIsForgotten(t *testing.T) {
	s := working(t).then(command(agent.HookAsk, "", "ls"))
	s.then(Gap{}, box).wait(time.Minute)
	if state := s.Status().State; state != api.StateDone {
		t.Errorf("the state is %s, want done", state)
	}
}

func TestADialogAfterAGapShowsATurnWhoseStartWasLost(t *testing.T) {
	s := reporting(t).then(Gap{}, permission("ls")).wait(time.Minute).is(api.StateQuestion)
	if !s.Status().InTurn {
		t.Error("no turn runs, so an interrupt would press no key")
	}
}

// outcomes lists how the turns so far have ended.
func (s *story) outcomes() (outcomes []Outcome) {
	for _, edge := range s.told {
		if edge.Kind == TurnEnded {
			outcomes = append(outcomes, edge.Outcome)
		}
	}
	return outcomes
}

func (s *story) hasEnded(wanted ...Outcome) {
	s.t.Helper()
	if got := s.outcomes(); !slices.Equal(got, wanted) {
		s.t.Errorf("the outcomes are %v, want %v", got, wanted)
	}
}

func TestALateInterruptDoesNotEndTheNextTurnThatAlreadyAsks(t *testing.T) {
	s := reporting(t).then(ofTurn("a", prompt("go")), report(api.StateWorking), Interrupt{})
	late := firedAt(s.clock, ofTurn("a", hook(agent.HookInterrupted)))
	s.then(ofTurn("b", command(agent.HookAsk, "", "ls")), report(api.StateQuestion), permission("ls"), late)
	s.wait(time.Minute).hasEnded(Interrupted)
	if !s.Status().InTurn {
		t.Error("no turn runs, so an interrupt would press no key")
	}
}

func TestTheErrorOfLaterWorkIsNotThatOfAnInterruptedTurn(t *testing.T) {
	s := reporting(t).then(ofTurn("a", prompt("go")), report(api.StateWorking), ofTurn("a", hook(agent.HookInterrupted)))
	s.then(report(api.StateError)).wait(time.Minute).hasEnded(Interrupted)
}

func TestAnInterruptOfSubagentsCountsWhetherOrNotItOvertakesTheStop(t *testing.T) {
	stop := with(hook(agent.HookStop), func(h *Hook) { h.Running = &agent.Running{Subagents: []string{"helper"}} })
	idle := Report{State: api.StateIdle, Whole: true}
	for _, signals := range [][]Signal{{stop, idle}, {idle, stop}} {
		s := reporting(t).then(prompt("go"), Report{State: api.StateWorking, Whole: true})
		s.then(signals...).wait(time.Minute).hasEnded(Interrupted)
	}
}

func TestARequestThatComesAfterItsSubagentsEndIsNoQuestion(t *testing.T) {
	s := reporting(t).then(Gap{}, box).wait(time.Minute)
	late := firedAt(s.clock, command(agent.HookAsk, "helper", "ls"))
	s.then(command(agent.HookSubagentEnded, "helper", ""), late).wait(time.Minute).is(api.StateIdle)
	// The same subagent can be given more work.
	s.then(command(agent.HookAsk, "helper", "pwd")).wait(time.Minute).asks("pwd")
}

func TestATurnWhoseEndWasLostInAGapEndsThoughADraftHidesTheRest(t *testing.T) {
	s := newStory(t).then(box, report(api.StateIdle), report(api.StateWorking), busy, Gap{})
	for progress := range uint32(3) { // An answer is being written.
		s.then(Sight{Box: &agent.Box{Draft: "draft"}, Progress: progress + 1}).wait(5 * time.Second).is(api.StateWorking)
	}
	s.wait(time.Minute).is(api.StateDone)
}

func TestAnInterruptIsOnlyPresumedWhereOtherWorkMayHaveBegun(t *testing.T) {
	withJob := Report{State: api.StateDone, Whole: true, Jobs: 1}
	idle := Report{State: api.StateIdle, Whole: true}
	for name, c := range map[string]struct {
		before, during []Signal
		presumed       bool
	}{
		"no other work":         {},
		"a job":                 {before: []Signal{withJob}, presumed: true},
		"a job, and a hook":     {before: []Signal{withJob}, during: []Signal{hook(agent.HookInterrupted)}},
		"work after the answer": {during: []Signal{hook(agent.HookStop)}, presumed: true},
	} {
		s := reporting(t).then(c.before...).then(prompt("go"), Report{State: api.StateWorking, Whole: true})
		s.then(c.during...).then(idle).wait(time.Minute).hasEnded(Interrupted)
		if got := s.told[len(s.told)-1].Presumed; got != c.presumed {
			t.Errorf("with %s, Presumed is %v", name, got)
		}
	}
}

func TestTheLateRequestOfAnAnsweredDialogCannotAnswerItsTwin(t *testing.T) {
	s := reporting(t).then(prompt("go"), report(api.StateWorking))
	late := firedAt(s.clock, command(agent.HookAsk, "", "ls"))
	s.then(report(api.StateQuestion), permission("ls"), report(api.StateWorking), busy)
	s.then(late, report(api.StateQuestion), permission("ls")).wait(time.Second).asks("ls")
	if !s.OpenRequest().IsZero() {
		t.Error("the answer would go to the hook of the first dialog")
	}
}

func TestATwinThatFollowsAGapIsANewQuestion(t *testing.T) {
	s := reporting(t).then(prompt("go"), report(api.StateWorking), report(api.StateQuestion), permission("ls"))
	first := s.wait(time.Second).asks("ls")
	s.then(Gap{}, report(api.StateWorking), report(api.StateQuestion), permission("ls"))
	if s.wait(time.Minute).asks("ls").ID == first.ID {
		t.Error("the id stayed, so an answer to the first would approve its twin")
	}
}

func TestASubagentsWorkShowsThatAKeyDidNotEndItsTurn(t *testing.T) {
	s := reporting(t).then(ofTurn("a", prompt("go")), report(api.StateWorking), Interrupt{})
	result := with(ofTurn("b", prompt("notice")), func(h *Hook) { h.Own = true })
	s.then(command(agent.HookTool, "helper", "ls"), result).wait(time.Minute).hasEnded()
}

func TestADialogThatIsAnsweredBeforeItIsAQuestionDoesNotAskForItsTwin(t *testing.T) {
	s := reporting(t).then(prompt("go"), report(api.StateWorking))
	s.then(report(api.StateQuestion), permission("ls"), report(api.StateWorking))
	s.wait(500 * time.Millisecond).is(api.StateWorking)
}

func TestWithoutHooksAQuestionStraightAfterRestBeginsATurn(t *testing.T) {
	s := newStory(t).then(box, report(api.StateIdle)).wait(time.Second).is(api.StateIdle)
	s.then(report(api.StateQuestion), permission("ls")).wait(time.Second).asks("ls")
	if !s.Status().InTurn {
		t.Error("the question belongs to no turn")
	}
}

func TestTheMenuThatFollowsAFailureIsNoTurn(t *testing.T) {
	failure := &api.Failure{Kind: api.FailureRateLimit, Text: "limit"}
	named := func(h *Hook) { h.Turn = "a" }
	stop := with(hook(agent.HookFailed), named)
	stop.Failure = failure
	output := []Signal{
		Report{State: api.StateError, Failure: failure},
		Report{State: api.StateWorking},
		Report{State: api.StateQuestion, Kind: api.KindDialog},
		dialog(api.KindDialog, "What now?", "Stop", "Upgrade"),
	}
	for hookAt := range len(output) + 1 {
		for _, pause := range []time.Duration{0, 100 * time.Millisecond, time.Second} {
			t.Run(fmt.Sprint(hookAt, " ", pause), func(t *testing.T) {
				s := newStory(t).then(box, hook(agent.HookSession)).wait(time.Second)
				s.then(with(prompt("go"), named), busy, report(api.StateWorking))
				stop.At = s.clock // It fires at the failure, however late it arrives.
				for _, signal := range slices.Insert(slices.Clone(output), hookAt, Signal(stop)) {
					s.then(signal).wait(pause)
				}
				s.wait(time.Minute).asks("What now?")
				if started, ended := s.count(TurnStarted), s.count(TurnEnded); started != 1 || ended != 1 {
					t.Errorf("%d turns have started, and %d ended", started, ended)
				}
			})
		}
	}
}

func TestAnInterruptEndsATurnWhoseDialogDidNotShowItsRequest(t *testing.T) {
	notice := with(command(agent.HookAsk, "", "touch x"), func(h *Hook) { h.Unsure = true })
	s := working(t).then(busy, notice, permission("Do you want to run this\ncommand?")).wait(time.Second).is(api.StateQuestion)
	s.then(Interrupt{}, box).wait(time.Minute).hasEnded(Interrupted)
}
