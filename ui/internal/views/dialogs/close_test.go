package dialogs

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/viewtest"
)

func TestALossThatDoesNotFitScrolls(t *testing.T) {
	r := viewtest.New(t)
	r.Height = 14
	w := &worktreeClose{ctx: r.Context, lost: []string{strings.Repeat("a/long/path, ", 40) + "last.txt"}}
	dialog := newConfirm(r.Context, "Remove it?", "This cannot be undone.")
	dialog.footnote = w.footnote
	r.Open(dialog)
	r.Shows("would be lost", "more lines")
	r.Press("space")
	r.Shows("last.txt", "Cancel")
	if len(r.Page.Lines) > r.Height {
		t.Errorf("the page has %d lines", len(r.Page.Lines))
	}
}

func TestAPaneWhoseWorkIsUnknownIsNotClosedUnasked(t *testing.T) {
	r := viewtest.New(t)
	closed := false
	api.Close.Handle(&r.Mux, func(context.Context, api.CloseParams) (api.Nothing, error) {
		closed = true
		return api.Nothing{}, nil
	})
	if command := Close(r.Context, api.Pane{ID: "far:p1"}, nil); command != nil {
		t.Fatal("it closes at once")
	}
	r.Send(views.PanesMsg{})
	r.Shows("cannot say whether a program runs")
	if r.Press("y"); !closed {
		t.Error("the answer closed nothing")
	}
}

func TestAHostsRefusalNamesItsOwnPane(t *testing.T) {
	r := viewtest.New(t, api.Pane{ID: "p2", Name: "local"}, api.Pane{ID: "far:p2", Name: "remote", Host: "far"})
	r.Context.Caller = views.Rewording{Caller: &r.Mux, Panes: func() []api.Pane { return r.Context.Panes }}
	api.CanRestart.Handle(&r.Mux, func(context.Context, api.PaneRef) (api.Nothing, error) {
		return api.Nothing{}, api.Errorf(api.CodeRefused, "far: pane p2 was not restarted; add --current-env")
	})
	Restart(r.Context, api.Pane{ID: "far:p2", Name: "remote", PID: new(1)}, &api.PaneWork{})
	r.Run(nil)
	r.Shows("far: remote was not restarted.", "Go back")
}

func TestARemovalThatCannotLookAgainSaysWhy(t *testing.T) {
	pane := api.Pane{ID: "p1", Worktree: "/trees/cache"}
	r := viewtest.New(t, pane)
	var failure error
	api.Worktree.Handle(&r.Mux, func(context.Context, api.PaneRef) (api.WorktreeLoss, error) {
		return api.WorktreeLoss{Path: "/trees/cache", Lost: []string{"notes.md"}}, failure
	})
	r.Open(Queue(r.Context, pane)) // It lies beneath the dialogs.
	r.Run(Close(r.Context, pane, &api.PaneWork{}))
	r.Press("r")
	failure = errors.New("git is not installed")
	r.Press("y")
	if !strings.Contains(r.Toasted, "git is not installed") {
		t.Errorf("it says %q", r.Toasted)
	}
}
