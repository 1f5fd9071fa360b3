package inbox

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views/viewtest"
)

func asking(pane, id, command string, age time.Duration) api.Pane {
	return api.Pane{ID: pane, Name: pane, State: api.StateQuestion, Since: time.Now().Add(-age), Question: &api.Question{
		ID: id, Kind: api.KindPermission, Tool: "Bash", Text: command,
		Options: []api.Option{{Label: "Yes", Effect: api.EffectAllow}, {Label: "Always", Effect: api.EffectAlways}, {Label: "No", Effect: api.EffectDeny}},
	}}
}

// open returns the inbox, and a check of the answers sent since the last check.
func open(t *testing.T, panes ...api.Pane) (r *viewtest.Rig, sent func(...api.AnswerParams)) {
	var answers []api.AnswerParams
	r = viewtest.New(t, panes...)
	api.Answer.Handle(&r.Mux, func(_ context.Context, p api.AnswerParams) (api.Nothing, error) {
		answers = append(answers, p)
		return api.Nothing{}, nil
	})
	r.Open(New(r.Context))
	return r, func(want ...api.AnswerParams) {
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
	sent(api.AnswerParams{Pane: "p2", Question: "q7", Effect: api.EffectAllow})
}

func TestAReplacedQuestionTakesNoAnswer(t *testing.T) {
	r, sent := open(t, asking("p1", "q1", "ls", time.Minute))
	r.SetPanes(asking("p1", "q2", "rm -r build", time.Hour))
	r.Press("y", "1", "enter")
	sent()
	r.Shows("no longer waiting")
	r.Press("tab", "n")
	sent(api.AnswerParams{Pane: "p1", Question: "q2", Effect: api.EffectDeny})
}

func TestAnOptionThatLastsNeedsASecondPress(t *testing.T) {
	r, sent := open(t, asking("p1", "q1", "ls", 0))
	r.Press("2")
	sent()
	r.Press("2")
	sent(api.AnswerParams{Pane: "p1", Question: "q1", Options: []int{2}, Always: true})
}

func TestTypingIsNeverReadAsAnAnswerKey(t *testing.T) {
	r, sent := open(t, asking("p1", "q1", "ls", 0))
	r.Type("rtry 1")
	sent()
	r.Press("enter")
	sent(api.AnswerParams{Pane: "p1", Question: "q1", Effect: api.EffectDeny, Text: "try 1"})
}

func TestAReplyNeverReachesAShell(t *testing.T) {
	r, _ := open(t, api.Pane{ID: "p1", Agent: "claude", State: api.StateDone, Unseen: true})
	r.Type("rmake it so")
	r.SetPanes(api.Pane{ID: "p1", State: api.StateIdle})
	if r.Press("enter"); !strings.Contains(r.Toasted, "not sent") {
		t.Errorf("said %q", r.Toasted)
	}
}

func TestSeveralOptionsAreTickedAndThenSent(t *testing.T) {
	pane := asking("p1", "q1", "Which?", 0)
	pane.Question.Kind, pane.Question.Multiple, pane.Question.Options = api.KindQuestion, true, make([]api.Option, 3)
	r, sent := open(t, pane)
	r.Press("3", "2", "1", "2", "enter")
	sent(api.AnswerParams{Pane: "p1", Question: "q1", Options: []int{1, 3}})
}

func TestALongCommandSaysThatThereIsMore(t *testing.T) {
	r, _ := open(t, asking("p1", "q1", strings.Repeat("echo\n", 50)+"the end", 0))
	r.Shows("more lines", "3 No")
	r.Press("space", "space", "space")
	r.Shows("the end", "3 No")
}

func TestScrollingShowsEveryLineOfADialog(t *testing.T) {
	var words []string
	lines := func(kind string, count int) string {
		for i := range count {
			words = append(words, fmt.Sprintf("%s-%d.", kind, i))
		}
		return strings.Join(words[len(words)-count:], "\n")
	}
	pane := asking("p1", "q1", lines("command", 20), 0)
	q := pane.Question
	q.Notes = lines("warning", 20)
	q.Detail = lines("diff", 20)
	q.Options[1].Description = lines("description", 20)
	q.Options[2].Label = strings.ReplaceAll(lines("label", 40), "\n", " ")
	for _, height := range []int{10, 14, 30} {
		r, _ := open(t, pane)
		r.Height = height
		seen := ""
		for r.Press("b"); strings.Contains(r.Text(), "more line"); r.Press("space") {
			r.Shows("1 Yes", "3 label-0")
			seen += r.Text()
		}
		seen += r.Text()
		for _, word := range words {
			if !strings.Contains(seen, word) {
				t.Errorf("in %d rows, %s was never shown", height, word)
			}
		}
	}
}

func TestTheInboxFitsAnySize(t *testing.T) {
	pane := asking(viewtest.Hostile, "q1", viewtest.Hostile, 0)
	pane.Question.Notes = viewtest.Hostile
	pane.Question.Detail, pane.Question.Tool, pane.Question.Options[0].Label, pane.Branch = viewtest.Hostile, viewtest.Hostile, viewtest.Hostile, viewtest.Hostile
	r, _ := open(t, pane, api.Pane{State: api.StateDone, Unseen: true, Since: time.Now(), LastMessage: viewtest.Hostile})
	for _, key := range []string{"1", "down", "r"} {
		r.FitsAnySize()
		r.Press(key)
	}
	r.Mash()
}

func TestAnotherScriptMovesAndTypesButNeverGuessesAnAnswer(t *testing.T) {
	r, sent := open(t, asking("p1", "q1", "first", time.Hour), asking("p2", "q2", "second", time.Minute))
	r.Press("н", "т") // These are in the places of Y and N.
	sent()
	r.Press("о", "к", "н", "е", "т", "enter") // J moves down, and R starts a reply.
	sent(api.AnswerParams{Pane: "p2", Question: "q2", Effect: api.EffectDeny, Text: "нет"})
}
