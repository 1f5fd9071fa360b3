package reader

import (
	"context"
	"errors"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views/viewtest"
)

// forking presses F in the answer to prompt 7. Every fork fails, so the dialog stays.
func forking(t *testing.T, plan api.ForkPlan, refusal error) (*viewtest.Rig, *[]api.ForkParams) {
	messages := []api.Message{{Kind: api.MessagePrompt, Text: "use a backoff", Number: 7}, {Kind: api.MessageAnswer, Text: "done"}}
	r, _ := open(t, &messages, "", "")
	var forks []api.ForkParams
	api.HistoryPlanFork.Handle(&r.Mux, func(context.Context, api.PromptRef) (api.ForkPlan, error) { return plan, refusal })
	api.HistoryFork.Handle(&r.Mux, func(_ context.Context, p api.ForkParams) (api.Opened, error) {
		forks = append(forks, p)
		return api.Opened{}, errors.New("the branch exists already")
	})
	r.Shows("prompt 7")
	r.Press("F")
	return r, &forks
}

func TestAForkFromAPromptOffersItAndCanHaveAWorktree(t *testing.T) {
	r, forks := forking(t, api.ForkPlan{}, nil)
	r.Shows("use a backoff", "In a new worktree")
	r.FitsAnySize()
	const worktreeRow = 7
	r.Send(tea.MouseClickMsg{Y: worktreeRow}, tea.MouseClickMsg{Y: worktreeRow})
	r.Shows("the branch exists already")
	r.Press("esc", "b", "enter", "esc", "tab", "enter")
	for i, branch := range []string{"fork-s-7", "fork-s-7b", ""} {
		if got := (*forks)[i]; got.Before != 7 || !got.Offer || got.Spec.Worktree != branch {
			t.Errorf("fork %d is %+v, want the branch %q", i, got, branch)
		}
	}
}

func TestAForkSaysFirstWhatItCannotHave(t *testing.T) {
	r, forks := forking(t, api.ForkPlan{NoFiles: "it expired"}, nil)
	r.Shows("since it expired")
	r.Press("tab", "enter")
	if len(*forks) != 1 || (*forks)[0].Spec.Worktree != "" {
		t.Errorf("it asked for %+v", *forks)
	}

	r, forks = forking(t, api.ForkPlan{}, errors.New("it cannot fork"))
	r.Press("enter")
	r.Shows("it cannot fork")
	if len(*forks) != 0 {
		t.Errorf("it asked for %+v", *forks)
	}
}
