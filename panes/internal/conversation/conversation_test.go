package conversation

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent/claude"
	"github.com/hailmux/hailmux/internal/api"
)

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestPromptsRunInOrderWithTheirOwnResults(t *testing.T) {
	withFake(t, 1, func(t *testing.T, f *fake) {
		one, two := f.send("one"), f.send("two")
		want(t, "state after both", f.wait().State, api.StateDone)
		want(t, "first response", f.result(one).Response, "did one")
		want(t, "second response", f.result(two).Response, "did two")
		f.wantRan("one", "two")
		want(t, "events", strings.Join(f.events, ","), "turn.started t1,turn.ended t1 done,turn.started t2,turn.ended t2 done")
	})
}

func TestRepeatedKeySendsOnce(t *testing.T) {
	withFake(t, 1, func(t *testing.T, f *fake) {
		for range 3 {
			turn, _ := f.c().Send(f.ctx(), api.SendParams{Text: "one", Key: "k"})
			want(t, "turn", f.result(turn.ID).ID, "t1")
		}
		f.wantRan("one")
	})
}

func TestDraftHoldsTheQueueAndBecomesItsOwnTurn(t *testing.T) {
	withFake(t, 1, func(t *testing.T, f *fake) {
		f.types(engine.Text("mine"))
		ours := f.send("ours")
		want(t, "hold", f.wait().HeldBy, api.HeldByDraft)
		f.types(key("Enter"))
		want(t, "our response", f.result(ours).Response, "did ours")
		want(t, "their prompt", f.result("t2").Prompt, "mine")
		f.wantRan("mine", "ours")
	})
}

func TestSwallowedEnterIsPressedTwiceMoreAtMost(t *testing.T) {
	withFake(t, 1, func(t *testing.T, f *fake) {
		f.do(func() { f.swallow = 2 })
		want(t, "after two swallowed", f.result(f.send("one")).State, api.TurnDone)
		f.do(func() { f.swallow = 4 })
		want(t, "after three swallowed", f.result(f.send("two")).State, api.TurnFailed)
		f.do(func() { want(t, "Enters left to swallow", f.swallow, 1) })
		want(t, "the next prompt", f.result(f.send("three")).Response, "did three")
	})
}

func TestInterruptHoldsEarlierPromptsAndClearsWhatItPutBack(t *testing.T) {
	withFake(t, 1, func(t *testing.T, f *fake) {
		slow, earlier := f.send("slow"), f.send("earlier")
		f.wait(api.StateWorking)
		_, err := f.c().interrupt(f.ctx(), api.PaneRef{})
		want(t, "error", err, nil)
		want(t, "outcome", f.result(slow).State, api.TurnInterrupted)
		want(t, "hold", f.result(earlier).HeldBy, api.HeldByInterrupt)
		f.result(f.send("later"))
		f.wantRan("slow", "later")
		_, _ = f.c().queue(f.ctx(), api.QueueParams{Action: api.QueueResume})
		f.wantRan("slow", "later", "earlier")
	})
}

func TestPromptThatComesBackLateIsNotSubmittedWithTheNext(t *testing.T) {
	withFake(t, 1, func(t *testing.T, f *fake) {
		f.do(func() { f.sluggish = true })
		f.send("slow")
		f.wait(api.StateWorking)
		_, _ = f.c().interrupt(f.ctx(), api.PaneRef{})
		f.send("next")
		f.wantRan("slow", "next")
	})
}

func TestErrorHoldsTheQueueUntilItIsCleared(t *testing.T) {
	withFake(t, 1, func(t *testing.T, f *fake) {
		failed, next := f.send("fail"), f.send("next")
		want(t, "hold", f.wait().HeldBy, api.HeldByError)
		want(t, "outcome", f.result(failed).State, api.TurnFailed)
		_, _ = f.c().queue(f.ctx(), api.QueueParams{Action: api.QueueClear})
		want(t, "cleared", f.result(next).State, api.TurnCancelled)
		f.wantRan("fail")
	})
}

func TestAnswerKeepsADraft(t *testing.T) {
	withFake(t, 1, func(t *testing.T, f *fake) {
		turn := f.send("slow ask")
		time.Sleep(5 * time.Second)
		f.types(engine.Text("mine"))
		f.wait(api.StateQuestion)
		_, err := f.c().answer(f.ctx(), api.AnswerParams{Effect: api.EffectAllow})
		want(t, "error", err, nil)
		want(t, "outcome", f.result(turn).State, api.TurnDone)
		f.wantRan("slow ask")
		f.do(func() { want(t, "draft", f.draft, "mine") })
	})
}

func TestEnterThatADialogIgnoredIsPressedAgain(t *testing.T) {
	withFake(t, 1, func(t *testing.T, f *fake) {
		f.send("ask")
		f.wait(api.StateQuestion)
		f.do(func() { f.swallow = 1 })
		_, err := f.c().answer(f.ctx(), api.AnswerParams{Effect: api.EffectAllow})
		want(t, "error", err, nil)
		f.do(func() { want(t, "option", f.dialogs[0].picked, yes) })
	})
}

func TestAnswerIsNotChosenFromTheDialogBefore(t *testing.T) {
	for _, c := range []struct{ deaf, lag time.Duration }{{0, 80 * time.Millisecond}, {300 * time.Millisecond, 250 * time.Millisecond}} {
		withFake(t, 1, func(t *testing.T, f *fake) {
			f.c().locked(func() { f.conv.typist.keys.Deaf = c.deaf })
			f.send("ask")
			f.wait(api.StateQuestion)
			f.do(func() { f.dialog.options = []string{no, yes, always} })
			time.Sleep(time.Second)
			f.do(func() {
				f.lag = c.lag
				f.replace()
				f.dialog.options = []string{always, yes, no}
			})
			synctest.Wait()
			_, err := f.c().answer(f.ctx(), api.AnswerParams{Effect: api.EffectDeny})
			want(t, "error", err, nil)
			f.do(func() { want(t, fmt.Sprint("option with a lag of ", c.lag), f.dialogs[1].picked, no) })
		})
	}
}

func TestPromptWithNothingVisibleIsRefused(t *testing.T) {
	for _, text := range []string{"", " \n", "\u200b", "\ufeff\u2060 \x1b[201~"} {
		want(t, fmt.Sprintf("code for %+q", text), api.CodeOf(CheckPrompt(text)), api.CodeUsage)
	}
}

func TestRememberedOptionNeedsAlwaysAndDenialCarriesText(t *testing.T) {
	withFake(t, 1, func(t *testing.T, f *fake) {
		f.send("ask")
		f.send("held")
		f.wait(api.StateQuestion)
		time.Sleep(time.Second)
		n := 1 + slices.IndexFunc(f.wait().Question.Options, func(o api.Option) bool { return o.Effect == api.EffectAlways })
		for _, bad := range []api.AnswerParams{{Options: []int{n}}, {Options: []int{9}}, {Options: []int{1, 2}}, {Effect: api.EffectAllow, Text: "x"}} {
			_, err := f.c().answer(f.ctx(), bad)
			want(t, fmt.Sprintf("code for %+v", bad), api.CodeOf(err), api.CodeUsage)
		}
		f.do(func() { want(t, "keys sent", len(f.dialog.keys), 0) })
		_, err := f.c().answer(f.ctx(), api.AnswerParams{Effect: api.EffectDeny, Text: "instead"})
		want(t, "error", err, nil)
		f.wantRan("ask", "instead")
	})
}

func TestCutOffTurnIsMarkedAndNotReplayed(t *testing.T) {
	withFake(t, 1, func(t *testing.T, f *fake) {
		slow := f.send("slow")
		f.wait(api.StateWorking)
		f.c().End(api.StateSuspended)
		f.do(func() { f.prompt, f.turn = "", f.turn+1 })
		f.c().Begin(Process{Adapter: claude.New(), Terminal: f.term})
		f.do(func() { f.report("idle") })
		var pane api.Pane
		f.c().Describe(&pane)
		want(t, "marks", pane.CutOff && f.result(slow).CutOff, true)
		f.result(f.send("next"))
		f.wantRan("slow", "next")
	})
}

func TestResumingTheQueueWakesASuspendedPane(t *testing.T) {
	withFake(t, 1, func(t *testing.T, f *fake) {
		f.c().cfg.Wake = func(context.Context) error {
			f.c().Begin(Process{Adapter: claude.New(), Terminal: f.term})
			f.do(func() { f.prompt, f.turn = "", f.turn+1; f.report("idle") })
			return nil
		}
		f.send("slow")
		queued := f.send("queued")
		f.wait(api.StateWorking)
		f.c().End(api.StateSuspended)
		_, err := f.c().queue(f.ctx(), api.QueueParams{Action: api.QueueResume})
		want(t, "error", err, nil)
		want(t, "outcome", f.result(queued).State, api.TurnDone)
	})
}

func TestHeldPromptIsNotBlamedOnALaterQuestion(t *testing.T) {
	withFake(t, 1, func(t *testing.T, f *fake) {
		f.send("fail")
		held := f.send("held")
		f.wait()
		f.send("ask")
		f.wait(api.StateQuestion)
		want(t, "hold", f.result(held).HeldBy, api.HeldByError)
		want(t, "question", f.result(held).Question, nil)
	})
}

func TestQueuedPromptsNeverReachTheShellAnAgentLeaves(t *testing.T) {
	withFake(t, 1, func(t *testing.T, f *fake) {
		slow, queued := f.send("slow"), f.send("queued")
		f.wait(api.StateWorking)
		f.c().Begin(Process{Terminal: f.term})
		want(t, "running turn", f.result(slow).State, api.TurnExited)
		want(t, "queued turn", f.result(queued).State, api.TurnCancelled)
	})
}

func TestNoPromptRunsTwiceWhereverTheServerCrashes(t *testing.T) {
	for moment := range 30 {
		withFake(t, uint64(moment), func(t *testing.T, f *fake) {
			f.send("one")
			f.send("two")
			time.Sleep(time.Duration(moment*moment) * time.Millisecond)
			f.crash()
			time.Sleep(time.Minute)
			_, _ = f.c().queue(f.ctx(), api.QueueParams{Action: api.QueueResume})
			var done []string // the rest must be reported as unconfirmed
			for _, id := range []string{"t1", "t2"} {
				if turn := f.result(id); turn.State == api.TurnDone {
					done = append(done, string(turn.Prompt))
				} else {
					want(t, id, turn.State, api.TurnFailed)
				}
			}
			want(t, "at most one lost", len(done) >= 1, true)
			f.wantRan(done...)
		})
	}
}

func TestLedgerStaysBounded(t *testing.T) {
	var l ledger
	for range 3 * keptTurns {
		turn := l.newTurn("prompt")
		l.end(turn, api.TurnDone, time.Now())
	}
	want(t, "turns kept", len(l.Ended), keptTurns)
	big := l.newTurn("prompt")
	big.Response = api.NullString(strings.Repeat("x", 2*keptBytes))
	l.end(big, api.TurnDone, time.Now())
	want(t, "turns kept beside a huge one", len(l.Ended), 1)
	var err error
	for range maxQueued + 1 {
		_, err = l.enqueue(api.SendParams{Text: "prompt"})
	}
	want(t, "code for a full queue", api.CodeOf(err), api.CodeRefused)
}
