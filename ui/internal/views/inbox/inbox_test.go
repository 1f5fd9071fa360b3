package inbox

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/inbox"
	"github.com/hailmux/hailmux/ui/internal/views/viewtest"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

func asking(pane, id, command string, age time.Duration) api.Pane {
	return api.Pane{ID: pane, Name: pane, State: api.StateQuestion, Since: time.Now().Add(-age), Question: &api.Question{
		ID: id, Kind: api.KindPermission, Tool: "Bash", Text: command,
		Options: []api.Option{{Label: "Yes", Effect: api.EffectAllow}, {Label: "Always", Effect: api.EffectAlways}, {Label: "No", Effect: api.EffectDeny}},
	}}
}

// withItems gives panes the items that the server would.
func withItems(panes ...api.Pane) []api.Pane {
	for i := range panes {
		panes[i].Inbox = inbox.Of(&panes[i])
	}
	return panes
}

// open returns the inbox, and a check of the answers sent since the last check.
func open(t *testing.T, panes ...api.Pane) (r *viewtest.Rig, sent func(...api.AnswerParams)) {
	var answers []api.AnswerParams
	r = viewtest.New(t, withItems(panes...)...)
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
	r.SetPanes(withItems(asking("p1", "q2", "rm -r build", time.Hour))...)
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
	r.Press("space", "space", "space", "space")
	r.Shows("the end", "3 No")
}

func TestScrollingShowsEveryLineOfADialog(t *testing.T) {
	var words []string
	lines := func(kind string, count int) string {
		for i := range count {
			words = append(words, fmt.Sprintf("%s_%d.", kind, i))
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
			r.Shows("1 Yes", "3 label_0")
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
	r, _ := open(t, pane, api.Pane{Agent: "a", State: api.StateDone, Unseen: true, Since: time.Now(), LastMessage: viewtest.Hostile})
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

// record handles a call, and returns the parameters that it has had.
func record[P, R any](r *viewtest.Rig, method api.Method[P, R], result R) *[]P {
	var mu sync.Mutex
	var calls []P
	method.Handle(&r.Mux, func(_ context.Context, params P) (R, error) {
		mu.Lock()
		defer mu.Unlock()
		calls = append(calls, params)
		return result, nil
	})
	return &calls
}

func TestEachKindHasTheKeysThatResolveIt(t *testing.T) {
	soon := new(time.Now().Add(time.Hour))
	for _, c := range []struct {
		pane api.Pane
		key  string
		want any
	}{
		{api.Pane{Agent: "a", State: api.StateError}, "t", api.ContinueParams{Pane: "p1"}},
		{api.Pane{Agent: "a", Limited: true, LimitedUntil: soon}, "w", api.ContinueParams{Pane: "p1", AfterLimit: true}},
		{api.Pane{Agent: "a", Limited: true, ContinuesAt: soon}, "w", api.ContinueParams{Pane: "p1", Cancel: true}},
		{api.Pane{State: api.StateExited, Activity: &api.Activity{Failed: true, CanSend: true}}, "t", api.RestartParams{Pane: "p1"}},
		{api.Pane{Agent: "a", CutOff: true}, "c", api.ContinueParams{Pane: "p1"}},
		{api.Pane{Agent: "a", State: api.StateExited, ExitCode: new(1)}, "t", api.RestartParams{Pane: "p1"}},
		{api.Pane{Agent: "a", Queued: 1, HeldBy: api.HeldByError}, "c", api.QueueParams{Pane: "p1", Action: api.QueueResume}},
		{api.Pane{Activity: &api.Activity{Command: "make", CutOff: true}}, "t", api.PaneRef{Pane: "p1"}},
	} {
		c.pane.ID = "p1"
		r, _ := open(t, c.pane)
		calls := []any{record(r, api.Continue, api.Turn{}), record(r, api.Restart, api.Pane{}), record(r, api.Queue, nil), record(r, api.Rerun, api.Nothing{})}
		r.Press(c.key)
		var made []any
		for _, list := range calls {
			for _, params := range reflect.ValueOf(list).Elem().Seq2() {
				made = append(made, params.Interface())
			}
		}
		if !slices.Equal(made, []any{c.want}) {
			t.Errorf("%s made the calls %+v, want %+v on:\n%s", c.key, made, c.want, r.Text())
		}
	}
}

func TestContinuingAllRunsNoCommand(t *testing.T) {
	r, _ := open(t,
		api.Pane{ID: "p1", Agent: "a", CutOff: true, Unfinished: true},
		api.Pane{ID: "p2", Activity: &api.Activity{Command: "make deploy", CutOff: true}},
		api.Pane{ID: "p3", Agent: "a", CutOff: true, Unfinished: true})
	continued, rerun := record(r, api.Continue, api.Turn{}), record(r, api.Rerun, api.Nothing{})
	if r.Press("C"); len(*continued) != 2 || len(*rerun) != 0 || r.Toasted != "Continuing 2 turns." {
		t.Errorf("it continued %v, ran %v, and said %q", *continued, *rerun, r.Toasted)
	}
}

func TestAFailureGoesToTheAgentThatIsPicked(t *testing.T) {
	r, _ := open(t,
		api.Pane{ID: "p1", Activity: &api.Activity{Failed: true, CanSend: true}},
		api.Pane{ID: "p2", Agent: "a"},
		api.Pane{ID: "p3", Agent: "a"})
	sent := record(r, api.SendFailure, api.Turn{})
	r.Press("s", "down", "enter")
	if !slices.Equal(*sent, []api.SendFailureParams{{Pane: "p1", To: "p3"}}) {
		t.Errorf("it sent %+v", *sent)
	}
}

func TestNoItemWaitsOutOfSightUntold(t *testing.T) {
	failed := func(count int, at time.Time) (panes []api.Pane) {
		for i := range count {
			panes = append(panes, api.Pane{ID: fmt.Sprint("p", i), Agent: "a", State: api.StateError, Since: at})
		}
		return withItems(panes...)
	}
	r, _ := open(t, failed(4, time.Now())...)
	r.Height = 18 // The list has six rows.
	r.SetPanes(failed(4, time.Now().Add(time.Minute))...)
	if text := r.Text(); strings.Count(text, "t try again") != 4 || strings.Contains(text, "more") {
		t.Errorf("four turns have failed again:\n%s", text)
	}
	r.SetPanes(failed(8, time.Now().Add(time.Minute))...)
	r.Shows("3 more")
}

func TestChoosingASnoozeNeverAnswers(t *testing.T) {
	r, sent := open(t, asking("p1", "q1", "ls", 0))
	marks := record(r, api.MarkItem, api.Nothing{})
	r.Press("z", "y", "z", "1", "z", "h", "h")
	sent()
	if len(*marks) != 1 || (*marks)[0].Mark != api.MarkSnoozed || (*marks)[0].Seconds != 3600 {
		t.Errorf("the marks are %+v", *marks)
	}
}

func TestAClickOnAnotherRowsKeyOnlyShowsThatItem(t *testing.T) {
	r, sent := open(t, asking("p1", "q1", "first", time.Hour), asking("p2", "q2", "second", time.Minute))
	row := strings.Split(r.Text(), "\n")[2]
	before, _, _ := strings.Cut(row, "y allow")
	click := tea.MouseClickMsg{X: widget.Width(before), Y: 2, Button: tea.MouseLeft}
	r.Send(click)
	sent()
	r.Send(click) // A double click must not approve either.
	sent()
}

func TestAFailureShowsTheEndOfItsOutputAndOneKeySendsIt(t *testing.T) {
	r := viewtest.New(t, withItems(api.Pane{ID: "p1", Activity: &api.Activity{Command: "make", Failed: true, CanSend: true}}, api.Pane{ID: "p2", Agent: "some"})...)
	record(r, api.GetFailure, &api.CommandFailure{Output: strings.Repeat("compiling\n", 100) + "undefined: retry\n"})
	var sent api.SendFailureParams
	api.SendFailure.Handle(&r.Mux, func(_ context.Context, p api.SendFailureParams) (api.Turn, error) {
		sent = p
		return api.Turn{}, nil
	})
	r.Open(New(r.Context))
	r.Shows("undefined: retry", "make failed")
	if r.Press("s"); sent != (api.SendFailureParams{Pane: "p1", To: "p2"}) {
		t.Errorf("sent %+v", sent)
	}
}

func TestOldRowsGoAndTheCursorKeepsItsItem(t *testing.T) {
	kept := asking("p1", "q1", "kept", time.Hour)
	r, sent := open(t, asking("p2", "first", "gone", 2*time.Hour), kept)
	r.Press("down")
	for i := range 2 * maxGone {
		r.SetPanes(withItems(kept, asking("p2", fmt.Sprint(i), "another", 0))...)
	}
	r.Press("y")
	sent(api.AnswerParams{Pane: "p1", Question: "q1", Effect: api.EffectAllow})
	if strings.Contains(r.Text(), "gone") {
		t.Errorf("the oldest row is still there:\n%s", r.Text())
	}
}
