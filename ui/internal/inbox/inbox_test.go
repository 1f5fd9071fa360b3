package inbox

import (
	"context"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/wire"
	"github.com/hailmux/hailmux/ui/internal/view/viewtest"
)

func asking(pane, id, command string, age time.Duration) wire.Pane {
	return wire.Pane{ID: pane, Name: pane, State: wire.StateQuestion, Since: time.Now().Add(-age), Question: &wire.Question{
		ID: id, Kind: wire.KindPermission, Tool: "Bash", Text: command,
		Options: []wire.Option{{Label: "Yes", Effect: wire.EffectAllow}, {Label: "Always", Effect: wire.EffectAlways}, {Label: "No", Effect: wire.EffectDeny}},
	}}
}

// open returns the inbox, and a check of the answers sent since the last check.
func open(t *testing.T, panes ...wire.Pane) (r *viewtest.Rig, sent func(...wire.AnswerParams)) {
	var answers []wire.AnswerParams
	r = viewtest.New(t, panes...)
	wire.Answer.Handle(&r.Mux, func(_ context.Context, p wire.AnswerParams) (wire.Nothing, error) {
		answers = append(answers, p)
		return wire.Nothing{}, nil
	})
	r.Open(New(r.Context))
	return r, func(want ...wire.AnswerParams) {
		t.Helper()
		if !reflect.DeepEqual(answers, want) {
			t.Fatalf("sent %+v, want %+v", answers, want)
		}
		answers = nil
	}
}

func TestARepeatedKeyAnswersOnlyTheOldestQuestion(t *testing.T) {
	r, sent := open(t, asking("p1", "q1", "newer", time.Minute), asking("p2", "q7", "older", time.Hour))
	r.Send(viewtest.Key("y"), viewtest.Key("y"))
	r.Press("y", "1")
	sent(wire.AnswerParams{Pane: "p2", Question: "q7", Effect: wire.EffectAllow})
}

func TestAReplacedQuestionTakesNoAnswer(t *testing.T) {
	r, sent := open(t, asking("p1", "q1", "ls", time.Minute))
	r.SetPanes(asking("p1", "q2", "rm -r build", time.Hour))
	r.Press("y", "1", "enter")
	sent()
	r.Shows("no longer waiting")
	r.Press("tab", "n")
	sent(wire.AnswerParams{Pane: "p1", Question: "q2", Effect: wire.EffectDeny})
}

func TestAnOptionThatLastsNeedsASecondPress(t *testing.T) {
	r, sent := open(t, asking("p1", "q1", "ls", 0))
	r.Press("2")
	sent()
	r.Press("2")
	sent(wire.AnswerParams{Pane: "p1", Question: "q1", Options: []int{2}, Always: true})
}

func TestTypingIsNeverReadAsAnAnswerKey(t *testing.T) {
	r, sent := open(t, asking("p1", "q1", "ls", 0))
	r.Type("rtry 1")
	sent()
	r.Press("enter")
	sent(wire.AnswerParams{Pane: "p1", Question: "q1", Effect: wire.EffectDeny, Text: "try 1"})
}

func TestAReplyNeverReachesAShell(t *testing.T) {
	r, _ := open(t, wire.Pane{ID: "p1", Agent: "claude", State: wire.StateDone, Unseen: true})
	r.Type("rmake it so")
	r.SetPanes(wire.Pane{ID: "p1", State: wire.StateIdle})
	if r.Press("enter"); !strings.Contains(r.Toasted, "not sent") {
		t.Errorf("said %q", r.Toasted)
	}
}

func TestSeveralOptionsAreTickedAndThenSent(t *testing.T) {
	pane := asking("p1", "q1", "Which?", 0)
	pane.Question.Kind, pane.Question.Multiple, pane.Question.Options = wire.KindQuestion, true, make([]wire.Option, 3)
	r, sent := open(t, pane)
	r.Press("3", "2", "1", "2", "enter")
	sent(wire.AnswerParams{Pane: "p1", Question: "q1", Options: []int{1, 3}})
}

func TestALongCommandSaysThatThereIsMore(t *testing.T) {
	r, _ := open(t, asking("p1", "q1", strings.Repeat("echo\n", 50)+"the end", 0))
	r.Shows("more lines", "3 No")
	r.Press("space", "space", "space")
	r.Shows("the end", "3 No")
}

func TestTheInboxFitsAnySize(t *testing.T) {
	pane := asking(viewtest.Hostile, "q1", viewtest.Hostile, 0)
	pane.Question.Detail, pane.Question.Tool, pane.Question.Options[0].Label, pane.Branch = viewtest.Hostile, viewtest.Hostile, viewtest.Hostile, viewtest.Hostile
	r, _ := open(t, pane, wire.Pane{State: wire.StateDone, Unseen: true, Since: time.Now(), LastMessage: viewtest.Hostile})
	for _, key := range []string{"1", "down", "r"} {
		r.FitsAnySize()
		r.Press(key)
	}
	r.Mash()
}

func TestAnOptionLosesOnlyTheKeyOfItsAgentsOwnDialog(t *testing.T) {
	for label, want := range map[string]string{"Yes, proceed (y)": "Yes, proceed", "No (esc)": "No", "Dark (ANSI)": "Dark (ANSI)", "Retry (3)": "Retry (3)", "(y)": "(y)"} {
		if got := withoutShortcut(label); got != want {
			t.Errorf("%q became %q", label, got)
		}
	}
}
