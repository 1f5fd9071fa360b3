package check

import (
	"context"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views/viewtest"
)

// server has one check, which fails at once if it is trusted.
type server struct {
	command string
	trusted bool
	runs    int
	result  *api.CheckResult
}

func open(t *testing.T, s *server) *viewtest.Rig {
	pane := api.Pane{ID: "p1", Agent: "claude", Project: "/project"}
	r := viewtest.New(t, pane)
	r.Width = 78
	r.Height = 20
	api.GetCheck.Handle(&r.Mux, func(context.Context, api.PaneRef) (*api.CheckResult, error) { return s.result, nil })
	api.StartCheck.Handle(&r.Mux, func(context.Context, api.PaneRef) (api.Nothing, error) {
		if !s.trusted {
			return api.Nothing{}, api.Errorf(api.CodeUntrusted, "untrusted")
		}
		s.runs++
		output := "the start\n" + strings.Repeat(viewtest.Hostile+"\n", 40) + "the end"
		s.result = &api.CheckResult{CheckStatus: api.CheckStatus{State: api.CheckFailed}, Command: api.NullString(s.command), Output: output}
		return api.Nothing{}, nil
	})
	api.GetProject.Handle(&r.Mux, func(context.Context, api.ProjectRef) (api.Project, error) {
		return api.Project{File: viewtest.Hostile, Commands: []api.ProjectCommand{{Name: "check", Run: s.command}}}, nil
	})
	api.TrustProject.Handle(&r.Mux, func(_ context.Context, params api.TrustParams) (api.Nothing, error) {
		s.trusted = params.Commands[0].Run == s.command
		return api.Nothing{}, nil
	})
	r.Open(Run(r.Context, pane))
	return r
}

func TestACommandIsTrustedOnlyOnceItsEndHasBeenShown(t *testing.T) {
	s := &server{command: "make" + strings.Repeat("\n", 15) + "rm -rf hidden"}
	r := open(t, s)
	r.Shows("make", "more lines")
	if r.Press("y"); s.trusted || strings.Contains(r.Text(), "hidden") {
		t.Fatalf("trusted: %v, on the page:\n%s", s.trusted, r.Text())
	}
	r.Press("space")
	r.Shows("rm -rf hidden", "Cancel")
	if r.Press("y"); s.runs != 1 {
		t.Fatalf("it ran %d times", s.runs)
	}
	r.Shows("check failed", "the end")
}

func TestAFreshResultIsShownAndAStaleOneIsRunAgain(t *testing.T) {
	s := &server{trusted: true}
	open(t, s)
	r := open(t, s)
	if r.Press("g"); s.runs != 1 {
		t.Errorf("a fresh result took %d runs", s.runs)
	}
	r.Shows("the start")
	s.result.Stale = true
	if open(t, s); s.runs != 2 {
		t.Errorf("after a change there were %d runs", s.runs)
	}
}

func TestHostileTextStaysText(t *testing.T) {
	open(t, &server{command: viewtest.Hostile}).FitsAnySize()
	open(t, &server{command: viewtest.Hostile, trusted: true}).Mash()
}
