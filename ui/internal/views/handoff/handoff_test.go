package handoff

import (
	"context"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/ui/internal/views/viewtest"
)

func TestASessionIsHandedOffByMouseAndAsksForAFolder(t *testing.T) {
	r := viewtest.New(t)
	r.Context.Config.Profiles = map[string]config.Profile{"bold": {BypassPermissions: true}, "spare": {}}
	var got api.HandoffParams
	api.Handoff.Handle(&r.Mux, func(_ context.Context, params api.HandoffParams) (api.Opened, error) {
		if got = params; params.Cwd == "" {
			return api.Opened{}, api.Errorf(api.CodeFolderGone, "its folder is gone")
		}
		return api.Opened{Pane: api.Pane{ID: "p2"}}, nil
	})
	Session(r.Context, api.Session{Agent: "codex", ID: "s1"})
	r.Type("tests")
	r.Shows("never asks")
	r.FitsAnySize()

	click := tea.MouseClickMsg{X: 2, Y: 1, Button: tea.MouseLeft}
	r.Send(click)
	if got.Target != "" {
		t.Fatal("a click on another target did more than select it")
	}
	r.Send(click)
	r.Shows("its folder is gone")
	r.Press("enter")
	if got.ID != "s1" || got.Target != "spare" || got.Prompt != "tests" || got.Cwd != r.Context.Dir || r.Jumped != "p2" {
		t.Errorf("the call was %+v, and it went to %q", got, r.Jumped)
	}
}
