package attempts

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views/viewtest"
)

func attemptsAtOnePrompt(n int) (panes []api.Pane) {
	for i := range n {
		dir := fmt.Sprint("/worktrees/", i)
		panes = append(panes, api.Pane{
			ID: fmt.Sprint("p", i), Name: fmt.Sprint("try-", i), Agent: "claude", State: api.StateDone, Attempt: "abcd",
			Cwd: dir, Worktree: api.NullString(dir), LastMessage: viewtest.Hostile,
		})
	}
	return panes
}

// open shows the attempts of the first pane, and returns the closes that it asks for.
func open(t *testing.T, panes []api.Pane) (*viewtest.Rig, *[]api.CloseParams) {
	r := viewtest.New(t, panes...)
	r.Width = 78
	closes := new([]api.CloseParams)
	api.PaneChanges.Handle(&r.Mux, func(_ context.Context, params api.ChangesParams) (api.Changes, error) {
		return api.Changes{Files: slices.Repeat([]api.ChangedFile{{Path: params.Pane + viewtest.Hostile}}, 30)}, nil
	})
	api.GetCheck.Handle(&r.Mux, func(context.Context, api.PaneRef) (*api.CheckResult, error) { return nil, nil })
	api.Work.Handle(&r.Mux, func(context.Context, api.PaneRef) (api.PaneWork, error) { return api.PaneWork{}, nil })
	api.Worktree.Handle(&r.Mux, func(_ context.Context, ref api.PaneRef) (loss api.WorktreeLoss, _ error) {
		if ref.Pane == "p1" {
			loss.Lost = []string{"notes.txt"}
		}
		return loss, nil
	})
	api.Close.Handle(&r.Mux, func(_ context.Context, params api.CloseParams) (api.Nothing, error) {
		*closes = append(*closes, params)
		return api.Nothing{}, nil
	})
	r.Open(New(r.Context, panes[0]))
	return r, closes
}

func TestOnlyWhatTheQuestionNamesIsForced(t *testing.T) {
	panes := attemptsAtOnePrompt(7)
	panes[4].Host = "far"
	panes[5].Project = "/another"
	panes[6].Attempt = "ffff"
	panes = append(panes, api.Pane{ID: "p9", Name: "server", Cwd: "/worktrees/3/web"})
	r, closes := open(t, panes)
	r.Send(tea.MouseClickMsg{X: 60, Y: 0, Button: tea.MouseLeft})
	r.Press("K")
	r.Shows("You lose notes.txt", "server also works in its worktree")
	if r.Press("enter"); len(*closes) > 0 {
		t.Fatal("Enter alone has closed", *closes)
	}
	r.Press("K", "y")
	want := []api.CloseParams{{Pane: "p0", RemoveWorktree: true}, {Pane: "p1", RemoveWorktree: true, Force: true}}
	if !slices.Equal(*closes, want) || r.Jumped != "p2" {
		t.Errorf("it closed %v and went to %q", *closes, r.Jumped)
	}
}

func TestTheOthersStayIfTheKeptOneHasGone(t *testing.T) {
	panes := attemptsAtOnePrompt(3)
	r, closes := open(t, panes)
	r.Press("K")
	r.SetPanes(panes[1:]...)
	if r.Press("y"); len(*closes) > 0 || !strings.Contains(r.Toasted, "has closed meanwhile") {
		t.Errorf("it closed %v and said %q", *closes, r.Toasted)
	}
}

func TestNoGuessedKeyRemovesAnAttemptOrPromptsItsAgent(t *testing.T) {
	r, closes := open(t, attemptsAtOnePrompt(2))
	sent := 0
	api.SendCheck.Handle(&r.Mux, func(context.Context, api.PaneRef) (api.Turn, error) {
		sent++
		return api.Turn{}, nil
	})
	r.Press("Л", "н", "enter", "а", "н", "enter") // in the places of K, y and f
	if len(*closes) > 0 || sent > 0 {
		t.Errorf("it closed %v and sent %d prompts", *closes, sent)
	}
	if r.Press("а", "up", "enter"); sent != 1 {
		t.Errorf("it sent %d prompts", sent)
	}
}

func TestAQuestionShowsInPlaceOfTheLastAnswer(t *testing.T) {
	panes := attemptsAtOnePrompt(2)
	panes[0].Question = &api.Question{Text: "npm install" + viewtest.Hostile}
	r, _ := open(t, panes)
	r.Shows("The agent asks:", "npm install")
	r.FitsAnySize()
}

func TestAnAttemptSaysHowItStandsToItsBase(t *testing.T) {
	panes := attemptsAtOnePrompt(3)
	panes[0].Work = &api.WorkStatus{InProgress: "rebase"}
	panes[1].Work = &api.WorkStatus{Base: "main", Conflicts: []string{"a.go"}}
	panes[2].Work = &api.WorkStatus{Merged: new(true)}
	r, _ := open(t, panes)
	r.Shows("rebase unfinished", "conflicts with main", "merged")
	if done := strings.Count(r.Text(), " done"); done != 2 {
		t.Errorf("%d are shown as done:\n%s", done, r.Text())
	}
	r.FitsAnySize()
}

func TestTheCursorStaysOnItsAttemptAndInView(t *testing.T) {
	panes := attemptsAtOnePrompt(5)
	r, _ := open(t, panes)
	r.Press("right", "right", "right")
	if r.Shows("try-3", "more files"); strings.Contains(r.Text(), "try-0") {
		t.Errorf("the columns have not moved:\n%s", r.Text())
	}
	r.SetPanes(panes[1:]...)
	if r.Press("p"); r.Jumped != "p3" {
		t.Errorf("the cursor is on %s", r.Jumped)
	}
	r.FitsAnySize()
	r.Mash()
}
