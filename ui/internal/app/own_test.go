package app

import (
	"context"
	"slices"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
)

// popupRig has two agents, and the popup p9 over the first.
func popupRig(t *testing.T, below api.State) *rig {
	r := newRig(t, 200, 50, agents(below, api.StateIdle)...)
	api.Open.Handle(&r.server.mux, func(_ context.Context, spec api.Spec) (api.Opened, error) {
		pane := api.Pane{ID: "p9", Name: spec.Name, State: api.StateIdle, Parent: api.NullString(spec.For), Popup: spec.Popup}
		r.server.change(func(s *server) { s.panes = append(s.panes, pane) })
		return api.Opened{Pane: pane}, nil
	})
	api.Close.Handle(&r.server.mux, func(_ context.Context, params api.CloseParams) (api.Nothing, error) {
		r.server.change(func(s *server) {
			s.panes = slices.DeleteFunc(s.panes, func(p api.Pane) bool { return p.ID == params.Pane })
		})
		return api.Nothing{}, nil
	})
	r.configure(t, "[commands.git]\nkey = 'T'\nrun = 'lazygit'")
	r.do("T")
	return r
}

func TestAPopupShowsWhileItsPaneHasTheFocus(t *testing.T) {
	r := popupRig(t, api.StateIdle)
	r.shows(t, "for task-1")
	if r.Scene().Keys != "p9" || r.watched != "p9" || len(r.sizes) != 3 {
		t.Fatalf("%s has the keys, %s is watched, and the sizes are %v", r.Scene().Keys, r.watched, r.sizes)
	}
	r.do("T")
	r.shows(t, "git is still open here")
	r.do("o")
	r.isOn(t, "p2")
	r.hides(t, "for task-1")
	r.jump("p9")
	r.send(clockTicked{})
	r.isOn(t, "p9")
}

func TestEscIsAPopupsUntilItsCommandHasFailed(t *testing.T) {
	r := popupRig(t, api.StateIdle)
	r.press("esc")
	r.isOn(t, "p9")
	r.change(func(s *server) { s.panes[2].State = api.StateExited })
	r.shows(t, "esc close")
	r.press("esc")
	if r.isOn(t, "p1"); r.passed != 1 {
		t.Errorf("%d keys reached a pane", r.passed)
	}
}

func TestAKeyTooManyForAPopupNeitherAnswersNorInterrupts(t *testing.T) {
	for state, wantPassed := range map[api.State]int{question: 0, working: 0, api.StateIdle: 1} {
		r := popupRig(t, state)
		r.remove("p9")
		if r.press("enter"); r.passed != wantPassed {
			t.Errorf("%s: %d keys reached the agent", state, r.passed)
		}
	}
}
